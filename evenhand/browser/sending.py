"""Responses that are worth compressing, and the files of the game's pages."""

import functools
import gzip
import hashlib
from collections.abc import Callable
from pathlib import Path

from flask import abort, request
from werkzeug import Response

from assets.sounds import TUNES, wav_of
from recorder.page.bundle import FONTS, script_of, style_of
from recorder.page.tables import Json, packed

_STATIC = Path(__file__).with_name("static")
_FILES: dict[str, Callable[[], str | bytes]] = {
    "page.css": lambda: style_of(_STATIC / "page.css", _STATIC / "game.css", _STATIC / "results.css"),
    **{name: functools.partial(script_of, _STATIC / name) for name in ("game.js", "after.js")},
    **{f"{weight}.ttf": path.read_bytes for weight, path in FONTS.items()},
    **{f"{name}.wav": functools.partial(wav_of, name) for name in TUNES},
}


def compressed(contents: bytes, kind: str = "application/json") -> Response:
    """`contents` are in gzip's format."""
    if not request.accept_encodings["gzip"]:
        return Response(gzip.decompress(contents), mimetype=kind, headers={"Vary": "Accept-Encoding"})
    return Response(contents, mimetype=kind, headers={"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})


def json_response(contents: Json) -> Response:
    return compressed(packed(contents))


def kept(response: Response) -> Response:
    """Let the browser keep this response, and only ask whether it has changed."""
    response.set_etag(hashlib.sha256(response.get_data()).hexdigest()[:16])
    response.headers["Cache-Control"] = "private, no-cache"
    return response.make_conditional(request)


def static_file(name: str) -> Response:
    """The site sets the content type from the file's name."""
    return kept(compressed(_packed_file(name))) if name in _FILES else abort(404)


@functools.cache
def _packed_file(name: str) -> bytes:
    contents = _FILES[name]()
    return gzip.compress(contents.encode() if isinstance(contents, str) else contents, mtime=0)
