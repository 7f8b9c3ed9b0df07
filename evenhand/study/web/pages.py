"""The participant's pages. One address shows wherever they are, and each form leads back to it.

A recruiting site's ID stays in that address and in every form, so it is not lost with a cookie, or mixed with another.
"""

import json
from sqlite3 import Row
from typing import Any
from urllib.parse import parse_qs, urlsplit

from flask import Blueprint, abort, g, jsonify, make_response, redirect, render_template, request
from werkzeug import Response

from evenhand.browser.attempts import Attempt
from evenhand.browser.pages import play_pages
from evenhand.browser.site import cookie_named, new_cookie, text_of, with_cookie
from evenhand.preferences.votes import CHOICES
from evenhand.study.folder import CHECK_HATS
from evenhand.study.settings import When
from evenhand.study.stages import EXITS, Stage
from evenhand.study.web import forms
from evenhand.study.web.recruits import Recruit
from evenhand.study.web.visits import Place, Receipt, Visits, Who

_COOKIE_DAYS = 90
_ASKING: dict[Stage, When] = {Stage.QUESTIONS: "before", Stage.CLOSING: "after"}
_NOTICES = ("first_stands", "first_answers_stand", "round_gone")
"""The words that `notice` in the address can put above a page."""


def participant_pages(visits: Visits, cookie_name: str) -> Blueprint:
    pages, study = Blueprint(cookie_name, __name__), visits.study
    pages.register_blueprint(_round_pages(visits), url_prefix="/rounds/<ticket>")

    def who() -> Who:
        return Who(cookie_named(cookie_name), Recruit.sent(request.values, study.settings.id_parameters))

    def onward(fragment: str = "", **more: str) -> Response:
        """Back to the survey. Every address is relative, so that a proxy can put the survey under any path."""
        return redirect(f"./{who().recruit.query(**more)}{fragment}", 303)

    def may_begin() -> bool:
        return bool(visits.preview or not study.settings.require_id or who().recruit.id)

    def keeping(cookie: str, response: Response) -> Response:
        return with_cookie(response, cookie_name, cookie, None if visits.preview else _COOKIE_DAYS)

    def cookie_for(person: Row | None) -> str:
        """This person's cookie. But if the browser has that of somebody without an ID, it stays: they need it."""
        given = who().cookie
        if person and given != person["cookie"]:
            holder = visits.known(Who(given, Recruit()))
            if not holder or holder["outside_id"]:
                return str(person["cookie"])
        return given or new_cookie()

    @pages.get("/")
    def current() -> Response:
        place = visits.place(who())
        if not place.person and not may_begin():
            abort(400, "round_gone" if request.args.get("notice") == "round_gone" else "bad_link")
        if place.stage in (Stage.PLAY_BEFORE, Stage.PLAY_AFTER) and place.task:
            response = redirect(f"rounds/{place.task['ticket']}/play/", 303)
        else:
            response = _page(visits, place)
        return keeping(cookie_for(place.person), response)

    @pages.post("/consent")
    def consent() -> Response:
        if request.form.get("consent") == "yes" and may_begin():
            if not who().cookie and not who().recruit.id:
                abort(400, "needs_cookies")
            chosen = request.form.get("condition", "")
            if chosen not in study.conditions:
                chosen = next(iter(study.conditions))
            visits.join(who(), chosen if visits.preview else None)
        elif request.form.get("consent") != "yes" and not visits.known(who()):
            return redirect(f"declined{who().recruit.query()}", 303)
        return keeping(cookie_for(visits.known(who())), onward())

    @pages.get("/declined")
    def declined() -> Response:
        return _page(visits, Place(Stage.NO_CONSENT, study.unconditioned))

    @pages.post("/<any(questions, closing):name>")
    def questions(name: str) -> Response:
        asked = study.settings.asked(_ASKING[stage := Stage(name)])
        written = forms.written_in(asked, request.form)
        answers, faulty = forms.answers_of(asked, written)
        if faulty and visits.keep_draft(who(), stage, written):
            return onward("#fault")
        receipt = visits.answer(who(), stage, answers)
        return onward(notice="first_answers_stand" if receipt is Receipt.FIRST_STANDS else "")

    @pages.post("/instructions")
    def instructions() -> Response:
        visits.go(who(), Stage.INSTRUCTIONS, Stage.INSTRUCTIONS.next())
        return onward()

    @pages.post("/check")
    def check() -> Response:
        most, least, failed = (forms.whole_of(request.form[name]) for name in ("most", "least", "failed"))
        right = [CHECK_HATS.index(extreme(CHECK_HATS)) + 1 for extreme in (max, min)]
        visits.check(who(), failed, right=[most, least] == right)
        return onward()

    @pages.post("/vote")
    def vote() -> Response:
        form = request.form
        left, right = (forms.whole_of(form.get(f"{side}_plays", "")) or 0 for side in ("left", "right"))
        comment = text_of(form.get("comment", ""), forms.LONGEST_COMMENT)
        if form["choice"] not in CHOICES:
            abort(400)
        receipt = visits.vote(form["ticket"], form["choice"], comment, (left, right), again=bool(form.get("again")))
        if receipt is Receipt.TOO_EARLY:
            abort(409, "too_early")
        if receipt is Receipt.UNKNOWN:
            abort(410)
        reply = onward(notice="first_stands" if receipt is Receipt.FIRST_STANDS else "")
        return jsonify(next=reply.location) if request.accept_mimetypes.best == "application/json" else reply

    @pages.post("/between")
    def between() -> Response:
        if request.form["next"] == "another":
            visits.go_on(who())
        else:
            visits.go(who(), Stage.BETWEEN, Stage.BETWEEN.next())
        return onward()

    if visits.preview:

        @pages.get("/again")
        def again() -> Response:
            return keeping(new_cookie(), onward(condition=request.args.get("condition", "")))

    return pages


def _page(visits: Visits, place: Place) -> Response:
    settings, template, notice = visits.study.settings, f"{place.stage}.html", request.args.get("notice")
    recruit = Recruit.stored(place.person) if place.person else Recruit.sent(request.args, settings.id_parameters)
    more: dict[str, Any] = {"recruit": recruit.parameters, "home": f"./{recruit.query()}"}
    if notice in _NOTICES and not (notice == "round_gone" and place.person):
        more["notice"] = settings.words[notice]
    if way_out := EXITS.get(place.stage):
        link = recruit.filled(settings.exits[way_out], settings.id_parameters)
        template = "exit.html"
        more |= {"way_out": "on_hold" if place.on_hold else way_out, "link": link, "code": _code_in(link)}
    elif place.stage in _ASKING and place.person:
        asked, draft = settings.asked(_ASKING[place.stage]), place.person["draft"]
        written = json.loads(draft or "{}")
        template = "questions.html"
        more |= {"asked": asked, "written": written, "faulty": forms.answers_of(asked, written)[1] if draft else []}
    page = render_template(template, place=place, texts=place.condition.texts, preview=visits.preview, **more)
    return make_response(page, 422 if more.get("faulty") else 200)


def _round_pages(visits: Visits) -> Blueprint:
    """The game of the round whose ticket is in the address. The step above it leads back to the survey."""
    pages, rounds = Blueprint("rounds", __name__), visits.rounds

    class Owner:
        keep, finish, answer = rounds.keep, rounds.finish, rounds.answer

        def attempt(self) -> Attempt | None:
            return rounds.attempt(g.ticket)

    pages.register_blueprint(play_pages(Owner()), url_prefix="/play")

    @pages.url_value_preprocessor
    def take_ticket(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.ticket = (values or {}).pop("ticket")

    @pages.context_processor
    def frame() -> dict[str, Any]:
        """For templates/play/question.html, which takes the place of the game's own page of that name."""
        row = rounds.round(g.ticket)
        condition = visits.study.condition(row["condition"] if row else "")
        return {"place": Place(Stage.PLAY_BEFORE, condition), "preview": visits.preview}

    @pages.get("/")
    def back() -> Response:
        row = rounds.round(g.ticket)
        return redirect(f"../../{Recruit.stored(row).query() if row else '?notice=round_gone'}", 303)

    return pages


def _code_in(link: str) -> str:
    """Prolific's completion code, for those who would rather type it."""
    return parse_qs(urlsplit(link).query).get("cc", [""])[0]
