"""Users' names, short enough for a plot or a table."""

import re
from collections import Counter
from collections.abc import Sequence


def shortened(name: str, most: int = 28) -> str:
    if len(name) <= most:
        return name
    tail = 0 if name.endswith("…") else most * 3 // 8
    return f"{name[: most - tail - 1]}…{name[len(name) - tail :]}"


def wrapped(name: str, width: int = 22) -> str:
    """On lines of at most `width` letters. It breaks after a space, a colon or a slash where it can."""
    lines: list[str] = []
    for given in name.split("\n"):
        lines.append("")
        for piece in re.findall(rf"[^/\\_:, -]{{0,{width - 1}}}.", given):
            if len(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.strip() for line in lines)


def wrapped_labels(names: Sequence[str], width: int, lines: int = 3) -> list[str]:
    """For a plot. Only a name that would fill more than so many lines is shortened."""
    parts = max((name.count("\n") + 1 for name in names), default=1)
    return [wrapped(label, width) for label in labels_of(names, width * lines * parts)]


def labels_of(names: Sequence[str], most: int = 28) -> list[str]:
    """No two are the same. Long names first lose what most of them share, such as a folder or a file's name."""
    parts = {name: re.split(r"(?<=[/\\_:])", name) for name in names if len(name) > most}
    shared = Counter(part for some in parts.values() for part in set(some))
    kept = {name: name for name in parts}
    for least in sorted({count for count in shared.values() if count > 1}, reverse=True):
        trimmed = {
            name: re.sub("_?…+", "…", "".join("…" if shared[part] >= least else part for part in some))
            for name, some in parts.items()
        }
        if len(set(trimmed.values()) - {"…"}) < len(trimmed) or all(len(label) <= most for label in kept.values()):
            break
        kept = trimmed
    labels = [shortened(kept.get(name, name), most) for name in names]
    counts = Counter(labels)
    return [
        label if counts[label] == 1 else f"{shortened(label, most - 4)} #{place}"
        for place, label in enumerate(labels, 1)
    ]
