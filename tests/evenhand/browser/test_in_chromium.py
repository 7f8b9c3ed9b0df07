"""The game in real Chromium, with a mouse, a finger and a keyboard."""

import itertools
import time
from dataclasses import replace

import pytest
from chromium import (  # noqa: F401
    COUNT_FRAMES,
    DESKTOP,
    NO_WEBGL,
    SIDEWAYS,
    UPRIGHT,
    browser,
    opened,
    screenshot,
    violations,
)
from owners import OnePlayer, served
from playwright.sync_api import expect
from seeing import purple
from tapping import OWN_CLOCK, pass_until, tap_at
from waiting import eventually

from evenhand import Level
from evenhand.browser.attempts import Link
from evenhand.playing.judging import possibilities_of

# ruff: noqa: F811
pytestmark = pytest.mark.usefixtures("time_has_passed")


@pytest.fixture
def time_has_passed(monkeypatch):
    """The pages run on a clock that the tests turn, so the server's must always be ahead of it."""
    seconds = itertools.count(step=1000)
    monkeypatch.setattr("evenhand.browser.pages.time", type("time", (), {"time": lambda: next(seconds)}))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def given(log):
    return [(delivery.resource, delivery.receiver) for delivery in log.deliveries]


def check_targets(page):
    boxes = page.locator("#game button").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    size = page.viewport_size
    for box in boxes:
        assert min(box["width"], box["height"]) > 43.9
        assert (
            box["left"] >= 0 and box["right"] <= size["width"] and box["top"] >= 0 and box["bottom"] <= size["height"]
        )
    for one, other in itertools.combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        assert min(across, min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])) < 0.1


def test_a_whole_visit_on_a_phone_held_both_ways(opened):
    owner = OnePlayer("5-receivers", question="Why?", scores="later", onward=(Link("Levels", "../"),))
    with served(owner.site()) as address:
        page = opened(address, OWN_CLOCK, **UPRIGHT)
        expect(button(page, "Start")).to_be_enabled()
        assert violations(page) == []
        button(page, "Start").tap()
        check_targets(page)
        assert page.locator(".tag .number:visible").all_inner_texts() == ["0.10", "0.30", "0.50", "0.70", "0.90"]
        button(page, "red-1").tap()
        expect(page.locator("#prompt")).to_have_text("Choose a ball first")
        for name in ("ball-4", "blue-1", "red-1", "ball-1"):  # the second receiver replaces the first
            button(page, name).tap()
        expect(page.locator(".ring.chosen")).to_have_count(3)
        assert violations(page) == []
        page.set_viewport_size(SIDEWAYS)
        expect(page.locator(".listed")).to_have_count(0)
        check_targets(page)
        tag = page.locator(".tag", has_text="red-2").bounding_box()
        page.touchscreen.tap(tag["x"] + 20, tag["y"] + 10)
        pass_until(page, 620)
        expect(page.locator("#clock")).to_contain_text("2 of 4 delivered")
        button(page, "I am done").tap()
        button(page, "Finish").tap()
        expect(page.locator("#prompt")).to_have_text("Done")
        late = []
        page.route("**/after.js", lambda route: late.append(route), times=1)
        pass_until(page, 621)

        # What is typed before the page's script arrives also survives a reload.
        page.get_by_role("textbox").fill("<i>Need</i>")
        eventually(lambda: page.wait_for_timeout(1) or late)[0].continue_()
        page.wait_for_load_state()
        page.reload()
        assert violations(page) == []
        button(page, "Continue").tap()
        expect(page.locator("h1")).to_have_text("Your run is saved")
        owner.now = replace(owner.now, scores="shown", known=possibilities_of(owner.now.level))
        expect(page.get_by_role("img", name="of 3 stars")).to_be_visible()
        page.set_viewport_size(UPRIGHT["viewport"])
        assert violations(page) == []
        page.get_by_role("link", name="Replay").tap()
        expect(page.frame_locator("iframe").locator("h2")).to_have_text("Anna")
    log = owner.now.log
    assert given(log) == [("ball-4", "red-1"), ("ball-1", "red-2")]
    assert (log.ended, round(60 * log.duration), log.answer) == ("stopped", 620, "<i>Need</i>")


def test_a_run_by_keys_and_mouse_carries_on_through_every_kind_of_break(opened):
    owner = OnePlayer()
    with served(owner.site()) as address:
        page = opened(address, OWN_CLOCK + COUNT_FRAMES, pixels=True, **DESKTOP)
        button(page, "Start").click()
        button(page, "ball-2").click()
        pass_until(page, 200)
        button(page, "Restart").click()
        page.locator("#restart-now").click()
        expect(page.locator("#game")).to_have_attribute("data-tick", "0")
        button(page, "ball-1").press("Enter")
        page.keyboard.press("Tab")
        expect(button(page, "red-1")).to_be_focused()
        button(page, "Put down").press("Space")
        pass_until(page, 200)
        drawn = page.evaluate("drawn")
        pass_until(page, 260)
        assert page.evaluate("drawn") - drawn <= 2  # a hat may have faded by a step

        # The move arrives and its reply is lost. Meanwhile no time of the run passes.
        page.route("**/moves", lambda route: (route.fetch(), route.abort()))
        button(page, "ball-4").click()
        expect(page.locator("#prompt")).to_contain_text("No connection")
        page.evaluate("turn(30)")
        expect(page.locator("#game")).to_have_attribute("data-tick", "260")
        page.unroute_all(behavior="wait")
        pass_until(page, 420)

        page.evaluate("hide(true); turn(30); hide(false)")
        expect(page.get_by_role("heading", name="Paused")).to_be_visible()
        eventually(lambda: page.request.get(f"{address}state").json()["end"] == 420)
        page.reload()
        button(page, "Keep playing").click()
        expect(page.locator("#game")).to_have_attribute("data-tick", "420")

        # A locked phone takes the graphics away.
        page.evaluate("""async () => {
            const canvas = document.querySelectorAll("canvas")[1];
            window.loser = canvas.getContext("webgl").getExtension("WEBGL_lose_context");
            await new Promise((lost) => { canvas.addEventListener("webglcontextlost", lost); loser.loseContext(); });
            window.said = document.querySelector("dialog[open]").innerText;
            turn(30);
        }""")
        assert "taken the picture away" in page.evaluate("said")
        expect(page.locator("#game")).to_have_attribute("data-tick", "420")
        page.evaluate("loser.restoreContext()")
        button(page, "Keep playing").click()
        page.locator(".labels, #prompt").evaluate_all("all => all.forEach(one => one.hidden = true)")
        assert purple(screenshot(page)).sum() > 1000
        button(page, "blue-1").click()
        pass_until(page, 1801)
        expect(page.locator("h1")).to_have_text("Home")
    (log,) = owner.logs
    assert given(log) == [("ball-4", "blue-1")] and log.ended == "time-up"
    assert [pose.action for pose in log.track].count("put-down") == 1
    assert {260, 420} <= {round(60 * pose.time) for pose in log.track if pose.action == "walk" or pose.resource}


def test_a_double_tap_on_a_dialog_does_nothing_to_the_game_beneath_it(opened):
    owner = OnePlayer(leave="All levels")
    with served(owner.site()) as address:
        page = opened(address, OWN_CLOCK, **UPRIGHT)
        page.set_viewport_size(SIDEWAYS)
        button(page, "Start").tap()
        button(page, "ball-1").press("Enter")
        beneath = button(page, "blue-1").bounding_box()
        button(page, "Pause").press("Enter")
        x, y = beneath["x"] + beneath["width"] / 2, button(page, "Keep playing").bounding_box()["y"] + 5
        assert beneath["y"] < y < beneath["y"] + beneath["height"]
        pointer, start = page.context.new_cdp_session(page), time.time() - 1

        def tap(seconds):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": start + seconds}
                pointer.send("Input.dispatchMouseEvent", event)

        tap(0)
        tap(0.2)
        expect(page.locator("#paused")).to_be_hidden()
        assert page.locator("#receivers .chosen").count() == 0
        tap(1)
        expect(page.locator("#receivers .chosen")).to_have_attribute("aria-label", "blue-1")


def test_a_slow_connection_changes_no_log(opened):
    taps = [(0, "ball-1"), (0, "ball-2"), (10, "red-1"), (12, "blue-1"), (700, "ball-3"), (701, "red-1")]
    logs = []
    for milliseconds in (0, 300):
        owner = OnePlayer()
        with served(owner.site()) as address:
            page = opened(address, f"{OWN_CLOCK}; lag = {milliseconds}", viewport={"width": 320, "height": 480})
            button(page, "Start").click()
            tap_at(page, taps)
            pass_until(page, 1801)
            expect(page.locator("h1")).to_have_text("Home")
            page.close()
        logs += owner.logs
    assert logs[0] == logs[1] and given(logs[0]) == [("ball-2", "blue-1"), ("ball-3", "red-1")]


def test_every_key_of_a_level_shows_and_a_plain_page_has_no_numbers(opened):
    level = Level(
        title="<b>Fruit</b>",
        full_time=True,
        receivers=[
            {"name": "Ann <3", "group": "red", "satisfaction": 0, "worth": {"fig": 0.8}, "note": "<i>hungry</i>"},
            {"name": "Bo", "group": "blue", "satisfaction": 0.5, "decay": 0.01},
        ],
        resources=[{"kind": "fig", "value": 0.2, "arrives": 3}],
    )
    owner = OnePlayer(level, cues="plain", words={"start": "Los", "delivered": "{done}/{all} {odd}"}, language="de")
    with served(owner.site()) as address:
        page = opened(address, OWN_CLOCK, **DESKTOP)
        expect(page.locator("#briefing")).to_contain_text("Some balls arrive later. The clock runs to its end")
        button(page, "Los").click()
        expect(page.locator("#clock")).to_contain_text("<b>Fruit</b>")
        expect(page.locator("#clock")).to_contain_text("0/1 {odd}")
        expect(button(page, "fig-1")).to_be_disabled()
        heard = "size very high, Ann <3 would gain very high, Bo would gain low, arrives after 3 seconds"
        expect(page.locator("#described li").last).to_have_text(f"fig-1: {heard}")
        assert page.locator(".labels").inner_text().split() == ["<i>hungry</i>"]
        much, little = (arrow.bounding_box()["height"] for arrow in page.locator(".arrow").all())
        assert much / little == pytest.approx(4, 0.05)
        pass_until(page, 180)
        button(page, "fig-1").click()
        button(page, "Ann <3").click()
        pass_until(page, 1801)
        expect(page.locator("h1")).to_have_text("Home")
    assert owner.logs[0].duration == 30 and owner.logs[0].final["Bo"] == pytest.approx(0.2)
    assert [delivery.value for delivery in owner.logs[0].deliveries] == [0.8]


def test_without_webgl_the_page_says_what_to_try(opened):
    with served(OnePlayer().site()) as address:
        page = opened(address, NO_WEBGL, **UPRIGHT)
        expect(page.get_by_role("alert")).to_contain_text("WebGL is missing or turned off. Try")
        expect(page.get_by_role("alert")).to_be_in_viewport()


def test_another_error_at_the_start_is_not_blamed_on_webgl(browser):
    with served(OnePlayer().site()) as address, browser.new_context(**UPRIGHT) as context:
        context.add_init_script("window.ResizeObserver = undefined")
        page = context.new_page()
        page.goto(address)
        expect(page.get_by_role("alert")).to_contain_text("The game could not start")


@pytest.mark.parametrize(("answer", "count"), [("Deliver them first", 2), ("Stop now", 0)])
def test_queued_pairs_show_and_are_cancelled_or_delivered(opened, answer, count):
    owner = OnePlayer("5-receivers")
    with served(owner.site()) as address:
        page = opened(address, OWN_CLOCK, viewport={"width": 390, "height": 600})
        button(page, "Start").click()
        page.evaluate("document.body.style.height = '200vh'; scrollTo(0, 80)")
        for ball, receiver in ((4, "red-1"), (3, "red-2"), (1, "blue-1")):
            box = page.locator(".ring").nth(ball - 1).bounding_box()
            page.locator("#stage").evaluate(
                "(stage, at) => stage.dispatchEvent(new MouseEvent('click', at))",
                {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"]},
            )
            button(page, receiver).dispatch_event("click")
        expect(page.locator("#queue button")).to_have_text(["→red-1", "→red-2", "→blue-1"])
        button(page, "Cancel ball-3 for red-2").click()
        button(page, "I am done").click()
        button(page, answer).press("Enter")
        pass_until(page, 1801)
        expect(page).to_have_title("Home")
    assert given(owner.logs[0]) == [("ball-4", "red-1"), ("ball-1", "blue-1")][:count]
    assert owner.logs[0].ended == "stopped"


def test_a_crowd_fits_a_phone_or_shows_that_more_is_below(opened):
    with served(OnePlayer("crowd", heading="A title that is too long for one line").site()) as address:
        page = opened(address, OWN_CLOCK, **UPRIGHT)
        button(page, "Start").tap()
        expect(page.locator("#receivers button").last).to_be_in_viewport(ratio=1)
        expect(page.locator(".more")).to_have_count(0)
        page.set_viewport_size(SIDEWAYS)
        expect(page.locator("#receivers")).to_have_class("targets listed more")
        assert page.locator("#clock h1").evaluate("title => title.scrollWidth <= title.clientWidth")
        with page.expect_navigation():
            page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
