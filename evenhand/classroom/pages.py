"""The players' own pages: choosing a level, and their portrait."""

from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template
from werkzeug import Response

from evenhand.browser.attempts import Link
from evenhand.classroom.joining import welcome
from evenhand.classroom.room import SCORES, RefusedError, Room
from evenhand.classroom.seats import Seats
from evenhand.classroom.store import Player
from evenhand.playing.experiment import Experiment
from evenhand.playing.portrait import portrait_of
from evenhand.playing.rounds import Due, next_round
from game.allocation import Allocation
from levels.files import SHELVES, Shelf, built_in_like
from levels.level import title_of


class Card(NamedTuple):
    key: str
    title: str
    shelf: Shelf | None
    """None for a level of the teacher's own."""
    is_open: bool
    begun: bool
    runs: int
    stars: int | None
    """The most that the player has earned, or None if none are to be shown."""


def player_pages(room: Room, seats: Seats) -> Blueprint:
    pages, experiment = Blueprint("players", __name__), room.syllabus.experiment

    def joined() -> Player:
        player = seats.player() or abort(redirect("../", 303))
        if player.removed:
            raise RefusedError("Your teacher has removed you from this class.")
        return player

    @pages.get("/")
    def home() -> Response | str:
        player = seats.player()
        if not player or player.removed:
            return welcome(room, seats)
        if experiment:
            return _next_trial(room, player, experiment)
        cards = _cards(room, player)
        return render_template("levels.html", player=player, cards=cards, has_portrait=seats.has_portrait(player))

    @pages.get("/portrait")
    def portrait() -> Response | str:
        player = seats.player()
        if not player or player.removed or not seats.has_portrait(player):
            return redirect("./", 303)
        logs = [run.log for run in room.finished() if run.player == player.id]
        due = [card.key for card in _cards(room, player) if card.is_open and not card.runs]
        links = [*(Link("Next", f"begin/{key}", post=True) for key in due[:1]), Link("All levels", "./")]
        drawn = portrait_of(map(Allocation.of, logs))
        return render_template("portrait.html", portrait=drawn, links=links, title_of=title_of)

    @pages.post("/begin/<key>")
    def begin(key: str) -> Response:
        if experiment and key == "practice":
            room.begin(joined(), room.syllabus.key_of(experiment.practice), due=Due(0, experiment.practice, 1))
        elif not experiment and (key := room.syllabus.key_for(key)) in room.syllabus.levels:
            room.begin(joined(), key)
        else:
            abort(404)
        return redirect("../play/", 303)

    @pages.post("/results/<key>")
    def results(key: str) -> Response:
        player, key = joined(), room.syllabus.key_for(key)
        played = [one for one in room.rounds_of(player) if one.level == key and one.stage != "playing"]
        if played and not experiment:
            room.show(player, max(played, key=lambda one: one.attempt))
        return redirect("../play/", 303)

    return pages


def _cards(room: Room, player: Player) -> list[Card]:
    own = [run for run in room.finished() if run.player == player.id]
    begun = {one.level for one in room.rounds_of(player) if one.stage == "playing" and one.moves}
    cards = []
    for key, level in room.syllabus.levels.items():
        logs, known, stars = [run.log for run in own if run.level == key], room.syllabus.known.get(key), None
        if logs and known and known.goal and room.is_on(SCORES):
            stars = max(map(known.goal.stars, logs))
        shelf = next((shelf for shelf in SHELVES if level.name in shelf.names), None) if built_in_like(level) else None
        cards.append(Card(key, title_of(level), shelf, room.is_on(key), key in begun, len(logs), stars))
    return cards


def _next_trial(room: Room, player: Player, experiment: Experiment) -> Response | str:
    rounds = room.rounds_of(player)
    ended = {one.trial or 0: room.syllabus.playable[one.level].name for one in rounds if one.stage == "done"}
    if not rounds or not (due := next_round(experiment.trials_of(player.name), ended)):
        return render_template("experiment.html", player=player, design=experiment.design, over=bool(rounds))
    with suppress(RefusedError):
        if not (now := room.current(player)) or now.trial != due.trial:
            room.begin(player, room.syllabus.key_of(due.level), due=due)
        return redirect("play/", 303)
    return render_template("waiting.html", player=player)
