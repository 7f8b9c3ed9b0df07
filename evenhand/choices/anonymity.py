"""Taking players' names out of what is shown."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from evenhand.choices.entries import Entry
from game.allocation import Allocation
from levels.files import BUILT_IN
from levels.level import Level
from recorder.log import HUMAN

_SHORTEST_PART = 3  # letters; shorter parts of a name, such as "de" or "A", are also common words


def name_hider(names: Iterable[str]) -> Callable[[str], str]:
    """For people's own words. It hides each name in any case, and its parts where they are written with a capital."""
    whole = set(names)
    parts = {part.title() for name in whole for part in re.findall(rf"[^\W\d_]{{{_SHORTEST_PART},}}", name)}
    choices = [f"(?i:{re.escape(name)})" for name in sorted(whole, key=len, reverse=True)] + sorted(parts)
    if not choices:
        return str
    # Only Latin letters and digits mark the inside of a word, since some scripts put no space between words.
    pattern = re.compile(f"(?<![A-Za-z0-9])(?:{'|'.join(choices)})(?![A-Za-z0-9])")
    return lambda text: pattern.sub("[name]", text)


def without_names(entries: list[Entry]) -> list[Entry]:
    """Shuffled by what was played, since the order of the files is usually that of the names."""
    shuffled = sorted(entries, key=lambda entry: entry.run)
    players = _numbered("player", (entry.person for entry in shuffled if entry.person))
    # A student's file is often named after them, and a restaged run names its player.
    files = _numbered("strategy", (e.provider for e in shuffled if re.search(r"(?i)\.(py|csv|json)\b", e.provider)))
    restaged = (re.fullmatch(r"restaged: (.*?)(, attempt \d+)?", entry.provider) for entry in entries)
    hide = name_hider([*(e.player for e in entries if e.player), *(found[1] for found in restaged if found)])
    levels = {level: _level(level, hide) for level in {entry.level for entry in entries}}

    def provider(name: str) -> str:
        if name.startswith("restaged: "):
            return "restaged"
        return name if name == HUMAN else files.get(name) or hide(name)

    return [
        replace(
            entry,
            path=f"log {number}",
            allocation=Allocation(levels[entry.level], entry.allocation.owners),
            provider=provider(entry.provider),
            player=players.get(entry.person or ""),
            person=players.get(entry.person or ""),
            experiment=entry.experiment and hide(entry.experiment),
            answer=entry.answer and hide(entry.answer),
        )
        for number, entry in enumerate(shuffled, 1)
    ]


def _numbered(word: str, names: Iterable[str]) -> dict[str, str]:
    return {name: f"{word} {number}" for number, name in enumerate(dict.fromkeys(names), 1)}


def _level(level: Level, hide: Callable[[str], str]) -> Level:
    """A student may have named their own level after themselves."""
    words = {"name": hide(level.name)[:255], "description": hide(level.description)}
    if level.name in BUILT_IN or words == {"name": level.name, "description": level.description}:
        return level
    return Level(**vars(level) | words)
