"""Replays. Each takes about a second to film, so another process, the studio, does that, and no move waits for it."""

import functools
import gzip
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext

from flask import abort, make_response, render_template
from werkzeug import Response

from evenhand.browser.reels import Reel, Reels
from evenhand.browser.sending import compressed
from evenhand.parallel import Background
from levels.userfiles.errors import InputError
from recorder.log import Log
from recorder.options import Options

MOST_WAITING = 100
"""Each request that waits holds one of the server's threads. Any further ones are told to ask again."""
_POLICY = "Content-Security-Policy"
_FRAMED = "frame-ancestors 'self'"
_PLACES, _TURN = threading.Semaphore(MOST_WAITING), threading.Lock()
_REPLAYS: Reels[tuple[bytes, str]] = Reels(24)
_studio = functools.cache(Background)


@contextmanager
def open_cinema() -> Iterator[None]:
    """Start the process now, so that the first replay does not wait for that. It ends with the block."""
    try:
        with closing(_studio()) as studio:
            studio.start(_load)
            yield
    finally:
        _studio.cache_clear()


def in_the_studio(film: Callable[[], Reel]) -> Reel:
    return _studio().start(film).result()


def replay_response(logs: Sequence[Log], labels: Sequence[str], *, urgent: bool = False) -> Response:
    """A whole page, to link to or to put in a frame. An `urgent` one goes before all that wait."""
    work = functools.partial(_film, tuple(logs), tuple(labels))
    try:
        page, policy = _REPLAYS.get(work.args, lambda: in_the_studio(work), nullcontext() if urgent else _turn())
    except InputError as error:
        return _notice("This replay cannot be shown", str(error), 422)
    response = compressed(page, "text/html")
    response.headers[_POLICY] = f"{policy}; {_FRAMED}"
    return response


@contextmanager
def _turn() -> Iterator[None]:
    if not _PLACES.acquire(blocking=False):
        busy = _notice("Many people are waiting for a replay", "Yours will start by itself.", 503)
        busy.headers["Refresh"] = "5"
        abort(busy)
    try:
        with _TURN:
            yield
    finally:
        _PLACES.release()


def _notice(heading: str, text: str, status: int) -> Response:
    response = make_response(render_template("play/notice.html", heading=heading, text=text), status)
    response.headers[_POLICY] = f"default-src 'self'; {_FRAMED}"
    return response


def _load() -> None:
    import recorder.page.replay  # noqa: F401


def _film(logs: tuple[Log, ...], labels: tuple[str, ...]) -> tuple[bytes, str]:
    from recorder.page.replay import replay_page  # loads Panda3D

    page = replay_page(logs, labels, Options(camera="follow", kind=".html"), autoplay=True)
    return gzip.compress(page.html.encode(), 1), page.policy
