"""Who takes part in a comparison or a tournament."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import Any

from levels.userfiles.paths import is_same


def each_once(given: Sequence[Any]) -> list[Any]:
    unique: list[Any] = []
    for one in given:
        if not any(is_same(one, earlier) for earlier in unique):
            unique.append(one)
    return unique


def names_apart(given: Sequence[Any], names: Sequence[str]) -> list[str]:
    """Where short names clash, a file is named by its whole path, and anything else gets its number."""
    counts = Counter(names)
    return [
        name if counts[name] == 1 else os.fspath(one) if isinstance(one, str | os.PathLike) else f"{name} {number}"
        for number, (one, name) in enumerate(zip(given, names, strict=True), 1)
    ]
