"""The Flask application: the participant's pages, the researcher's behind a token, and the files that they show."""

import functools
from dataclasses import replace
from pathlib import Path

from flask import Flask, abort, make_response, redirect, render_template, request, send_file
from jinja2.utils import urlize
from markupsafe import Markup
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.wsgi import wrap_file

from evenhand.browser.pages import prepare
from evenhand.browser.site import DAY, new_site
from evenhand.study.folder import CHECK_HATS, FURTHER_PICTURES, PICTURES, Study
from evenhand.study.store import Store
from evenhand.study.web import forms
from evenhand.study.web.pages import participant_pages
from evenhand.study.web.recruits import Recruit
from evenhand.study.web.researcher import researcher_pages
from evenhand.study.web.visits import Visits

_TROUBLES = ("trouble_text", "too_early", "bad_link", "round_gone", "needs_cookies", "not_found")


def researcher_path(store: Store) -> str:
    return f"researcher/{store.fact('token')}/"


def survey_app(study: Study, store: Store, scratch: Store) -> Flask:
    """The preview's answers go to `scratch`, a store in memory."""
    app = new_site(__name__, store.fact("token") or "", ["researcher.js"])
    settings = study.settings
    app.jinja_env.globals.update(
        settings=settings, words=settings.words, videos=study.videos, forms=forms, hats=len(CHECK_HATS)
    )
    app.jinja_env.globals["pictured"] = [key for key in FURTHER_PICTURES if study.picture(key).is_file()]
    app.jinja_env.filters["linked"] = _linked
    _serve_files(app, study)
    _explain_trouble(app, study)

    name, visits = f"evenhand-{store.fact('id')}", Visits(study, store)
    prepare(visits.rounds.levels.values())
    never_full = replace(study, settings=settings.model_copy(update={"votes_per_pair": 10**9}))
    preview = participant_pages(Visits(never_full, scratch, preview=True), f"{name}-preview")
    app.register_blueprint(participant_pages(visits, name))
    app.register_blueprint(researcher_pages(visits), url_prefix="/researcher/<token>")
    app.register_blueprint(preview, url_prefix="/researcher/<token>/preview")
    return app


@functools.lru_cache(maxsize=1024)  # finding the addresses takes longer than all the rest of a page
def _linked(text: str) -> Markup:
    return Markup(urlize(text, rel="noreferrer", target="_blank"))


def _explain_trouble(app: Flask, study: Study) -> None:
    """A refusal's description may be the key of one of the study's words."""

    def recruit() -> Recruit:
        try:
            return Recruit.sent(request.values, study.settings.id_parameters)
        except HTTPException:
            return Recruit()

    def page(why: str | None, status: int) -> Response:
        why = why if why in _TROUBLES else "trouble_text"
        return make_response(render_template("trouble.html", why=why, home=f"./{recruit().query()}"), status)

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Response:
        why = "not_found" if error.code == 404 else error.description
        if request.method == "POST" and error.code != 404 and request.accept_mimetypes.best == "text/html":
            # A page that answers a form would make the browser's Back button ask to send that form again.
            return redirect(f"trouble{recruit().query(why=why if why in _TROUBLES else '')}", 303)
        return page(why, error.code or 500)

    @app.get("/trouble")
    @app.get("/<path:_>/trouble")
    def trouble(_: str = "") -> Response:
        return page(request.args.get("why"), 400)


def _serve_files(app: Flask, study: Study) -> None:
    """Each file is looked up by its name in a table, so no address reaches another file of the folder."""

    @app.get("/videos/<name>.mp4")
    def video(name: str) -> Response:
        return _sent(study.videos[name].path if name in study.videos else None, "video/mp4", DAY)

    @app.get("/pictures/<name>.jpg")
    def picture(name: str) -> Response:
        return _sent(study.picture(name) if name in PICTURES + FURTHER_PICTURES else None, "image/jpeg")


def _sent(path: Path | None, kind: str, max_age: int | None = None) -> Response:
    if not path or not path.is_file():
        abort(404)
    response = send_file(path.absolute(), kind, max_age=max_age)
    if response.status_code == 206 and (span := response.content_range).stop == span.length:
        # Browsers ask for the rest of a file. Flask would copy that in pieces, in a thread that votes are waiting for.
        # If the server is given the file itself, it needs no thread to send it.
        response.close()
        file = path.open("rb")
        file.seek(span.start or 0)
        response.response = wrap_file(request.environ, file)
    return response
