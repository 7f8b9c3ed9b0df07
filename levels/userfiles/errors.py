"""Errors and warnings about what users give, and the wording that their messages share."""

import difflib
import numbers
import reprlib
import signal
from collections.abc import Iterable

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlevel = 2


class InputError(ValueError):
    """Something that the user gave or asked for cannot be used. The message says what, where and how to fix it."""


class Terminated(SystemExit):
    """The process was told to stop by a signal. Unlike a `sys.exit` in a user's code, it is nobody's mistake."""

    STATUS = 143

    def __init__(self, number: int = signal.SIGTERM) -> None:
        super().__init__(128 + number)

    @classmethod
    def raise_it(cls, *_: object) -> None:
        """As a signal's handler: the process then removes its unfinished files on the way out."""
        raise cls


def log_note(note: str) -> None:
    """The default for every `on_warning`. It prints on standard error, unless the caller has set up `logging`."""
    import logging  # most commands never need it

    logging.getLogger("evenhand").warning("Note: %s", note)


def brief(value: object) -> str:
    """A user's value as it is quoted in a message, cut short if it is long."""
    if isinstance(value, int) and abs(value) > 10**300:  # Python refuses to write out the longest
        return "a number of over 300 digits"
    return _brief.repr(value)


def whole_number(given: object, what: str, least: int, most: int | None = None) -> int:
    number = int(given) if isinstance(given, numbers.Integral) and not isinstance(given, bool) else None
    if number is not None and least <= number <= (number if most is None else most):
        return number
    bounds = f"{least} or more" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{what} should be a whole number, {bounds}, not {brief(given)}.")


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to `word`, or else lists the known ones."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := difflib.get_close_matches(word.casefold()[:200], by_folded, n=1):
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"
