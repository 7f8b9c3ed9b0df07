"""Choosing first: the server's side, and then the page in real Chromium."""

import pytest
from chromium import SIDEWAYS, UPRIGHT, browser, opened, violations  # noqa: F401
from owners import OnePlayer, served
from playing import move
from playwright.sync_api import expect

import evenhand
from evenhand import Give
from evenhand.browser.attempts import Link
from game.promises import deliver, pace_of

# ruff: noqa: F811
PLAY = "/play/"
FRUIT = "grapefruit-and-avocado"


def promise(client, promises, **more):
    return client.post(f"{PLAY}deliver", json={"key": "first", "promises": promises, "seconds": 12.34} | more)


def choosing(level="need-or-merit", **terms):
    owner = OnePlayer(level, **{"choose_first": True} | terms)
    return owner, owner.site().test_client()


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).tap()


@pytest.mark.parametrize("count", [0, 2, 5])
def test_promises_give_the_log_of_that_plan_once(count, monkeypatch):
    plan = [(f"basket-{5 - k}", ("Bo", "Ann")[k % 2]) for k in range(count)]
    owner, client = choosing()
    assert client.get(f"{PLAY}delivery").status_code == 409
    for _ in range(2):
        assert promise(client, plan).status_code == 200
    (log,) = owner.logs
    script = evenhand.run(log.level, lambda now: Give(*plan[k]) if (k := len(now.deliveries)) < count else None)
    assert (log.deliveries, log.track, log.ended) == (script.deliveries, script.track, script.ended)
    assert (log.choose_first, log.thinking_seconds) == (True, 12.3)
    log.save("run.json")
    assert evenhand.load_log("run.json") == log
    monkeypatch.setattr("evenhand.browser.theatre.Theatre.film_whole", None)  # only another process can still film it
    assert len(client.get(f"{PLAY}delivery").json["course"]["deliveries"]) == count


@pytest.mark.parametrize(
    ("promises", "more", "status"),
    [
        ([["basket-1", "Ann"], ["basket-1", "Bo"]], {}, 409),
        ([[f"basket-{1 + k % 5}", "Ann"] for k in range(6)], {}, 409),
        ([["basket-9", "Ann"]], {}, 409),
        ([["basket-1", "Cy"]], {}, 409),
        ([], {"key": "another"}, 409),
        ([["basket-1"]], {}, 400),
        ([], {"seconds": -1}, 400),
        ([], {"seconds": float("nan")}, 400),
    ],
)
def test_impossible_promises_leave_no_log(promises, more, status):
    owner, client = choosing()
    assert promise(client, promises, **more).status_code == status and owner.logs == []


def test_the_clock_stays_without_the_switch_on_a_timed_level_and_in_a_run_that_began_with_it():
    switched_off, timed, begun = choosing(choose_first=False), choosing("3-receivers"), choosing()
    move(begun[1], PLAY, "wait")
    assert 'role="timer"' not in begun[1].get(PLAY).text
    move(begun[1], PLAY, "fetch", "basket-1")
    for owner, client in (switched_off, timed, begun):
        assert 'role="timer"' in client.get(PLAY).text
        assert promise(client, []).status_code == 409 and owner.logs == []


def test_the_longest_delivery_is_shown_in_seven_seconds():
    level = evenhand.load_level(FRUIT)
    run = deliver(level, [(resource.name, "Smith") for resource in level.resources], 0)
    done, speed = pace_of(run)
    assert done == run.duration > 60 and done / speed == pytest.approx(7)


def test_the_grapefruit_take_eleven_taps_and_survive_a_reload(opened):
    owner = OnePlayer(FRUIT, choose_first=True, scores="shown", onward=(Link("Next", "../", leads_on=True),))
    with served(owner.site()) as address:
        page = opened(address, **UPRIGHT)
        tap(page, "Start", *["Jones"] * 8)
        expect(page.locator("#news")).to_have_text("Jones will get grapefruit-8. grapefruit-9: Who gets it?")
        page.reload()
        page.locator(".heap .label", has_text="avocado").tap()
        expect(page.get_by_role("button", pressed=True)).to_have_attribute("aria-label", "avocado-1")
        tap(page, "All the rest: Smith")
        expect(page.locator("#receivers .number")).to_have_text(["0.64", "0.64"])
        expect(page.locator(".tally .count")).to_have_text(["×8", "×12", "×4"])
        assert page.get_by_role("timer").count() == 0 and violations(page) == []
        page.route("**/delivery", lambda route: None)  # the show never comes, and Skip does not wait for it
        tap(page, "Deliver")
        expect(page.locator("#skip")).to_be_visible()
        (log,) = owner.logs
        page.wait_for_timeout(500)  # sooner, it would be the second half of a double tap
        tap(page, "Skip")
        for first in (page.locator(".answer"), page.get_by_role("link", name="Next")):
            expect(first).to_be_in_viewport(ratio=1)
        expect(page.locator(".followed")).to_have_text("You followed Help the worst-off")
        assert violations(page) == []
        page.set_viewport_size(SIDEWAYS)
        answer, bar = (page.locator(selector).bounding_box() for selector in (".answer", ".onward"))
        assert answer["y"] + answer["height"] < bar["y"] < SIDEWAYS["height"] - 44
    assert log.final == pytest.approx({"Jones": 0.64, "Smith": 0.64}) and log.thinking_seconds > 0


def test_promises_are_taken_back_and_a_plain_page_shows_no_satisfaction(opened):
    owner = OnePlayer("need-or-merit", choose_first=True, cues="plain", story="Ann worked.")
    with served(owner.site()) as address:
        page = opened(address, **UPRIGHT)
        expect(page.locator("#described")).to_contain_text("Bo: blue, worked 2 hours, satisfaction very low")
        tap(page, "Start", "All the rest: Ann", "Restart")
        page.locator("#restart-now").press("Enter")
        expect(page.locator(".tally button")).to_have_count(0)
        tap(page, "basket-3", "Ann", "Ann")
        page.locator(".tally").last.tap()  # the empty part of Bo's row
        page.get_by_role("button", name="Take back basket-1 from Ann").tap()
        assert "0." not in page.locator("#game").inner_text()
        page.set_viewport_size(SIDEWAYS)
        tap(page, "Story")
        expect(page.get_by_text("Ann worked.")).to_be_visible()
        page.locator("#start").press("Enter")
        tap(page, "Deliver")
        expect(page.locator("#finishing")).to_contain_text("Balls that will stay undelivered: 3")
        page.locator("#finish").press("Enter")
        expect(page.locator("#clock")).to_contain_text("2 of 5 delivered")
        expect(page).to_have_title("Home")
    assert owner.logs[0].allocation == {"Ann": ["basket-3"], "Bo": ["basket-2"]} and owner.logs[0].ended == "stopped"
