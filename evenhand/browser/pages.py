"""The routes of a level that is played in a page. One address shows wherever the player is."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, NamedTuple

from flask import Blueprint, abort, make_response, redirect, render_template, request
from pydantic import Field, ValidationError
from werkzeug import Response

from evenhand.browser.attempts import LONGEST_ANSWER, Attempt, Owner
from evenhand.browser.cinema import replay_response
from evenhand.browser.moves import History, IllegalMoveError, Kind, Move, Played
from evenhand.browser.sending import compressed, json_response, kept, static_file
from evenhand.browser.site import text_of
from evenhand.playing.answer import PlanToWatch
from evenhand.playing.results import Results, Verdict, results_of, verdict_on
from evenhand.playing.words import PLAY_WORDS, briefing_of
from game.moves import MoveError
from game.promises import deliver
from game.run import Run
from game.timeless import is_timeless
from game.view.allocations import picture_of
from levels.level import Level, title_of
from levels.userfiles.checking import Schema, SchemaT

if TYPE_CHECKING:
    from evenhand.browser.theatre import Theatre

_Count = Annotated[int, Field(strict=True, ge=0)]
_LOCKS = [threading.Lock() for _ in range(256)]


class _Message(Schema):
    key: str
    number: _Count
    kind: Kind
    name: Annotated[str, Field(max_length=200)] = ""
    tick: _Count


class _Promises(Schema):
    key: str
    promises: list[Annotated[list[str], Field(min_length=2, max_length=2)]]
    """Each names a ball and its receiver."""
    seconds: Annotated[float, Field(ge=0, le=1e9)]


class _LookBack(NamedTuple):
    results: Results
    verdict: Verdict | None
    """None until the level's search is done."""
    to_watch: tuple[PlanToWatch, ...]


def prepare(levels: Iterable[Level]) -> None:
    """Build the levels' scenes now, so that the first player does not wait for them."""
    for level in levels:
        _theatre(level)


@contextmanager
def rehearsing(levels: Iterable[Level]) -> Iterator[None]:
    """While the block runs, film the moves of small levels in a thread, before a whole class makes them at once."""
    theatres, over = [_theatre(level) for level in levels], threading.Event()

    def rehearse() -> None:
        for theatre in theatres:
            for played in theatre.usual_moves():
                if over.is_set():
                    return
                theatre.clip(played)

    thread = threading.Thread(target=rehearse)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def play_pages(owner: Owner) -> Blueprint:
    """Mount it one step below the owner's page. Players who have nothing more to see here are sent to that page."""
    pages = Blueprint("play", __name__, template_folder="templates")
    pages.add_url_rule("/static/<name>", view_func=static_file)
    pages.add_app_template_global(picture_of)

    @pages.errorhandler(IllegalMoveError)
    def refused(error: IllegalMoveError) -> Response:
        """The page then loads again, and so shows where the player really is."""
        return make_response({"error": str(error)}, 409)

    @pages.get("/")
    def current() -> Response | str:
        with _held(owner) as attempt:
            if not attempt or (attempt.log and not attempt.question and attempt.scores == "never"):
                return redirect("../", 303)
        if not attempt.log:
            choosing, words = _chooses_first(attempt), PLAY_WORDS | dict(attempt.words)
            briefing = briefing_of(attempt.level, stars=False, choose_first=choosing, words=words)
            return _page("game", attempt, briefing=briefing, choosing=choosing)
        if attempt.question:
            return _page("question", attempt, longest=LONGEST_ANSWER)
        if attempt.scores == "later":
            return _page("later", attempt)
        return _page("results", attempt, **_look_back(attempt)._asdict())

    @pages.get("/scene")
    def scene() -> Response:
        return kept(compressed(_theatre(_unfinished(owner.attempt()).level).scene))

    @pages.get("/state")
    def state() -> Response:
        with _held(owner) as held:
            attempt = _unfinished(held)
        progress, theatre = History.from_text(attempt.moves), _theatre(attempt.level)
        played = progress.play(attempt.level)
        about = {"key": attempt.key, "count": progress.count, "started": bool(progress.moves)}
        return json_response(about | theatre.outlook(played) | {"clip": theatre.still(played.game)})

    @pages.post("/moves")
    def moves() -> Response:
        message = _received(_Message)
        with _held(owner) as attempt:
            if not attempt or attempt.key != message.key:
                raise IllegalMoveError("This attempt is over.")
            played = _make(owner, attempt, message)
        theatre = _theatre(attempt.level)
        return json_response({"count": message.number + 1, "clip": theatre.clip(played)} | theatre.outlook(played))

    @pages.post("/deliver")
    def promises() -> Response:
        """The log is on the disk before the reply. If there is one already, the reply to this message was lost."""
        message = _received(_Promises)
        with _held(owner) as attempt:
            if not attempt or attempt.key != message.key:
                raise IllegalMoveError("This attempt is over.")
            if not attempt.log:
                owner.finish(attempt, _kept_promises(attempt, message))
        return json_response({})

    @pages.get("/delivery")
    def delivery() -> Response:
        attempt = owner.attempt()
        if not attempt or not attempt.log or not attempt.log.choose_first:
            raise IllegalMoveError("Nothing has been delivered.")
        return json_response(_theatre(attempt.level).show(attempt.log))

    @pages.post("/answer")
    def answer() -> Response:
        with _held(owner) as attempt:
            if attempt and attempt.log and attempt.question and attempt.key == request.form.get("key"):
                owner.answer(attempt, text_of(request.form.get("answer", ""), LONGEST_ANSWER))
        return redirect("./", 303)

    @pages.get("/<any(watch, replay):how>-<int:number>")
    def watch(how: str, number: int) -> Response | str:
        """Number 0 is the player's own run, and the others are the plans to watch. A replay shows scores."""
        attempt = owner.attempt()
        if not attempt or not attempt.log or attempt.question or attempt.scores != "shown":
            return redirect("./", 303)
        logs = [attempt.log, *(plan.log for plan in _look_back(attempt).to_watch)]
        log = logs[number] if number < len(logs) else abort(404)
        if how == "watch":
            return _page("watch", attempt, number=number)
        return replay_response([log], [log.player or log.provider])

    return pages


@contextmanager
def _held(owner: Owner) -> Iterator[Attempt | None]:
    """The attempt, locked against other requests. If its run has ended and a crash lost the log, that is made now."""
    if not (seen := owner.attempt()):
        yield None
        return
    with _LOCKS[hash(seen.key) % len(_LOCKS)]:
        attempt = owner.attempt()
        if attempt and attempt.key == seen.key and not attempt.log:
            try:
                game = History.from_text(attempt.moves).play(attempt.level).game
            except IllegalMoveError:  # the level was changed while the server was down, so the run starts anew
                attempt = replace(attempt, moves="")
            else:
                if game.ended:
                    owner.finish(attempt, game.result())
                    attempt = owner.attempt()
        yield attempt if attempt and attempt.key == seen.key else None


def _make(owner: Owner, attempt: Attempt, message: _Message) -> Played:
    progress, move = History.from_text(attempt.moves), Move(message.kind, message.name, message.tick)
    if (message.number, move) == (progress.count - 1, progress.latest):  # its reply was lost
        return progress.play(attempt.level)
    if message.number != progress.count or attempt.log:
        raise IllegalMoveError("Another page has moved meanwhile.")
    if move.kind == "restart" and not attempt.may_restart:
        raise IllegalMoveError("This run cannot be restarted.")
    progress = progress.after(move, time.time())
    played = progress.play(attempt.level)
    owner.keep(attempt, progress.as_text())
    if played.game.ended:
        owner.finish(attempt, played.game.result())
    return played


def _received(kind: type[SchemaT]) -> SchemaT:
    try:
        return kind.model_validate(request.get_json(silent=True))
    except ValidationError:
        abort(make_response({"error": "This is not a move."}, 400))


def _chooses_first(attempt: Attempt) -> bool:
    """A run that was begun against the clock, as under an earlier release, also ends so."""
    return attempt.choose_first and is_timeless(attempt.level) and not History.from_text(attempt.moves).has_walked


def _kept_promises(attempt: Attempt, message: _Promises) -> Run:
    if not _chooses_first(attempt):
        raise IllegalMoveError("This run is against the clock.")
    try:
        run = deliver(attempt.level, [(ball, receiver) for ball, receiver in message.promises], message.seconds)
    except MoveError as error:
        raise IllegalMoveError(str(error)) from None
    if len(run.deliveries) < len(message.promises):
        raise IllegalMoveError("There are more promises than balls.")
    return run


def _unfinished(attempt: Attempt | None) -> Attempt:
    if not attempt or attempt.log:
        raise IllegalMoveError("This attempt is over.")
    return attempt


def _look_back(attempt: Attempt) -> _LookBack:
    assert attempt.log
    run = replace(attempt.log, level=attempt.level)  # the level's principles may have been edited since
    results, verdict = results_of(run.level, run), verdict_on(run, attempt.known) if attempt.known else None
    return _LookBack(results, verdict, (verdict or results.answer).to_watch)


def _page(name: str, attempt: Attempt, **more: object) -> str:
    heading, say = attempt.heading or title_of(attempt.level), PLAY_WORDS | dict(attempt.words)
    return render_template(f"play/{name}.html", attempt=attempt, level=attempt.level, heading=heading, say=say, **more)


def _theatre(level: Level) -> "Theatre":
    from evenhand.browser.theatre import theatre_of  # loads Panda3D, which a study without play does not need

    return theatre_of(level)
