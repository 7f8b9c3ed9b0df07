"""A participant's whole visit in real Chromium, against the real command."""

import urllib.request

import pytest
from chromium import browser, opened, stop_the_clock, violations  # noqa: F401
from classes import QUICK_LEVEL
from playwright.sync_api import expect
from surveys import append, configure, server
from waiting import eventually

from evenhand.study.folder import read_study
from evenhand.study.records import read_participants, read_runs, read_votes

# ruff: noqa: F811
CRAWL = 1 / 16  # the slowest that Chromium plays; a video then cannot end before the test has got to it


def arrives(page, heading):
    expect(page.locator("h1")).to_have_text(heading)
    assert violations(page) == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def videos(page, expression):
    return page.locator("video").evaluate_all(f"videos => videos.map(video => {expression})")


def set_pace(page, rate):
    """The default rate is the one that a video has after it is loaded again."""
    videos(page, f"video.playbackRate = video.defaultPlaybackRate = {rate}")


def test_on_a_desktop_by_keyboard_alone(opened, hasty):
    folder = hasty
    configure(folder, hat_check="true", contact='"Write to study@example.org"')
    with server(folder) as (_, address, secret):
        page = opened(address, viewport={"width": 1366, "height": 768})
        arrives(page, "Before you begin")
        press(page, "Tab", "Enter")
        arrives(page, "About you")
        press(page, "Tab", "2", "9", "Tab", "ArrowDown", "Tab", "Space", "Tab", "Space", "Tab", "Enter")
        arrives(page, "Instructions")
        press(page, "Tab", "Enter")
        arrives(page, "Can you read the hats?")
        press(page, "Tab", *["ArrowRight"] * 3, "Tab", "ArrowRight", "Enter")
        arrives(page, "Pair 1")
        a, b = videos(page, "video.getBoundingClientRect().toJSON()")
        assert a["top"] == b["top"] and a["right"] < b["left"] and videos(page, "video.paused") == [True, True]

        set_pace(page, CRAWL)
        press(page, "Tab", "Space")
        expect(page.locator(".replay").first).to_be_visible()
        press(page, "Space")
        assert videos(page, "video.paused && video.currentTime > 0.001") == [True, False]
        press(page, "Space", "Tab", "Space")
        expect(page.locator("#send")).to_be_disabled()
        set_pace(page, 4)
        expect(page.locator("#send")).to_be_enabled()
        assert min(videos(page, "video.getVideoPlaybackQuality().totalVideoFrames")) >= 16
        press(page, "Tab", "ArrowRight", "Tab")
        page.keyboard.type("<i>=1+1")
        page.reload()
        press(page, *["Tab"] * 5, "Enter")
        arrives(page, "Your answer has been saved")
        page.go_back()
        expect(page.locator("h1")).to_have_text("Your answer has been saved")
        press(page, "Tab", "Tab", "Enter")
        arrives(page, "Thank you")

        (vote,), (person,) = read_votes(read_study(folder)), read_participants(read_study(folder))
        assert (vote.choice, vote.comment, vote.left_plays, vote.right_plays) == ("right", "<i>=1+1", 1, 1)
        assert vote.seconds > 1 and list(person.answers.values()) == [29, "Man", "Not at all", "No"]
        page.goto(secret)
        arrives(page, "Researcher\N{RIGHT SINGLE QUOTATION MARK}s page")
        expect(page.locator("blockquote p")).to_have_text("<i>=1+1")
        page.get_by_text("Delete", exact=True).click()
        page.get_by_text("Delete p1 for good").click()
        expect(page.get_by_text("Nobody has come yet")).to_be_visible()
    assert [path.name for path in folder.glob("study.sqlite*")] == ["study.sqlite"]


def test_on_a_phone_for_pay_with_a_connection_that_drops(opened, hasty):
    folder = hasty
    configure(folder, pairs_per_person=1, finished='"https://example.org/complete?cc=C0DE"')
    with server(folder) as (_, address, _):
        phone = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
        page = opened(f"{address}?PROLIFIC_PID=5f1a", **phone)
        arrives(page, "Before you begin")
        page.get_by_text("I agree").tap()
        arrives(page, "About you")
        page.get_by_label("How old").fill("52")
        for answer in ("Woman", "Not at all", "No"):
            page.get_by_label(answer, exact=True).tap()
        page.get_by_text("Continue").tap()
        arrives(page, "Instructions")
        page.route("**/videos/*", lambda route: route.abort())
        page.get_by_text("Continue").tap()
        expect(page.get_by_text("The video did not load")).to_have_count(2)
        expect(page.get_by_text("The video did not load").last).to_be_visible()
        page.unroute("**/videos/*")
        arrives(page, "Pair 1 of 1")
        a, b = videos(page, "video.getBoundingClientRect().toJSON()")
        assert a["left"] == b["left"] and a["bottom"] < b["top"] and a["width"] > 330

        set_pace(page, CRAWL)
        page.locator(".play").first.tap()
        expect(page.locator(".replay").first).to_be_visible()
        page.locator("#send").scroll_into_view_if_needed()
        expect(page.get_by_text("the video was out of view")).to_be_attached()
        assert videos(page, "video.paused && !video.ended") == [True, True]
        page.locator(".play").first.tap()
        set_pace(page, 4)
        expect(page.locator(".watched").first).to_be_visible()
        set_pace(page, CRAWL)
        page.locator(".play").last.tap()
        expect(page.locator(".replay").last).to_be_visible()
        page.locator("video").last.evaluate("video => video.currentTime = video.duration - 0.1")
        set_pace(page, 4)
        expect(page.locator(".play").last).to_have_text("Replay")
        expect(page.locator(".watched").last).to_be_hidden()
        page.locator(".play").last.tap()
        expect(page.locator("#send")).to_be_enabled()
        page.get_by_label("Unfair in both").check()

        page.context.set_offline(True)
        page.locator("#send").tap()
        expect(page.get_by_text("has not been saved yet")).to_be_in_viewport()
        page.context.set_offline(False)
        page.locator("#send").dblclick()
        arrives(page, "Thank you")
        expect(page.get_by_role("link")).to_have_attribute("href", "https://example.org/complete?cc=C0DE")
        expect(page.locator("code")).to_have_text("C0DE")

        behind_https = urllib.request.Request(address, headers={"X-Forwarded-Proto": "https"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(behind_https) as reply:
            assert address.startswith("http://127.0.0.1:") and "Secure" in reply.headers["Set-Cookie"]
    assert [vote.choice for vote in read_votes(read_study(folder))] == ["both-unfair"]
    assert read_participants(read_study(folder))[0].parameters.get("prolific_pid") == "5f1a"


def begun(opened, address, **device):
    page = opened(address, **device)
    page.get_by_text("I agree").click()
    for answer in ("Woman", "Not at all", "No"):
        page.get_by_label(answer, exact=True).check()
    page.get_by_text("Continue").click()
    expect(page.locator("h1")).to_have_text("Instructions")
    page.get_by_text("Continue").click()
    return page


def test_a_stalled_video_a_closed_tab_and_a_slow_early_or_lost_answer(opened, hasty):
    configure(hasty, pairs_per_person=1, language='"he"', both_fair=f'"{"Donaudampfschiff" * 9}"')
    with server(hasty) as (_, address, _):
        page = begun(opened, address)
        arrives(page, "Pair 1 of 1")
        a, b = videos(page, "video.getBoundingClientRect().toJSON()")
        assert a["right"] < b["left"] and page.evaluate("getComputedStyle(document.body).direction") == "rtl"
        page.get_by_text("Read the instructions again").click()
        expect(page.get_by_text("A solid, bright hat")).to_be_visible()

        # The first request for each video gets no answer. The route stays, since removing it would answer them.
        stop_the_clock(page)
        stalled = {}
        page.route(
            "**/videos/*", lambda route: stalled.setdefault(route.request.url, route) is route or route.continue_()
        )
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.reload(wait_until="domcontentloaded")
        page.locator(".play").first.click()
        loading = page.get_by_text("Loading the video")
        eventually(lambda: page.clock.run_for(700) or loading.is_visible())
        expect(loading).to_be_in_viewport()
        page.clock.run_for(8000)
        expect(page.get_by_text("loading slowly")).to_be_in_viewport()
        set_pace(page, CRAWL)
        page.locator(".replay").first.click()
        page.wait_for_function("() => document.querySelector('video').currentTime > 0.01")

        # Video B arrives at last, and only now has the page loaded. It must not jump to where it was before the reload.
        place = page.evaluate("scrollY")
        stalled[videos(page, "video.src")[1].partition("#")[0]].continue_()
        page.wait_for_load_state()
        assert page.evaluate("scrollY") == place and videos(page, "video.paused") == [False, True]
        page.locator(".play").last.click()
        set_pace(page, 4)
        expect(page.locator("#send")).to_be_enabled()
        page.get_by_label("More fair in video A").check()
        page.locator("#comment").fill("half a thou")
        page.close()

        page = page.context.new_page()
        page.goto(address)
        expect(page.locator("#comment")).to_have_value("half a thou")
        page.route("**/vote", lambda route: route.fulfill(status=409), times=1)
        page.locator("#send").click()
        expect(page.locator("#delivery")).to_contain_text("before the videos can have ended")
        held = []
        page.route("**/vote", lambda route: held.append(route), times=1)
        page.locator("#send").click()
        eventually(lambda: page.wait_for_timeout(1) or held)
        page.clock.run_for(6000)
        expect(page.get_by_text("taking longer than usual")).to_be_in_viewport()
        held[0].fetch()
        held[0].abort()
        expect(page.get_by_text("We do not know whether")).to_be_in_viewport()
        assert [vote.choice for vote in read_votes(read_study(hasty))] == ["left"]
        page.clock.resume()
        page.get_by_label("More fair in video B").check()
        page.locator("#send").click()
        arrives(page, "Thank you")
        assert page.evaluate("localStorage.length") == 0
    assert [(vote.choice, vote.comment) for vote in read_votes(read_study(hasty))] == [("right", "half a thou")]


def test_the_researchers_page_refreshes_and_a_double_click_harms_nobody_else(opened, hasty):
    with server(hasty) as (_, address, secret):
        page = opened(address, viewport={"width": 390, "height": 700})
        stop_the_clock(page)
        page.goto(secret)
        for pid in "abc":
            page.request.post(f"{address}consent", form={"consent": "yes", "PROLIFIC_PID": pid})
        page.clock.fast_forward(6000)
        page.get_by_label("Exclude p2").scroll_into_view_if_needed()
        before = page.get_by_label("Exclude p2").bounding_box()
        page.request.post(f"{address}consent", form={"consent": "yes", "PROLIFIC_PID": "d"})
        page.get_by_label("Exclude p2").dblclick()
        expect(page.get_by_text("p2 is excluded")).to_be_in_viewport()
        expect(page.get_by_label("Exclude p4")).to_be_attached()
        assert page.get_by_label("Include p2").bounding_box() == pytest.approx(before, abs=1)
        page.clock.resume()
        arrives(page, "Researcher\N{RIGHT SINGLE QUOTATION MARK}s page")
        page.get_by_label("Delete p3").dblclick()
        arrives(page, "Delete p3?")
        assert [person.excluded for person in read_participants(read_study(hasty))] == [False, True, False, False]


def test_a_participant_plays_and_rates(opened, hasty):
    rating = '[[questions]]\nname = "fair"\ntext = "How fair?"\nscale = ["unfair", "fair", 11]\nwhen = "after"'
    (hasty / "q.toml").write_text(QUICK_LEVEL)
    append(hasty, rating)
    append(hasty, '[[conditions]]\nname = "a"\nlevels = []\nplay = { levels = ["q.toml"], practice = "q.toml" }')
    with server(hasty) as (_, address, _):
        page = begun(opened, f"{address}?PROLIFIC_PID=5f1a", viewport={"width": 360, "height": 640})
        for heading in ("Practice", "Round 1 of 1"):
            expect(page.locator("h1").first).to_have_text(heading)
            page.locator("#start:enabled").click()
            for name in ("ball-1", "red-1", "ball-2", "blue-1"):
                page.get_by_role("button", name=name, exact=True).click()
        page.locator("textarea").fill("Red had less.")
        arrives(page, "How did you decide who got what?")
        page.reload()
        expect(page.locator("textarea")).to_have_value("Red had less.")
        page.get_by_text("Continue").click()
        arrives(page, "Last questions")
        page.get_by_label("11", exact=True).check()
        page.reload()
        expect(page.get_by_label("11", exact=True)).to_be_checked()
        page.get_by_text("Continue").click()
        arrives(page, "Thank you")
        assert page.url == f"{address}?PROLIFIC_PID=5f1a"
    (run,), (person,) = read_runs(read_study(hasty)), read_participants(read_study(hasty))
    assert [delivery.receiver for delivery in run.log.deliveries] == ["red-1", "blue-1"]
    assert (run.log.answer, person.answers["fair"]) == ("Red had less.", 11)
