"""Playing in a class that runs in this process, through its test clients."""

import html
import re

from playing import play_through

from game.allocation import Allocation


def text_of(response, part=None):
    page = response.text
    if part:
        page = re.search(rf'(?s)<section id="{part}".*?</section>', page)[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def play(lesson, player, plan, reason="", level=0):
    assert player.post(f"/begin/{lesson.keys[level]}").status_code == 303
    finish(player, plan, reason)


def finish(player, plan, reason=""):
    key = player.get("/play/state").json["key"]
    play_through(player, "/play/", plan)
    player.post("/play/answer", data={"key": key, "answer": reason})


def choose(lesson, player, gives, reason="", level=0):
    """As `play`, on a timeless level, and with an allocation."""
    key = lesson.keys[level]
    player.post(f"/begin/{key}")
    attempt, plan = player.get("/play/state").json["key"], Allocation.read(lesson.room.syllabus.levels[key], gives).plan
    message = {"key": attempt, "promises": [step[:2] for step in plan], "seconds": 1}
    assert player.post("/play/deliver", json=message).status_code == 200
    player.post("/play/answer", data={"key": attempt, "answer": reason})
