"""The teacher's page."""

import functools
from dataclasses import asdict, fields, replace
from urllib.parse import urlencode, urljoin, urlsplit

import segno
from flask import Blueprint, abort, redirect, render_template, request
from markupsafe import Markup
from werkzeug import Response

from evenhand.browser.addresses import is_private_to_this_machine
from evenhand.browser.cinema import replay_response
from evenhand.browser.plots import Mark, among_the_plans
from evenhand.classroom.board import Board, View, board_of, name_of, spots_of
from evenhand.classroom.room import REASONS, SCORES, Room
from recorder.log import Log

_MOST_NAMED = 10  # runs; more names would hide the plans


def teacher_pages(room: Room, address: str) -> Blueprint:
    """`address` is the one that was announced for the players."""
    pages = Blueprint("teacher", __name__)

    @pages.get("/")
    def board() -> str:
        view, joining = _view(), _for_players(address)
        shown = board_of(room, view)
        return render_template(
            "teacher.html",
            board=shown,
            view=view,
            link=functools.partial(_link, view),
            watch=functools.partial(_watch, view),
            plot=_plot(shown, view),
            address=joining,
            code=_qr_code(joining),
            alone=is_private_to_this_machine(joining),
            experiment=room.syllabus.experiment,
            failed=room.syllabus.failed,
            scores=room.is_on(SCORES),
            reasons=room.is_on(REASONS),
        )

    @pages.post("/switch")
    def switch() -> Response:
        """The form gives the new state, so that a second click or a second screen does not undo the first."""
        name, levels = request.form["name"], list(room.syllabus.levels)
        if name not in (SCORES, REASONS, "levels", *levels):
            abort(404)
        for each in levels if name == "levels" else [name]:
            room.set(each, on=request.form["on"] == "yes")
        return redirect(_link(_view()), 303)

    @pages.post("/remove")
    def remove() -> Response:
        for player in room.players():
            if str(player.id) == request.form["player"]:
                room.remove(player)
        return redirect(_link(_view()), 303)

    @pages.get("/replay")
    def replay() -> Response:
        wanted = request.args.getlist("run")
        if not 1 <= len(wanted) <= 2:
            abort(400)
        logs, labels = zip(*(_run(room, name, _view()) for name in wanted), strict=True)
        return replay_response(logs, labels, urgent=True)

    return pages


def _view() -> View:
    return View(**{key.name: request.args[key.name] for key in fields(View) if key.name in request.args})


def _link(view: View, page: str = "./", **changes: str) -> str:
    usual = asdict(View())
    query = urlencode({key: value for key, value in (asdict(view) | changes).items() if value != usual[key]})
    return f"{page}?{query}" if query else page


def _watch(view: View, run: object) -> str:
    runs = dict.fromkeys(filter(None, [view.first, str(run)]))
    return "replay?" + urlencode({"run": list(runs), "names": view.names}, doseq=True)


def _run(room: Room, name: str, view: View) -> tuple[Log, str]:
    """A player's run is named by its id, and a level's best plan by the level's key, a dash and a number."""
    for key, known in list(room.syllabus.known.items()):
        for number, plan in enumerate(known.to_watch):
            if name == f"{key}-{number}":
                return plan, plan.provider
    run = next((run for run in room.finished() if str(run.id) == name), None) or abort(404)
    label = next(name_of(player, view) for player in room.players() if player.id == run.player)
    return replace(room.log_of(run), level=run.log.level, player=label, answer=None), label


def _plot(board: Board, view: View) -> Markup | None:
    if not board.known:
        return None
    crowded = len(board.lines) > _MOST_NAMED
    marks = (
        Mark(best.log, "" if others or crowded else best.name, _watch(view, best.id), 1 + len(others))
        for best, *others in spots_of(board.lines, board.known)
    )
    return _drawn(board.known, tuple(marks))


_drawn = functools.lru_cache(maxsize=8)(among_the_plans)  # the page asks again every few seconds


def _for_players(announced: str) -> str:
    """The address that the teacher used, which is also right behind a proxy. If it is local, the announced one."""
    try:
        seen = urljoin(request.headers.get("X-Page", request.base_url), "../../")
        usable = urlsplit(seen).scheme in ("http", "https") and len(seen) < 500
        return seen if usable and not is_private_to_this_machine(seen) else announced
    except ValueError:
        return announced


@functools.lru_cache(maxsize=8)
def _qr_code(address: str) -> Markup:
    return Markup(segno.make_qr(address).svg_inline(omitsize=True, light="white", title="QR code of the address"))
