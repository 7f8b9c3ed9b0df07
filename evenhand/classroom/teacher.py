"""The teacher's page."""

import io
from dataclasses import fields, replace
from urllib.parse import urljoin, urlsplit

import segno
from flask import Blueprint, abort, redirect, render_template, request, send_file
from markupsafe import Markup
from werkzeug import Response

from evenhand.browser.addresses import is_private_to_this_machine
from evenhand.browser.cinema import replay_response
from evenhand.classroom.board import board_of
from evenhand.classroom.debrief import Debrief
from evenhand.classroom.downloads import DOWNLOADS
from evenhand.classroom.room import NAMES, REASONS, SCORES, Room
from evenhand.classroom.view import Naming, View
from recorder.log import Log


def teacher_pages(room: Room, address: str) -> Blueprint:
    """`address` is the one that was announced for the players."""
    pages = Blueprint("teacher", __name__)

    @pages.get("/")
    def board() -> str:
        view, joining = _view(room), _for_players(address)
        naming = Naming(room, view)
        shown = board_of(room, view, naming)
        return render_template(
            "teacher/page.html",
            room=room,
            view=view,
            board=shown,
            debrief=Debrief(room, view, naming, shown.tab.levels) if shown.tab.levels else None,
            address=joining,
            qr_code=lambda: _qr_code(joining),
            alone=is_private_to_this_machine(joining),
        )

    @pages.post("/switch")
    def switch() -> Response:
        """The form gives the new state, so that a second click or a second screen does not undo the first."""
        name, levels = request.form["name"], list(room.syllabus.levels)
        if name not in (SCORES, REASONS, "levels", *levels):
            abort(404)
        for each in levels if name == "levels" else [name]:
            room.set(each, on=request.form["on"] == "yes")
        return redirect(_view(room).link(), 303)

    @pages.post("/remove")
    def remove() -> Response:
        for player in room.players():
            if str(player.id) == request.form["player"]:
                room.remove(player)
        return redirect(_view(room).link(), 303)

    @pages.get("/replay")
    def replay() -> Response:
        wanted, naming = request.args.getlist("run"), Naming(room, _view(room))
        if not 1 <= len(wanted) <= 2:
            abort(400)
        logs, labels = zip(*(_run(room, name, naming) for name in wanted), strict=True)
        return replay_response(logs, labels, urgent=True)

    @pages.get("/<any('table.csv', 'logs.zip', 'report.html'):name>")
    def download(name: str) -> Response:
        make, kind = DOWNLOADS[name]
        contents = io.BytesIO(make(room, Naming(room, _view(room))))
        return send_file(contents, kind, as_attachment=True, download_name=f"class-{name}")

    return pages


def _view(room: Room) -> View:
    """Once any screen has hidden the names, every screen hides them, unless its address asks for them."""
    view = View(**{key.name: request.args[key.name] for key in fields(View) if key.name in request.args})
    if view.names == "hidden" and room.is_on(NAMES):
        room.set(NAMES, on=False)
    return view if view.names else replace(view, names="shown" if room.is_on(NAMES) else "hidden")


def _run(room: Room, name: str, naming: Naming) -> tuple[Log, str]:
    """A player's run is named by its id, and a level's best plan by the level's key, a dash and a number."""
    for key, known in list(room.syllabus.known.items()):
        for number, plan in enumerate(known.to_watch):
            if name == f"{key}-{number}":
                return plan, plan.provider
    run = next((run for run in room.finished() if str(run.id) == name), None) or abort(404)
    label = naming.names[run.player]
    return replace(room.log_of(run), level=run.log.level, player=label, answer=None), label


def _for_players(announced: str) -> str:
    """The address that the teacher used, which is also right behind a proxy. If it is local, the announced one."""
    try:
        seen = urljoin(request.headers.get("X-Page", request.base_url), "../../")
        usable = urlsplit(seen).scheme in ("http", "https") and len(seen) < 500
        return seen if usable and not is_private_to_this_machine(seen) else announced
    except ValueError:
        return announced


def _qr_code(address: str) -> Markup:
    return Markup(segno.make_qr(address).svg_inline(omitsize=True, light="white", title="QR code of the address"))
