"""A player's own pages on levels with principles: the list, the results and the portrait."""

import html
import re

from classes import QUICK_LEVEL

import evenhand
from evenhand.classroom import hosting

LEVELS = ("flute", "bonus-by-luck", "bonus-by-merit", "need-or-merit")


def words_of(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def choose(lesson, client, number, receivers):
    """Give the level's balls in their order, and return the results."""
    client.post(f"/begin/{lesson.keys[number]}")
    key, balls = client.get("/play/state").json["key"], evenhand.load_level(LEVELS[number]).resources
    promises = [[ball.name, receiver] for ball, receiver in zip(balls, receivers, strict=True)]
    client.post("/play/deliver", json={"key": key, "promises": promises, "seconds": 4})
    client.post("/play/answer", data={"key": key, "answer": ""})
    return client.get("/play/").text


def onward(page):
    return words_of(page[page.index("<footer") :])


def test_a_level_with_principles_hints_at_no_answer_and_gives_no_stars(lesson):
    anna = lesson.start(LEVELS).join("Anna")
    anna.post(f"/begin/{lesson.keys[0]}")
    briefing = anna.get("/play/").text
    assert "stars" not in briefing and "worst-off" not in briefing and "There is no clock" in words_of(briefing)
    results = choose(lesson, anna, 0, ["Carla"])
    assert "You followed Reward work" in words_of(results) and "stars" not in results + anna.get("/").text
    assert re.findall(r'href="watch-(\d)"', results) == ["1", "2", "3", "0"]
    assert [anna.get(f"/play/watch-{number}").status_code for number in (3, 4)] == [200, 404]
    assert lesson.logs()[0].choose_first and lesson.logs()[0].thinking_seconds == 4


def test_the_portrait_comes_after_three_levels_and_counts_first_choices(lesson):
    anna = lesson.start(LEVELS).join("Anna")
    choose(lesson, anna, 0, ["Carla"])
    results = choose(lesson, anna, 1, ["Ann", "Bo"] * 3)
    assert "53% of 333 adults in the United States chose as you did" in results and onward(results) == "Next"
    choose(lesson, anna, 1, ["Ann"] * 6)
    assert anna.get("/portrait").status_code == 303 and "portrait" not in anna.get("/").text
    assert onward(choose(lesson, anna, 2, ["Ann"] * 6)) == "Your portrait Next"
    portrait = words_of(anna.get("/portrait").text)
    assert "Reward work 3 of 3" in portrait and "Share equally 1 of 2" in portrait and "chose differently" in portrait
    assert f"begin/{lesson.keys[3]}" in anna.get("/portrait").text and "Your portrait" in anna.get("/").text
    assert onward(choose(lesson, anna, 3, ["Bo"] * 5)) == "Your portrait"
    lesson.switch("scores", "off")
    assert anna.get("/portrait").status_code == lesson.browser().get("/portrait").status_code == 303


def test_host_says_when_only_the_time_limit_keeps_the_clock(write, capsys):
    short = evenhand.load_level(write("short.toml", QUICK_LEVEL.replace("time_limit = 600", "time_limit = 2")))
    hosting._note_clocks([short, *map(evenhand.load_level, ("flute", "3-receivers"))])
    (note,) = capsys.readouterr().err.splitlines()
    assert re.match(r"Note: short is played against the clock.* 2 seconds\. With time_limit = 3,", note)
