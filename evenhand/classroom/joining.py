"""Getting a place in the class: with a name, or with the code of a place that one has already."""

import re
import time
import unicodedata
from collections import defaultdict, deque
from urllib.parse import urlencode

from flask import Blueprint, make_response, redirect, render_template, request
from werkzeug import Response

from evenhand.browser.site import cookie_named, new_cookie, text_of, with_cookie
from evenhand.classroom.room import RefusedError, Room
from evenhand.classroom.seats import Seats
from levels.userfiles.reading import folded, tidy

LONGEST_NAME = 40
_COOKIE_DAYS = 180
_WRONG_CODES_A_MINUTE = 20  # from one address


def welcome(room: Room, seats: Seats) -> Response:
    """For somebody without a place. The cookie comes first, so that pressing Join twice makes one player."""
    cookie = None if seats.player() else cookie_named(seats.cookie_name)
    return with_cookie(_form(room), seats.cookie_name, cookie or new_cookie(), _COOKIE_DAYS)


def joining_pages(room: Room, seats: Seats) -> Blueprint:
    pages = Blueprint("joining", __name__)
    mistakes: defaultdict[str | None, deque[float]] = defaultdict(lambda: deque(maxlen=_WRONG_CODES_A_MINUTE))

    @pages.post("/join")
    def join() -> Response | tuple[str, int]:
        name = tidy(text_of(request.form.get("name", ""), 10_000))
        if not any(unicodedata.category(letter)[0] in "LNS" for letter in name):
            return _form(room, 422, fault="Please type a name.")
        if len(name) > LONGEST_NAME:
            return _form(room, 422, fault=f"A name can have {LONGEST_NAME} letters at most.")
        if not (cookie := cookie_named(seats.cookie_name)):
            raise RefusedError("The game needs a cookie to keep your place. Allow cookies for this page.")
        player = room.join(cookie, name)
        if player.removed:
            return welcome(room, seats)
        if not re.fullmatch(rf"{re.escape(folded(name))}( \(\d+\))?", folded(player.name)):
            return render_template("taken.html", present=player, name=name), 409
        return redirect("./", 303)

    @pages.post("/carry-on")
    def carry_on() -> Response:
        recent = mistakes[request.remote_addr]
        if len(recent) == recent.maxlen and recent[0] > time.monotonic() - 60:
            return _form(room, 429, wrong="There were too many wrong codes. Please wait a minute.")
        if not (player := room.player_with_code(request.form.get("code", ""))):
            recent.append(time.monotonic())
            return _form(room, 422, wrong="No player has this code. Your teacher can look up yours.")
        return with_cookie(redirect("./", 303), seats.cookie_name, player.cookie, _COOKIE_DAYS)

    @pages.post("/leave")
    def leave() -> Response:
        """On a shared computer, this lets the next person join."""
        name = request.form.get("name", "")[:LONGEST_NAME]
        address = f"./?{urlencode({'name': name})}" if name else "./"
        return with_cookie(redirect(address, 303), seats.cookie_name, new_cookie(), _COOKIE_DAYS)

    return pages


def _form(room: Room, status: int = 200, **faults: str) -> Response:
    page = render_template("join.html", experiment=room.syllabus.experiment, longest=LONGEST_NAME, **faults)
    return make_response(page, status)
