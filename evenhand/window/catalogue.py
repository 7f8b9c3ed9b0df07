"""The levels that the game offers, and their pictures."""

import secrets
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from evenhand.parallel import Background
from evenhand.provider import log_of_plan
from evenhand.scripting.listing import generate_levels
from game.view.cameras import Size
from game.view.sketch import LIGHT, Sketch
from levels import files
from levels.level import Level, title_of
from levels.userfiles.errors import InputError
from recorder.film import Film
from recorder.frame import Frame
from recorder.options import Options

RANDOM, OWN = "Random", "Your own"
ABOUT = {shelf.title: shelf.about for shelf in files.SHELVES} | {
    RANDOM: "New levels, made by chance.",
    OWN: "The level files (.toml) in the folder that the game was started in, and in its levels folder.",
}
SECTIONS = tuple(ABOUT)
_RANDOM_SIZES = {"Small": (3, 2, 3), "Medium": (5, 2, 4), "Large": (8, 3, 5)}  # receivers, groups, resources
_PICTURES_KEPT = 16


class Entry(NamedTuple):
    label: str
    level: Level | None
    fault: str = ""
    """Why there is no level."""


class Catalogue:
    def __init__(self) -> None:
        shelves = {shelf.title: shelf.names for shelf in files.SHELVES} | {OWN: ()}
        self.sections = {
            section: [Entry(title_of(level), level) for level in map(files.built_in_level, names)]
            for section, names in shelves.items()
        }
        self.roll()
        self._painter: Background | None = None
        self._pictures: dict[tuple[Level, Size], Future[Image.Image]] = {}

    def roll(self) -> None:
        seed = secrets.randbelow(100_000)
        self.sections[RANDOM] = [
            Entry(name, generate_levels(count=1, receivers=receivers, groups=groups, resources=balls, seed=seed)[0])
            for name, (receivers, groups, balls) in _RANDOM_SIZES.items()
        ]

    def look_for_own(self) -> None:
        """Look in the working folder and its levels/. A .toml file that has no `receivers` is not meant as a level."""
        self.sections[OWN] = []
        for path in sorted(Path().glob("*.toml")) + sorted(Path("levels").glob("*.toml")):
            try:
                self.sections[OWN].append(Entry(path.as_posix(), files.read_level(path)))
            except InputError as error:
                if _mentions_receivers(path):
                    self.sections[OWN].append(Entry(path.as_posix(), None, str(error)))

    def place_of(self, level: Level | None) -> tuple[str, int] | None:
        places = (
            (name, index)
            for name in SECTIONS
            for index, entry in enumerate(self.sections[name])
            if entry.level == level
        )
        return next(places, None) if level else None

    def has_next(self, level: Level) -> bool:
        place = self.place_of(level)
        return bool(place and (place[0] == RANDOM or self._later(*place)))

    def after(self, level: Level) -> Level | None:
        """The next to play: each shelf follows the one before, and random levels never run out."""
        if not (place := self.place_of(level)):
            return None
        section, index = place
        if section == RANDOM:
            self.roll()
            return self.sections[RANDOM][index].level
        return next(iter(self._later(section, index)), None)

    def picture(self, level: Level, size: Size) -> Image.Image | None:
        """None until it is painted. Only one is painted at a time, so that a new request never waits behind many."""
        if (level, size) not in self._pictures and all(future.done() for future in self._pictures.values()):
            self._painter = self._painter or Background()
            self._pictures = dict([*self._pictures.items()][-_PICTURES_KEPT:])
            self._pictures[level, size] = self._painter.start(partial(_paint, level, size))
        future = self._pictures.get((level, size))
        return future.result() if future and future.done() and not future.exception() else None

    def _later(self, section: str, index: int) -> list[Level]:
        entries = [entry for name in SECTIONS[SECTIONS.index(section) :] for entry in self.sections[name]]
        return [entry.level for entry in entries[index + 1 :] if entry.level]

    def close(self) -> None:
        if self._painter:
            self._painter.close()


def _mentions_receivers(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return any(line.lstrip(b"[ \t").lower().startswith(b"receivers") for line in file.readlines(1_000_000))
    except OSError:
        return False


def _paint(level: Level, size: Size) -> Image.Image:
    frame, options = Frame(size), Options(plain=True, renderer="software")
    with Film(log_of_plan(level, [], ""), "", options, size) as film:
        film.draw_moment(frame, 0)
    picture = frame.image.convert("RGBA")
    picture.putalpha(Sketch(*size, 1, LIGHT, size[1] / 20).image().getchannel("A"))
    return picture
