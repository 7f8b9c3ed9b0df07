"""Numbers and lists as words, for messages, screens and reports."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    plural = noun.removesuffix("y") + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def in_words(names: Sequence[str], most: int = 8) -> str:
    """For a message: "a, b and c". Of a long list, the first few."""
    shown = [name if len(name) <= 80 else f"{name[:79]}…" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    *others, last = shown
    return f"{', '.join(others)} and {last}" if others else last
