"""A player and the teacher in Firefox and in WebKit, and once behind a real proxy."""

from contextlib import nullcontext
from pathlib import Path

import pytest
from classes import QUICK_LEVEL, hosted
from drivers import behind_caddy, firefox, webkit
from waiting import eventually

import evenhand

BELOW_ITS_BOX = """document.querySelector("iframe").getBoundingClientRect().bottom
    - document.querySelector("iframe").parentElement.getBoundingClientRect().bottom"""


@pytest.mark.parametrize(("engine", "way"), [(firefox, behind_caddy), (webkit, nullcontext)])
def test_a_player_plays_and_both_player_and_teacher_watch_the_replay(write, engine, way):
    def shows_the_island():
        """Only WebGL draws so many colours."""
        return browser.picture().getcolors(8000) is None

    level = write("quick.toml", QUICK_LEVEL)
    with hosted("--level", level) as (_, direct, secret), way(direct) as address, engine() as browser:
        browser.open(address)
        browser.type("#name", "Zoë")
        browser.click("Join", "Play: quick", "Start", "ball-1", "red-1")
        browser.shows("0.60")
        eventually(shows_the_island)
        browser.click("ball-2", "blue-1", "Deliver")
        browser.type("textarea", "Both end equal.")
        browser.click("Continue")
        browser.shows("The best plan reaches 0.60")
        browser.click("Replay")
        browser.shows("Back to the results")
        eventually(shows_the_island)
        assert browser.value(BELOW_ITS_BOX) < 1
        browser.open(secret.replace(direct, address))
        browser.click("Watch Zoë")
        eventually(shows_the_island)
        assert browser.value(BELOW_ITS_BOX) < 1
    (log,) = map(evenhand.load_log, Path("class").glob("*.json"))
    assert (log.player, log.answer) == ("Zoë", "Both end equal.")
    assert log.final == pytest.approx({"red-1": 0.6, "blue-1": 0.6})
