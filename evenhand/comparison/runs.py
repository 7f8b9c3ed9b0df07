"""Strategies times levels times seeds. Each run is played once."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from evenhand.comparison.field import Field
from evenhand.names.metrics import MetricLike, scores_with
from evenhand.parallel import Lost, Workers
from evenhand.parallel.seeds import Meeting, UsersCode, files_among, play_seeds
from evenhand.playing.stars import stopped_early
from evenhand.provider import Provider, ending_of
from evenhand.tables import MAX_ROWS, Row, with_added
from evenhand.usercode.notes import warn
from game.scores import SCORES, Score, standard_scores
from levels.level import Level
from levels.userfiles.errors import InputError
from levels.userfiles.wording import in_words
from levels.userfiles.writing import stem_of, write_new
from recorder.log import Log, as_json

LEVELS_SHOWN = 4
"""How many levels a report draws one by one."""
_SEEDS_AT_ONCE = 500


class Failure(NamedTuple):
    level: str
    provider: str
    seed: int
    message: str


class _Outcome(NamedTuple):
    scores: dict[str, float | None] | str
    """The scores, or the reason why there are none."""
    ending: Row | None = None
    stopped_early: bool = False
    log: Log | None = None
    proves: str | None = None


@dataclass
class _Player:
    """It plays in a worker, and sends back only the logs that are wanted."""

    level: Level
    provider: Provider
    metrics: list[Score]
    all_logs: bool
    next_log: bool
    first: bool = True

    def __call__(self, seed: int) -> _Outcome:
        log = None
        try:
            log = self.provider.log(self.level, seed)
            scores = scores_with(log, self.metrics)
        except InputError as error:  # if a metric failed, the run is still worth keeping
            return _Outcome(str(error), log=log if self.all_logs else None)
        for caveat in self.provider.caveats(self.level) if self.first else ():
            warn(caveat)
        self.first = False
        early = len(log.deliveries) < len(self.level.resources) and stopped_early(log, grace=0)
        wanted, self.next_log = self.all_logs or self.next_log, False
        return _Outcome(scores, ending_of(log), early, log if wanted else None, self.provider.proves(self.level))


@dataclass
class Comparison:
    """What is compared and, after `play`, what came of it."""

    levels: dict[Level, str]
    """Each with what to type for it."""
    strategies: Field
    chosen: list[Score]
    seeds: range
    workers: Workers
    users: UsersCode
    status: Callable[[str], object]
    """Tells the user which long step is under way."""
    rows: list[Row] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    stopped_early: defaultdict[str, list[tuple[str, int]]] = field(default_factory=lambda: defaultdict(list))
    """By provider: the level and seed of each run in which another delivery would have fitted."""
    fewest: dict[str, int] = field(default_factory=dict)
    """By level: the fewest deliveries of a run that did not stop early."""
    proved: dict[tuple[str, str], float] = field(default_factory=dict)
    """By level and built-in score: the optimum that a strategy `best:KEY` has proved."""
    notes: list[str] = field(default_factory=list)
    """The warnings that came up during the runs."""
    first_logs: dict[tuple[str, str], Log] = field(default_factory=dict)
    """By level and provider, on the levels that a report shows: the run behind the first row."""

    @property
    def metrics(self) -> list[Score]:
        """The chosen metrics come first. By default `min` does, since giving less cannot win it."""
        return list(dict.fromkeys([*self.chosen, SCORES["min"], SCORES["mean"], *standard_scores().values()]))

    def play(
        self,
        metrics: Sequence[MetricLike],
        logs: Path | None,
        progress: Callable[[int, int], object],
    ) -> None:
        """`metrics` is what the user gave for the chosen ones. `logs` is a folder for every run's log."""
        total = len(self.levels) * len(self.strategies.providers) * len(self.seeds)
        if total > MAX_ROWS or not (total or self.strategies.unloaded):
            raise InputError(
                f"levels times strategies times repeats is {total:,} runs; the limit is 1 to {MAX_ROWS:,}."
            )
        shown = {level.name for level in list(self.levels)[:LEVELS_SHOWN]}
        players = [
            _Player(level, provider, self.chosen, logs is not None, level.name in shown)
            for level in self.levels
            for provider in self.strategies.providers
        ]
        meetings = [
            Meeting(
                f"{player.provider.name} on {player.level.name}",
                player,
                files_among([given]),
                [one for one in (given, *metrics) if callable(one)],
            )
            for player, given in zip(players, itertools.cycle(self.strategies.given))
        ]
        found: list[dict[int, Row | Failure]] = [{} for _ in players]
        done = 0
        played = play_seeds(
            meetings,
            self.seeds,
            self.workers,
            self.users,
            at_once=_SEEDS_AT_ONCE,
            on_status=self.status,
            on_warning=self.notes.append,
            singly=bool(logs),
        )
        with closing(played):
            for number, results in played:
                pair = players[number].level.name, players[number].provider.name
                for seed, result in results.items():
                    outcome = _Outcome(result.why) if isinstance(result, Lost) else result
                    found[number][seed] = self._take(pair, seed, outcome, logs, pair[0] in shown)
                done += len(results)
                progress(done, total)
        self.notes.sort()  # the workers finish in any order
        in_order = [by_seed[seed] for by_seed in found for seed in self.seeds]
        self.rows = [one for one in in_order if not isinstance(one, Failure)]
        self.failures = [one for one in in_order if isinstance(one, Failure)]

    def _take(
        self, pair: tuple[str, str], seed: int, outcome: _Outcome, logs: Path | None, shown: bool
    ) -> Row | Failure:
        (level, provider), (scores, ending, early, log, proves) = pair, outcome
        saved: Row = {}
        if log and logs:
            stem = f"{stem_of([level])}-{stem_of(provider.split('/')[-2:])[:70]}-seed{seed}"
            saved["log"] = str(write_new(logs, stem, ".json", as_json(log).encode()))
        if isinstance(scores, str):
            return Failure(level, provider, seed, scores)
        if proves and (optimum := scores.get(proves)) is not None:
            self.proved[level, proves] = optimum
        if early:
            self.stopped_early[provider].append((level, seed))
        elif ending and isinstance(delivered := ending["delivered"], int):
            self.fewest[level] = min(delivered, self.fewest.get(level, delivered))
        if log and shown and (pair not in self.first_logs or seed < (self.first_logs[pair].seed or 0)):
            self.first_logs[pair] = log
        return with_added({"level": level, "provider": provider, "seed": seed, **scores, **saved}, ending or {})

    def errors(self) -> list[InputError]:
        """One for each strategy and level that failed, however many seeds did. Levels that failed alike share one."""
        by_pair: defaultdict[tuple[str, str], list[Failure]] = defaultdict(list)
        for failure in self.failures:
            by_pair[failure.level, failure.provider].append(failure)
        alike: defaultdict[tuple[str, str, str], list[Failure]] = defaultdict(list)
        for first, *others in by_pair.values():
            seeds = f"seed {first.seed} and {len(others):,} more" if others else f"seed {first.seed}"
            at_any_moment = re.sub(rf"at [\d.]+ s of {re.escape(first.level)}", "", first.message)
            alike[first.provider, seeds, at_any_moment].append(first)
        lines = [f"{name} does not load: {why}" for name, why in self.strategies.unloaded.items()]
        for (name, seeds, _), failures in alike.items():
            levels = in_words([failure.level for failure in failures], 4)
            lines.append(f"{name} on {levels} ({seeds}): {failures[0].message}")
        return list(map(InputError, lines))
