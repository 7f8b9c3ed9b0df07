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
_TYPED_AS = (
    str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "ß": "ss", "æ": "ae"}),
    str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "ß": "ss", "æ": "ae"}),
)
"""How people write these letters on a keyboard that lacks them."""
_WORD_EDGE = r"(?!(?<=[a-z])[a-z])(?!(?<=\d)\d)"  # only Latin letters, as some scripts put no space between words


def name_hider(names: Iterable[str]) -> Callable[..., str]:
    """For people's own words. It hides each name and each part of one, in any case and with or without accents.

    So it also hides a common word that is somebody's name. Give it a level after the text, and the names of that
    level's receivers and groups stay: the text is about them.
    """
    choices = sorted({form for name in names for form in _forms_of(name)}, key=len, reverse=True)
    pattern = re.compile(f"{_WORD_EDGE}(?:{'|'.join(map(re.escape, choices))})s?{_WORD_EDGE}")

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


def _forms_of(name: str) -> set[str]:
    """Zoë O'Neill is also "zoe", "neill" and "oneill". In Chinese and Korean, the given name follows one sign."""
    name = unicodedata.normalize("NFC", name)
    parts = re.findall(r"[^\W\d_]{2,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    joined = ["".join(filter(str.isalpha, word)) for word in (name, *name.split())]
    given = [part[1:] for part in parts if part >= "\u2e80"]
    words = {word.lower() for word in (*parts, *joined, *given) if word[1:]} | {name.lower()}
    return {_plain(word.translate(letters)) for word in words for letters in ({}, *_TYPED_AS)}


def _words_of(level: Level) -> set[str]:
    names = [*level.groups, *(receiver.name for receiver in level.receivers)]
    return {_plain(word) for name in names for word in (name, *name.split())}


def _plain(text: str) -> str:
    """In lower case and without accents. Each letter keeps its place."""
    letters = unicodedata.normalize("NFC", text)
    return "".join((unicodedata.normalize("NFD", c) if c < "\u2000" else c)[0].lower()[0] for c in letters)
