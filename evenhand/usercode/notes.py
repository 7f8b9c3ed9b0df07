"""Warnings that arise inside a user's code, where no `on_warning` is at hand."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from levels.userfiles.errors import log_note

_listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=log_note)


def warn(note: str) -> None:
    _listener.get()(note)


def each_note_once(listener: Callable[[str], object]) -> Callable[[str], object]:
    """Many runs and workers may give the same warning."""
    return functools.cache(lambda note: listener(note))


@contextmanager
def notes_to(listener: Callable[[str], object]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
