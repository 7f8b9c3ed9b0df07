"""What the web applications of a class and a study have in common."""

import hmac
import re
import secrets
import unicodedata
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import font_source_sans_pro
from flask import Flask, abort, request, send_file
from werkzeug import Response

from evenhand.browser.serving import LARGEST_REQUEST
from recorder.page.bundle import script_of

DAY = 86_400
_FONTS = {"regular": "SourceSansPro", "bold": "SourceSansProSemibold"}
_TYPES = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".wav": "audio/wav",
}
_HEADERS = {
    "Cache-Control": "no-store",  # so that Back shows the visitor's present page
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # an address may hold the token, or a participant's id
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def new_site(module: str, token: str, joined: Iterable[str] = ()) -> Flask:
    """An application with the templates/ and static/ folders beside `module`, /hat.svg and two /fonts/.

    A route with `<token>` in it is found only with this token, and its view is not given that argument. A view's own
    headers replace the usual ones. In templates, `root()` is the relative address of the site's top.
    The scripts in static/ that import from outside it must be named in `joined`, and are sent with their imports.
    """
    app = Flask(module)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters["paragraphs"] = lambda text: re.split(r"\n\s*\n", text)
    app.jinja_env.globals["root"] = lambda: "../" * (request.path.count("/") - 1) or "./"

    @app.get("/fonts/<any(regular, bold):weight>.ttf")
    def font(weight: str) -> Response:
        return send_file(font_source_sans_pro.font_files_ttf[_FONTS[weight]], max_age=DAY)

    @app.get("/hat.svg")
    def hat() -> Response:
        return send_file(Path(__file__).with_name("static") / "hat.svg", max_age=DAY)

    for name in joined:
        app.add_url_rule(f"/static/{name}", name, partial(script_of, Path(app.root_path, "static", name)))

    @app.url_value_preprocessor
    def guard(endpoint: str | None, values: dict[str, Any] | None) -> None:
        if values and "token" in values and not hmac.compare_digest(values.pop("token").encode(), token.encode()):
            abort(404)

    @app.after_request
    def finish(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        # Flask would take a file's type from the system, and on Windows a script's can be text/plain.
        if response.status_code < 300 and (kind := _TYPES.get(PurePosixPath(request.path).suffix)):
            response.mimetype = kind
        return response

    return app


def new_cookie() -> str:
    return secrets.token_hex(16)


def cookie_named(name: str) -> str | None:
    """The visitor's secret, or None if it does not look like one from `new_cookie`."""
    value = request.cookies.get(name, "")
    return value if re.fullmatch("[0-9a-f]{32}", value) else None


def with_cookie(response: Response, name: str, value: str, days: int | None) -> Response:
    """Without `days`, it lasts until the browser closes. Each site needs its own `name`, as ports share cookies."""
    age = None if days is None else days * DAY
    response.set_cookie(name, value, age, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


def text_of(field: str, longest: int) -> str:
    """What somebody typed, without the control characters that would garble a terminal or a spreadsheet."""
    text = "".join(c for c in field.replace("\t", " ") if c == "\n" or unicodedata.category(c) != "Cc").strip()
    if len(text) > longest:
        abort(413)
    return text
