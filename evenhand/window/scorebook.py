"""Each player's attempts and stars, in the user's configuration folder."""

from typing import Annotated, Literal

import tomli_w
from pydantic import Field

from evenhand.playing.sameness import star_keys_of
from evenhand.window.settings import config_folder
from levels.level import Level
from levels.userfiles.checking import Schema, check
from levels.userfiles.reading import folded, reading
from levels.userfiles.versions import toml_keys
from levels.userfiles.writing import writing


class Record(Schema):
    player: str
    level: str
    attempts: Annotated[int, Field(strict=True, ge=0)] = 0
    stars: Annotated[int, Field(strict=True, ge=0, le=3)] = 0


class _Keys(Schema):
    version: Literal[1] = 1
    records: list[Record] = Field(default_factory=list)


class Scorebook:
    def __init__(self) -> None:
        self._path = config_folder() / "progress.toml"
        self._records = self._read()

    def of(self, player: str, level: Level) -> Record:
        player, keys = folded(player), star_keys_of(level)
        stored = (self._records[player, key] for key in keys if (player, key) in self._records)
        return next(stored, Record(player=player, level=keys[0]))

    def has_stars(self, player: str) -> bool:
        return any(record.stars for (who, _), record in self._records.items() if who == folded(player))

    def note(self, player: str, level: Level, *, attempts: int = 0, stars: int = 0) -> None:
        """Neither the attempts nor the stars ever fall."""
        self._records |= self._read()  # another window may have written since
        record = self.of(player, level)
        self._records.pop(
            (record.player, record.level), None
        )  # under an old key, stars would outlast a change of speed
        record.level = star_keys_of(level)[0]
        record.attempts, record.stars = max(record.attempts, attempts), max(record.stars, stars)
        self._records[record.player, record.level] = record
        with writing(self._path) as draft:
            draft.write_bytes(tomli_w.dumps(_Keys(records=list(self._records.values())).model_dump()).encode())

    def _read(self) -> dict[tuple[str, str], Record]:
        if not self._path.is_file():
            return {}
        with reading(self._path, kind="record of stars", megabytes=100) as text:
            return {
                (record.player, record.level): record
                for record in check(_Keys, toml_keys(text, "record of stars")).records
            }
