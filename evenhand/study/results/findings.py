"""What the export and the report of a study both start from: its votes and runs, and their scores."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evenhand.choices.contrasts import MOST_CONDITIONS
from evenhand.choices.entries import Entry, entry_of, grouped
from evenhand.choices.players import one_each, told_apart
from evenhand.names.metrics import MetricLike, find_metrics
from evenhand.negotiation.nearness import NEAR
from evenhand.preferences.agreement import Agreement, Verdicts, agreement, verdicts_of
from evenhand.preferences.features import RIVALS, features_of, rivals_of
from evenhand.preferences.votes import TOTAL, Ints, Vote, Votes
from evenhand.reports.page import meaning_of
from evenhand.study import records
from evenhand.study.folder import Study, Video, read_study
from evenhand.study.records import Participant, PlayedRun
from game.scores import Score, standard_scores
from levels.level import Level
from levels.userfiles.errors import InputError
from levels.userfiles.paths import PathLike
from levels.userfiles.wording import counted

ByVideo = dict[str, dict[str, float | None]]
"""For each metric or feature, each video's value."""

_TAKEN = ("id", "level", "provider", "plan", "simulated", *RIVALS)
OF_A_RUN = ("participant", "condition", "trial", "level", "log", "time", "ended", "plan", "reason")
"""The columns of runs.csv whose names no metric may have."""


@dataclass(frozen=True)
class Findings:
    study: Study
    records: Sequence[records.Vote]
    simulation: Mapping[str, object] | None
    """How the votes were simulated. None where they are real."""
    participants: Sequence[Participant]
    """The real ones."""
    metrics: Sequence[Score]
    scores: ByVideo
    features: ByVideo
    runs: Sequence[PlayedRun]
    """Empty if the votes are simulated."""

    @property
    def votes(self) -> Votes:
        videos = self.study.videos
        votes = (
            Vote(
                v.left, v.right, v.choice, v.participant, level_of(videos[v.left]), videos[v.left].scenario, v.condition
            )
            for v in self.records
        )
        return Votes.of(votes, simulated=self.simulation is not None)

    def without_simulation(self) -> Self:
        """For a study in which there is nobody real."""
        return replace(self, records=[], simulation=None)

    @cached_property
    def run_scores(self) -> list[dict[str, float | None]]:
        """For each of the runs."""
        return [
            {m.name: m.of(run.log) if m.applies_to(run.log.level) else None for m in self.metrics} | rivals_of(run.log)
            for run in self.runs
        ]

    @cached_property
    def entries(self) -> list[Entry]:
        """For each of the runs. One that delivered nothing has no scores here, and so enters no mean."""
        told = grouped(self.runs, lambda run: run.log.level)
        levels = {level: self._as_told(level, runs) for level, runs in told.items()}
        entries = []
        for run, scores in zip(self.runs, self.run_scores, strict=True):
            log = replace(run.log, level=levels[run.log.level])
            entries.append(entry_of(log, scores if log.deliveries else {}, condition=run.condition))
        return told_apart(entries)

    @cached_property
    def firsts(self) -> list[int]:
        """Where each person's first run of each level stands among the runs. The report counts only those."""
        kept = set(map(id, one_each(self.entries, "first")))
        return [place for place, entry in enumerate(self.entries) if id(entry) in kept]

    def _as_told(self, level: Level, runs: Sequence[PlayedRun]) -> Level:
        """Nobody saw its description. The report shows the story in its place, if all read the same one."""
        story, *others = {self.study.condition(run.condition).stories.get(level.name, "") for run in runs}
        return replace(level, description="" if others else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", story))

    @property
    def asked(self) -> list[Score]:
        """The metrics that the user named, other than those that every study has."""
        return [metric for metric in self.metrics if metric not in _always().values()]

    def warnings(self) -> list[str]:
        levels = dict.fromkeys(
            [*(video.log.level for video in self.study.videos.values()), *(run.log.level for run in self.runs)]
        )
        warnings = [obstacle for metric in self.asked for level in levels if (obstacle := metric.obstacle_in(level))]
        warnings += self.study.untold()
        if not self.study.pairs:
            if not self.runs:
                warnings.append("The study has no runs yet. Those of excluded people do not count.")
        elif not self.records and self.participants and self.simulation is None:
            warnings.append(
                f"{counted(len(self.participants), 'participant')} consented, but no vote counts so far. Those of "
                "excluded people and those on dropped videos do not. For a rehearsal's votes, use --simulated."
            )
        elif not self.records:
            warnings.append("The study has no votes yet. To rehearse: evenhand study simulate.")
        if (about := self.simulation) is not None:
            warnings.append(
                f"These votes are simulated from {about['metric']} with noise {about['noise']}. No person cast them, "
                "and they say nothing about what people find fair."
            )
        for video, count in records.replaced_videos(self.records).items():
            warnings.append(
                f"The video {video} or its log was replaced after {counted(count, 'vote')} on it. The analysis "
                "goes by its present scores. If it now shows something else, put the original back."
            )
        return warnings


class Scoreboard:
    """The report's figures for all levels together, for a page that is shown again and again. Nothing is learned."""

    def __init__(self, study: Study) -> None:
        self._study, self._metrics = study, list(_always().values())
        self.meanings = {_heading(metric): meaning_of(metric) for metric in self._metrics} | RIVALS

    def totals(self, votes: Sequence[records.Vote]) -> list[Agreement]:
        """The best metric first."""
        cast = Votes.of(Vote(vote.left, vote.right, vote.choice, vote.participant) for vote in votes)
        found = agreement(cast, verdicts_in(cast, self._scores, self._metrics)) if votes else []
        return sorted((each for each in found if each.c is not None), key=lambda each: -(each.c or 0))

    @cached_property
    def _scores(self) -> ByVideo:
        return scores_in(self._study, self._metrics)


def read_findings(
    folder: PathLike, metrics: MetricLike | Iterable[MetricLike], *, simulated: bool, neutral: bool = False
) -> Findings:
    """The real votes, unless `simulated` asks for the simulated ones or nobody real has consented. Never both."""
    study = read_study(folder)
    real, people = records.read_votes(study), records.read_participants(study)
    simulation = records.read_simulation(study) if simulated or not people else None
    if simulated and not simulation:
        raise InputError(f"{folder}: this study has no simulated votes. `study simulate` makes some.")
    chosen = metrics_for(study, find_metrics(metrics, seeded=True))
    features = _by_video(study, features_of((video.log for video in study.videos.values()), neutral=neutral))
    votes, about, runs = (
        (simulation.votes, simulation.about, []) if simulation else (real, None, records.read_runs(study))
    )
    return Findings(study, votes, about, people, chosen, scores_in(study, chosen), features, runs)


def has_conditions(study: Study) -> bool:
    return any(study.conditions)


def has_play(study: Study) -> bool:
    return any(condition.played for condition in study.conditions.values())


def places_to_compare(conditions: Sequence[str]) -> dict[str, Ints]:
    """Where each condition stands, for `contrasts`. It is empty if there are too many. The name "" is no condition."""
    names, each = sorted(set(conditions) - {""}), np.array(conditions)
    return {name: np.flatnonzero(each == name) for name in names} if len(names) <= MOST_CONDITIONS else {}


def metrics_for(study: Study, further: Sequence[Score]) -> list[Score]:
    """A study's metrics: the built-in ones, and the user's."""
    metrics, taken = _always(), set(_TAKEN)
    if has_conditions(study):
        taken.add("condition")
    if has_play(study):
        taken.update(OF_A_RUN)
    for metric in further:
        if metric.name.casefold() in taken or metrics.setdefault(metric.name.casefold(), metric) != metric:
            raise InputError(f"a study's metric cannot be named {metric.name!r}: a column has that name. Rename it.")
    return list(metrics.values())


def verdicts_in(votes: Votes, scores: ByVideo, metrics: Sequence[Score], within: float = 0) -> Verdicts:
    """If lower is better for a metric, it is reversed and named like "less waste"."""
    verdicts = dict(verdicts_of(votes, scores, within))
    for metric in metrics:
        if metric.lower_is_better and metric.name in verdicts:
            verdicts[_heading(metric)] = -verdicts.pop(metric.name)
    return verdicts


def scores_in(study: Study, metrics: Sequence[Score]) -> ByVideo:
    """With the rivals, and without a metric that applies to no video."""
    rows = [{m.name: m.of(video.log) for m in metrics} | rivals_of(video.log) for video in study.videos.values()]
    return _by_video(study, rows)


def level_of(video: Video) -> str:
    return f"{video.level} (level)" if video.level.casefold() == TOTAL else video.level


def _always() -> dict[str, Score]:
    return standard_scores() | NEAR


def _heading(metric: Score) -> str:
    return f"less {metric.name}" if metric.lower_is_better else metric.name


def _by_video(study: Study, rows: Sequence[Mapping[str, float | None]]) -> ByVideo:
    names = [name for first in rows[:1] for name in first if any(row[name] is not None for row in rows)]
    return {name: {video: row[name] for video, row in zip(study.videos, rows, strict=True)} for name in names}
