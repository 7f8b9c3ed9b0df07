"""The levels of a class, and what their plans can reach."""

import sys
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial

from evenhand.parallel import Background
from evenhand.playing.experiment import Experiment
from evenhand.playing.judging import Possibilities, possibilities_of
from evenhand.playing.sameness import is_key_of, key_of, story_key_of
from levels.level import Level


class Syllabus:
    def __init__(self, levels: Iterable[Level], experiment: Experiment | None = None) -> None:
        self.experiment, self.experiment_name = experiment, experiment.design.name if experiment else None
        self.key_of = story_key_of if experiment else key_of
        self.levels = {self.key_of(level): level for level in levels}
        """By key. An experiment's practice is not among them."""
        self.playable = self.levels | ({self.key_of(experiment.practice): experiment.practice} if experiment else {})
        self.known: dict[str, Possibilities] = {}
        """A level is here once its search is done."""
        self.failed: set[str] = set()
        self._searcher: Background | None = None

    def key_for(self, stored: str) -> str:
        """Today's key for one that an earlier release stored, or put in a page. Any other text is returned as it is."""
        if stored in self.playable:
            return stored
        return next((key for key, level in self.levels.items() if is_key_of(stored, level)), stored)

    def search(self) -> None:
        """In another process, so that no move waits for it."""
        self._searcher = Background()
        for key, level in self.levels.items():
            self._searcher.start(partial(possibilities_of, level)).add_done_callback(partial(self._found, key))

    def close(self) -> None:
        searcher, self._searcher = self._searcher, None
        if searcher:
            searcher.close()

    def _found(self, key: str, search: Future[Possibilities]) -> None:
        if not self._searcher:
            return
        if error := search.exception():
            self.failed.add(key)
            print(f"Warning: {self.levels[key].name} gets no stars, as its search failed: {error}", file=sys.stderr)
        else:
            self.known[key] = search.result()
