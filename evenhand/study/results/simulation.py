"""`study simulate`."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from evenhand.names.metrics import MetricLike, find_metric, find_metrics
from evenhand.preferences.agreement import ENOUGH_PEOPLE, ENOUGH_VOTES, sign_of
from evenhand.preferences.rehearsal import MOST_PEOPLE, POWER, ContrastForecast, Crowd, chances_of, forecast
from evenhand.preferences.voting import checked_within, real_number
from evenhand.reports.estimates import SIGNIFICANT
from evenhand.study.folder import Study, read_study
from evenhand.study.records import Choice, Simulation, Vote, save_simulation
from evenhand.study.results.findings import ByVideo, has_conditions, metrics_for, scores_in
from evenhand.tables import MAX_ROWS, Row
from game.metrics import Floats
from levels.userfiles.errors import InputError, brief, log_note, suggest, whole_number
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.wording import counted, in_words

_SIZES = (1, 2, 4, 8, 16, 32, 64)
_PAIRS_PER_PERSON = 2  # where study.toml leaves it open: the paper's participants judged 1.7 on average


@dataclass(frozen=True)
class _Arm:
    """A condition's simulated people."""

    condition: str
    metric: str
    pairs: Sequence[tuple[str, str]]
    z: Mapping[str, Floats]
    """Each metric's, for a vote for each pair's first."""
    chances: Floats
    votes_per_person: int

    def people(self, votes_per_pair: int) -> int:
        return math.ceil(votes_per_pair * len(self.pairs) / self.votes_per_person)

    def crowd(self, metric: str) -> Crowd:
        return Crowd(self.chances, self.z[metric], self.votes_per_person)


def simulate_study(
    folder: PathLike,
    metric: MetricLike | Mapping[str, MetricLike] | Iterable[MetricLike],
    *,
    noise: float = 1.0,
    unclear: float = 0.39,
    votes_per_pair: int | None = None,
    within: float = 0,
    seed: int = 0,
    on_summary: Callable[[str], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> list[Row]:
    """Give a study simulated votes from people who judge by `metric`, and say how many votes and people it needs.

    Each condition can have its own metric: {"luck": "min", "merit": "mean"}, or a list like ["gc", "luck=min"].
    The votes replace earlier simulated ones, and stay apart from real ones. `noise` is how far a voter misjudges a
    pair, as a multiple of the typical difference within pairs. `unclear` is the share of "both" answers (the paper's).
    `votes_per_pair` is by default the study's. Scores that are `within` this much of each other tie.

    It returns a row for each condition and each of several study sizes, with the c(z) to expect. The `beats_` columns
    hold the chance that such a study shows the metric to be better than chance, or than another metric (p < 0.05).
    `contrast` is the chance that it shows a difference from each condition that has another metric.
    `participants_needed` is the size that makes this chance 80%. `on_summary` gets the assumptions and that size,
    and `on_warning` the assumptions.
    """
    noise, unclear = real_number(noise, "noise", 0, 1000), real_number(unclear, "unclear", 0, 0.95)
    seed, within, study = whole_number(seed, "seed", 0), checked_within(within), read_study(folder)
    pairs = {name: found for name in study.conditions if (found := study.pairs_in(name))}
    if not pairs:
        raise InputError(f"{folder}: this study has no pairs of videos, and only votes can be simulated.")
    count = study.settings.votes_per_pair if votes_per_pair is None else votes_per_pair
    count = whole_number(count, "votes per pair", 1)
    if (total := count * sum(map(len, pairs.values()))) > MAX_ROWS:
        raise InputError(
            f"{folder}: {count:,} votes per pair make {total:,} votes, and {MAX_ROWS:,} at most can be simulated. "
            "Lower --votes-per-pair, or use fewer videos or conditions."
        )
    given = _by_condition(study, metric, list(pairs))
    metrics = metrics_for(study, find_metrics(given.values(), seeded=True))
    signs, scores = {each.name: each.sign for each in metrics}, scores_in(study, metrics)
    fairness: ByVideo = {
        name: {video: score and signs.get(name, 1) * score for video, score in by_id.items()}
        for name, by_id in scores.items()
    }
    arms = [_arm(study, name, find_metric(given[name]).name, fairness, noise, unclear, within) for name in pairs]
    planted = in_words([f"{arm.metric} in {arm.condition}" if arm.condition else arm.metric for arm in arms])
    about = {"metric": planted, "noise": noise, "unclear": unclear, "votes_per_pair": count, "seed": seed}
    save_simulation(study, Simulation(about, list(_votes(study, arms, fairness, count, seed))))
    summary = _assumptions(study, arms)
    for line in summary:
        (on_warning or log_note)(line)
    if arms[1:] and len({arm.metric for arm in arms}) == 1:
        summary.append(
            f"To see what a contrast needs, give a condition its own metric: --metric {arms[0].condition}=min."
        )
    tests = len(scores) * math.comb(len(arms), 2)
    rows = [row for arm in arms for row in _rows(arm, arms, count, tests, seed, summary.append)]
    if on_summary:
        for line in summary:
            on_summary(line)
    blank: Row = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def _by_condition(study: Study, given: object, names: Sequence[str]) -> dict[str, MetricLike]:
    own, others = dict(given) if isinstance(given, Mapping) else {}, []
    for one in [] if isinstance(given, Mapping) else listed(given):
        if isinstance(one, str) and "=" in one and has_conditions(study):
            name = next((name for name in study.conditions if one.startswith(f"{name}=")), one.partition("=")[0])
            own[name] = one[len(name) + 1 :]
        else:
            others.append(one)
    for name in (name for name in own if name not in names):
        mend = suggest(str(name), names) if has_conditions(study) else "Give one metric."
        raise InputError(f"{study.folder}: the study has no condition {brief(name)} with pairs to judge. {mend}")
    if others[1:] and has_conditions(study):
        raise InputError(f"say which condition each metric is for, like --metric {names[0]}={others[0]}.")
    for name in (name for name in names if name not in own and not others):
        raise InputError(f"the condition {name!r} has no metric. Add one, like --metric {name}=gc.")
    return {name: own[name] if name in own else others[-1] for name in names}


def _arm(
    study: Study, condition: str, metric: str, fairness: ByVideo, noise: float, unclear: float, within: float
) -> _Arm:
    pairs = study.pairs_in(condition)
    for video in dict.fromkeys(itertools.chain(*pairs)):
        if fairness.get(metric, {}).get(video) is None:
            level = study.videos[video].level
            raise InputError(f"{study.folder}: {metric} has no value on {level}. Choose another metric.")
    leads = {
        name: np.array([(by_id[one], by_id[other]) for one, other in pairs], dtype=float) @ [1, -1]
        for name, by_id in fairness.items()
    }
    own = leads[metric]
    if not sign_of(own, within).any():
        mend = "Choose another metric, or lower --within." if within else "Choose another metric."
        raise InputError(f"{study.folder}: {metric} is the same for all videos of a level. {mend}")
    chances = chances_of(own * abs(sign_of(own, within)) / abs(own).max(), noise, unclear)
    each = min(study.settings.pairs_per_person or _PAIRS_PER_PERSON, len(pairs))
    return _Arm(condition, metric, pairs, {name: sign_of(lead, within) for name, lead in leads.items()}, chances, each)


def _votes(study: Study, arms: Sequence[_Arm], fairness: ByVideo, count: int, seed: int) -> Iterator[Vote]:
    """People take their pairs in turn from one shuffled round, so that nobody gets a pair twice."""
    rng, before = np.random.default_rng(seed), 0
    for arm in arms:
        score = {video: value or 0.0 for video, value in fairness[arm.metric].items()}
        average = {level: fmean(score[video.id] for video in videos) for level, videos in study.levels.items()}
        order = np.tile(rng.permutation(len(arm.pairs)), count)
        answers, swaps = rng.multinomial(1, arm.chances[order]).argmax(1), rng.random(len(order)) < 0.5
        for number, (pair, answer, swapped) in enumerate(zip(order, answers, swaps, strict=True)):
            left, right = arm.pairs[pair][::-1] if swapped else arm.pairs[pair]
            level, person = study.videos[left].level, before + number // arm.votes_per_person + 1
            both: Choice = "both-fair" if (score[left] + score[right]) / 2 > average[level] else "both-unfair"
            choice: Choice = both if answer == 2 else "left" if answer == swapped else "right"
            yield Vote(f"simulated-{person}", level, left, right, choice, condition=arm.condition)
        before += arm.people(count)


def _assumptions(study: Study, arms: Sequence[_Arm]) -> list[str]:
    source = "as pairs_per_person says" if study.settings.pairs_per_person else "since pairs_per_person is not set"
    return [
        f"This assumes {counted(max(arm.votes_per_person for arm in arms), 'vote')} per person, {source}.",
        f"A rehearsal shows nothing if `study report` would call it too small: under {ENOUGH_VOTES} clear votes, or "
        f"under {ENOUGH_PEOPLE} participants.",
        "Simulated people all think alike, so expect to need more. --noise makes them less sure.",
    ]


def _rows(
    arm: _Arm, arms: Sequence[_Arm], kept: int, tests: int, seed: int, tell: Callable[[str], object]
) -> list[Row]:
    """`tests` is the number of contrasts in the report."""
    others = [other for other in arms if other.metric != arm.metric and not np.isnan(other.z[arm.metric]).all()]
    contrasts = [ContrastForecast([arm.crowd(arm.metric), other.crowd(arm.metric)], seed) for other in others]
    planned, strict = (_needed(contrasts, p, len(arms)) for p in (SIGNIFICANT, SIGNIFICANT / max(tests, 1)))
    if others:
        tell(_need_in_words(arm, others, planned, strict, len(arms)))
    rivals, rows = {name: z for name, z in arm.z.items() if name != arm.metric}, []
    for size in sorted({*_SIZES, kept}):
        found = forecast(arm.chances, size, arm.votes_per_person, arm.z[arm.metric], rivals, seed)
        powers = (each.power([arm.people(size), o.people(size)]) for each, o in zip(contrasts, others, strict=True))
        row: Row = {"votes_per_pair": size, "votes": size * len(arm.pairs), "participants": arm.people(size)}
        row |= {"c": found.c, "low": found.low, "high": found.high}
        row |= {f"beats_{name}": share for name, share in found.beats.items()}
        row |= {"kept": size == kept, "simulated": True, "condition": arm.condition, "metric": arm.metric}
        row |= {"votes_per_person": arm.votes_per_person, "enough": found.enough, "contrast": min(powers, default=None)}
        rows.append(row | {"participants_needed": planned, "participants_needed_holm": strict})
    return rows


def _needed(contrasts: Sequence[ContrastForecast], threshold: float, conditions: int) -> int | None:
    """The participants of all conditions together, for the hardest of the contrasts."""
    needs = [need for contrast in contrasts if (need := contrast.people_needed(threshold))]
    return max(needs) * conditions if needs and len(needs) == len(contrasts) else None


def _need_in_words(arm: _Arm, others: Sequence[_Arm], planned: int | None, strict: int | None, conditions: int) -> str:
    aim = f"The contrast of {arm.condition} with {in_words([other.condition for other in others])}, by {arm.metric},"
    if planned is None:
        return f"{aim} needs more than {MOST_PEOPLE:,} participants in each condition. Choose videos that differ more."
    return (
        f"{aim} needs about {planned:,} participants ({planned // conditions:,} in each condition) for an {POWER:.0%} "
        f"chance. With Holm's p, as in the report's headline, it needs {f'about {strict:,}' if strict else 'far more'}."
    )
