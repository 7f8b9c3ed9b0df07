"""Taking players' names out of what is shown."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace

from evenhand.choices.entries import Entry
from game.allocation import Allocation
from levels.files import BUILT_IN
from levels.level import Level
from recorder.log import HUMAN

_HIDDEN = "[name]"


def name_hider(names: Iterable[str]) -> Callable[..., str]:
    """For people's own words. It hides each name and each part of one, in any case and with or without accents.

    So it also hides a common word that is somebody's name. Give it a level after the text, and the names of that
    level's receivers and groups stay: the text is about them.
    """
    whole = set(names)
    parts = {part for name in whole for part in re.findall(r"[^\W\d_]{2,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))}
    choices = sorted({_plain(word) for word in whole | parts}, key=len, reverse=True)
    # Only Latin letters and digits mark the inside of a word, since some scripts put no space between words.
    pattern = re.compile(f"(?<![a-z0-9])(?:{'|'.join(map(re.escape, choices))})s?(?![a-z0-9])")

    def hide(text: str, level: Level | None = None) -> str:
        if not choices:
            return text
        text = unicodedata.normalize("NFC", text)
        for found in reversed(list(pattern.finditer(_plain(text)))):
            if not level or _words_of(level).isdisjoint([found[0], found[0].removesuffix("s")]):
                text = text[: found.start()] + _HIDDEN + text[found.end() :]
        return text

    return hide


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
            answer=entry.answer and hide(entry.answer, entry.level),
        )
        for number, entry in enumerate(shuffled, 1)
    ]


def _numbered(word: str, names: Iterable[str]) -> dict[str, str]:
    return {name: f"{word} {number}" for number, name in enumerate(dict.fromkeys(names), 1)}


def _level(level: Level, hide: Callable[..., str]) -> Level:
    """A student may have named their own level after themselves."""
    words = {key: hide(getattr(level, key), level) for key in ("name", "title", "description", "afterword")}
    if level.name in BUILT_IN or all(text == getattr(level, key) for key, text in words.items()):
        return level
    return Level(**vars(level) | words | {"name": words["name"][:255]})


def _words_of(level: Level) -> set[str]:
    names = [*level.groups, *(receiver.name for receiver in level.receivers)]
    return {_plain(word) for name in names for word in (name, *name.split())}


def _plain(text: str) -> str:
    """In lower case and without accents. Each letter keeps its place."""
    letters = unicodedata.normalize("NFC", text)
    return "".join((unicodedata.normalize("NFD", c) if c < "\u2000" else c)[0].lower()[0] for c in letters)
