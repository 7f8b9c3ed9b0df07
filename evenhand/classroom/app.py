"""The class's web application: the players' pages, the game, and the teacher's page behind a token."""

import hmac
import sys

from flask import Flask, abort, render_template, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from evenhand.browser.pages import play_pages
from evenhand.browser.site import cookie_named, new_site, with_cookie
from evenhand.choices.crowd import FAR
from evenhand.classroom.debrief import drawn, worths_of
from evenhand.classroom.joining import joining_pages
from evenhand.classroom.pages import player_pages
from evenhand.classroom.room import RefusedError, Room
from evenhand.classroom.seats import Seats
from evenhand.classroom.teacher import teacher_pages
from evenhand.reports.cells import percent
from levels.level import title_of
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted


def teacher_path(room: Room) -> str:
    return f"teacher/{room.token}/"


def class_app(room: Room, address: str) -> Flask:
    app = new_site(__name__, room.token, ["teacher.js"])
    seats, teacher = Seats(room), teacher_pages(room, address)
    app.jinja_env.filters |= {"counted": counted, "drawn": drawn, "percent": percent, "title_of": title_of}
    app.jinja_env.globals |= {"worths_of": worths_of, "FAR": FAR}
    app.register_blueprint(joining_pages(room, seats))
    app.register_blueprint(player_pages(room, seats))
    app.register_blueprint(play_pages(seats), url_prefix="/play")
    app.register_blueprint(teacher, url_prefix="/teacher/<token>")

    # A projector shows the address bar. So the page moves on to an address with no secret, and a cookie holds that.
    app.register_blueprint(teacher, url_prefix="/teacher/page", name="projected")
    cookie_name = f"evenhand-teacher-{room.id}"

    @app.before_request
    def guard() -> None:
        if request.blueprint == "projected" and not hmac.compare_digest(cookie_named(cookie_name) or "", room.token):
            abort(404)

    @app.after_request
    def remember(response: Response) -> Response:
        if request.blueprint == "teacher" and response.status_code == 200:
            return with_cookie(response, cookie_name, room.token, None)
        return response

    _explain_refusals(app)
    return app


def _explain_refusals(app: Flask) -> None:
    told = set()

    @app.errorhandler(RefusedError)
    def refused(error: RefusedError) -> tuple[str, int]:
        return render_template("trouble.html", text=str(error)), 403

    @app.errorhandler(InputError)
    def failed(error: InputError) -> tuple[str, int]:
        """The game's page tries again until it works, so a full disk loses no run."""
        if str(error) not in told:
            told.add(str(error))
            print(f"Error: {error}", file=sys.stderr)
        text = "The teacher's computer has a problem with a file. Its terminal says which. Please tell your teacher."
        return render_template("trouble.html", text=text), 503

    @app.errorhandler(HTTPException)
    def trouble(error: HTTPException) -> tuple[str, int]:
        text = "There is no such page." if error.code == 404 else "Something went wrong. Please try again."
        return render_template("trouble.html", text=text), error.code or 500
