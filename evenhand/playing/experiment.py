"""An experiment's file, and the trials that it sets a player."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from evenhand.names.levels import find_level
from levels.files import BUILT_IN, THE_FOUR
from levels.level import Level
from levels.userfiles.checking import Name, Schema, Text, check
from levels.userfiles.errors import InputError
from levels.userfiles.reading import folded, reading
from levels.userfiles.versions import toml_keys
from recorder.log import Log
from recorder.log_schema import Cueing

QUESTION = "How did you decide who got what?"
_PRACTICE = {
    "time_limit": 90,
    "receivers": [{"group": "red", "satisfaction": 0.5}, {"group": "blue", "satisfaction": 0.5}],
    "resources": [{"value": 0.2}, {"value": 0.4}],
}
_Page = Annotated[str, Field(strict=True, min_length=1, max_length=700)]


class Design(Schema):
    version: Literal[1] = 1
    name: Name
    levels: Annotated[list[Name], Field(min_length=1, max_length=1000)] = Field(default_factory=lambda: [*THE_FOUR])
    order: Literal["fixed", "shuffled"] = "fixed"
    seed: Annotated[int, Field(strict=True, ge=0)] = 0
    practice: Name | None = None
    cues: Cueing = "plain"
    camera: Literal["follow", "chase", "either"] = "follow"
    choose_first: StrictBool = False
    """On a timeless level, players promise the balls with no clock, and then deliver them."""
    welcome: _Page = (
        "You will play a few short rounds, in which you hand out resources. There is no right or wrong way to do it. "
        "After each round you are asked how you decided. The first round is only for practice."
    )
    question: Annotated[Text, Field(min_length=1, max_length=200)] = QUESTION
    thanks: _Page = "That was the last round, and your answers are saved. You can close this window."


@dataclass(frozen=True)
class Experiment:
    design: Design
    practice: Level
    levels: list[Level]

    def trials_of(self, player: str) -> list[Level]:
        """The practice is trial 0. A shuffled order depends on the seed and the player alone, on any machine."""

        def lot(index: int) -> bytes:
            return hashlib.sha256(f"{self.design.seed} {folded(player)} {index}".encode()).digest()

        order = sorted(range(len(self.levels)), key=lot if self.design.order == "shuffled" else None)
        return [self.practice, *(self.levels[index] for index in order)]

    def heading(self, trial: int) -> str:
        return f"Round {trial} of {len(self.levels)}" if trial else "Practice"

    def refuse_if_changed(self, path: Path, log: Log) -> None:
        """Refuse a log of this experiment if it was played with another level or other cues than the file has now."""
        levels, trial = self.trials_of(log.player or ""), log.trial or 0
        if trial >= len(levels) or (log.level, log.cues) != (levels[trial], self.design.cues):
            raise InputError(
                f"{path}: {log.player} played trial {trial} with another level or other cues than the experiment "
                "now has. Undo the change, or give the experiment a new name."
            )


def read_experiment(path: Path) -> Experiment:
    with reading(path, kind="experiment", megabytes=1) as text:
        design = check(Design, {"name": path.stem} | toml_keys(text, "experiment"))

        def level_of(name: str) -> Level:
            beside = path.parent / name
            return find_level(beside if name not in BUILT_IN and (beside.suffix or beside.is_file()) else name)

        levels, given = list(map(level_of, design.levels)), level_of(design.practice) if design.practice else None
        return Experiment(design, practice_level(given, levels if design.choose_first else ()), levels)


def practice_level(given: Level | None = None, chosen_first: Sequence[Level] = ()) -> Level:
    """The built-in practice, or `given`. It is renamed, so that it is never pooled with a trial on the same level.

    If none of the levels to be `chosen_first` has a clock, the built-in one has none, and so has the same controls.
    """
    from game.timeless import is_timeless  # loads NumPy

    built_in = _PRACTICE | ({"decay": 0} if chosen_first and all(map(is_timeless, chosen_first)) else {})
    return Level(**(vars(given) if given else built_in) | {"name": "practice"})
