"""A study's folder: study.toml, for each video a file in videos/ and one in logs/, and its own levels/ to play."""

import functools
import hashlib
import itertools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evenhand.playing.sameness import scenario_of
from evenhand.study.conditions import Condition, conditions_of
from evenhand.study.settings import Settings, read_settings
from levels.level import Level
from levels.userfiles.errors import InputError
from levels.userfiles.paths import PathLike
from levels.userfiles.wording import in_words
from recorder.log import Log, read_log

SETTINGS = "study.toml"
DATABASE = "study.sqlite"
CONTACT_SHEET = "contact-sheet.png"
ORIGINS = "origins.json"
PICTURES = ("instructions", "check")
FURTHER_PICTURES = ("worth", "arrives")
"""Each explains the key of its name, in a study whose levels have it."""
CHECK_HATS = (0.55, 0.15, 0.6, 0.95, 0.5)
"""The satisfactions in the picture for the hat check, from left to right. Existing studies hold that picture."""


@dataclass(frozen=True)
class Video:
    id: str
    log: Log
    path: Path
    scenario: str
    """The level's name, or that of the level which it repeats in other colours. Use this to hold a level out."""

    @property
    def level(self) -> str:
        return self.log.level.name

    def fingerprint(self) -> str | None:
        """Of the file as it is now, and of the outcome that it is scored on. None if the file is missing."""
        try:
            status = self.path.stat()
            digest = _digest(self.path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        except OSError:
            return None
        return hashlib.sha256(digest + json.dumps(sorted(self.log.final.items())).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings
    videos: Mapping[str, Video]
    """By id, in the order of study.toml."""
    conditions: Mapping[str, Condition]
    """By name. A study without any has one, named ""."""
    unconditioned: Condition
    """The study's own settings: for the pages before consent, and for people who came before it had conditions."""

    @functools.cached_property
    def levels(self) -> dict[str, list[Video]]:
        levels: dict[str, list[Video]] = {}
        for video in self.videos.values():
            levels.setdefault(video.level, []).append(video)
        return levels

    @functools.cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Any two videos of one level, as ids, the lower first."""
        ids = (sorted(video.id for video in videos) for videos in self.levels.values())
        return [pair for level in ids for pair in itertools.combinations(level, 2)]

    def pairs_in(self, condition: str) -> list[tuple[str, str]]:
        levels = set(self.condition(condition).levels)
        return [pair for pair in self.pairs if self.videos[pair[0]].level in levels]

    def condition(self, name: str) -> Condition:
        return self.conditions.get(name, self.unconditioned)

    def untold(self) -> list[str]:
        """A warning if people answer a level's question without its story."""
        levels = dict.fromkeys(
            level.name
            for condition in self.conditions.values()
            for level in condition.played
            if level.principles and level.description and level.name not in condition.stories
        )
        if not levels:
            return []
        return [
            f"Participants play {in_words(list(levels))} without a story, since they never see a level's description. "
            f'Put what they should read in [stories] in {SETTINGS}. If you want no story, write "" there.'
        ]

    def picture(self, name: str) -> Path:
        return self.folder / "pictures" / f"{name}.jpg"


def read_study(folder: PathLike) -> Study:
    """The settings and the logs. The video files need not be there."""
    folder = study_folder(folder)
    if not os.path.isfile(folder / SETTINGS):  # noqa: PTH113 (is_file raises on a long name)
        raise InputError(f"{folder}: this is not a study's folder: it has no {SETTINGS}. `study create` makes one.")
    settings = read_settings(folder / SETTINGS)
    videos: dict[str, Video] = {}
    levels: dict[str, Level] = {}
    scenarios: dict[str, str] = {}
    for name in settings.videos.ids:
        log = read_log(log_path(folder, name))
        level = log.level
        if levels.setdefault(level.name, level) != level:
            raise InputError(
                f"{log_path(folder, name)}: its level differs from that of the other logs of {level.name!r}. "
                f"Put the original log back, or remove {name} from {SETTINGS}."
            )
        scenario = scenarios.setdefault(scenario_of(level), level.name)
        videos[name] = Video(name, log, folder / "videos" / f"{name}.mp4", scenario)
    try:
        own, conditions = conditions_of(settings, [video.log.level for video in videos.values()], folder)
    except InputError as error:
        raise InputError(f"{folder / SETTINGS}: {error}") from None
    return Study(folder, settings, videos, conditions, own)


def study_folder(given: PathLike) -> Path:
    folder = Path(given)
    if os.path.isfile(folder):  # noqa: PTH113 (is_file raises on a long name)
        own = f": {folder.parent}" if os.path.lexists(folder.parent / SETTINGS) else "."
        raise InputError(f"{folder}: this is a file. Name the study's folder{own}")
    return folder


def log_path(folder: Path, video: str) -> Path:
    return folder / "logs" / f"{video}.json"


@functools.lru_cache(maxsize=2048)
def _digest(path: Path, *unless_these_change: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
