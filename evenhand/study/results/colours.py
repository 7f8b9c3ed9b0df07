"""The part of a study's report that compares the votes on the same pairs of runs in two colourings."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from evenhand.reports.cells import figure, p_value, span
from evenhand.reports.estimates import SIGNIFICANT
from evenhand.reports.page import Section, Table
from evenhand.study.folder import Study, Video
from evenhand.study.results.findings import Findings
from evenhand.tables import Row
from game.metrics import TIE

_METHOD = (
    "These pairs of runs got clear votes in both colourings. One run of each pair leaves the named group better off "
    "against the rest. The table gives the share of the votes that chose that run, with the group in its own colour "
    "and in the swapped one. If colour does not matter, the two are alike. p is from the Cochran-Mantel-Haenszel "
    "test, pair by pair, with a wider spread if one person's votes are alike. It tests whether people favour one "
    "colour, not every way in which colour could matter."
)


Side = tuple[Sequence[str], Sequence[str]]
"""In one colouring, who voted for the run that favours the group, and who for the other."""


def colours(findings: Findings) -> list[Section]:
    """There is no section unless a level is there in two colourings."""
    wins = defaultdict(list)
    for vote in findings.records:
        if vote.choice in ("left", "right"):
            wins[(vote.left, vote.right) if vote.choice == "left" else (vote.right, vote.left)].append(vote.participant)
    levels = list(_twins(findings.study))
    if not levels:
        return []
    rows, pairs, everything = [], list[Row](), []
    for group, twins in levels:
        level, counts = twins[0][0].level, []
        ranked = sorted(twins, key=lambda twin: -_lead(group, twin[0]))
        for better, worse in itertools.combinations(ranked, 2):
            own, swapped = ((wins[a.id, b.id], wins[b.id, a.id]) for a, b in zip(better, worse, strict=True))
            if any(own) and any(swapped) and _lead(group, better[0]) - _lead(group, worse[0]) >= TIE:
                counts.append((own, swapped))
                pairs.append(
                    {"level": level, "better for the group": better[0].id, "worse": worse[0].id}
                    | {
                        "own colour": "{} to {}".format(*map(len, own)),
                        "swapped": "{} to {}".format(*map(len, swapped)),
                    }
                )
        if counts:
            rows.append({"level": level, "group": group} | compared(counts)[0])
            everything += counts
    title = "Did colour matter?"
    if not everything:
        return [Section(title, notes=["No suitable pair of runs has clear votes in both colourings yet."])]
    total, p = compared(everything)
    verdict = (
        "The votes depend on the colours: the same runs were judged differently when the colours were swapped."
        if p < SIGNIFICANT
        else "Taken together, these votes do not show that colour mattered. The interval shows what they rule out."
    )
    if len(rows) > 1:
        rows.append({"level": "total", "group": ""} | total)
    tables = [Table("Votes for the run that favours the group", rows), Table("Pair by pair", pairs, folded=True)]
    return [Section(title, [verdict, _METHOD], tables=tables)]


def _twins(study: Study) -> Iterator[tuple[str, list[tuple[Video, Video]]]]:
    """For each level with a copy in other colours: a group, and each run's two videos."""
    for copies in study.levels.values():
        originals = study.levels[copies[0].scenario]
        own, other = originals[0].log.level.colours, copies[0].log.level.colours
        group = max(own, key=own.__getitem__)  # the reddest, so that all levels ask about one colour
        by_run = {_run(video): video for video in copies}
        twins = [(video, by_run[_run(video)]) for video in originals if _run(video) in by_run]
        if twins and own[group] != other[group]:
            yield group, twins


def _run(video: Video) -> str:
    return repr((video.log.provider, video.log.player, video.log.attempt, video.log.duration, video.log.deliveries))


def _lead(group: str, video: Video) -> float:
    """The group's mean final satisfaction, minus that of all receivers."""
    final, receivers = video.log.final, video.log.level.receivers
    return fmean(final[receiver.name] for receiver in receivers if receiver.group == group) - fmean(final.values())


def compared(pairs: Sequence[tuple[Side, Side]]) -> tuple[Row, float]:
    """Each pair has its voters in the own colours and in the swapped ones. The shares weigh pairs as the test does."""
    votes = np.array([[list(map(len, side)) for side in pair] for pair in pairs], dtype=float)
    sizes, total = votes.sum(2), votes.sum((1, 2))
    weights = sizes.prod(1) / total
    own, swapped = np.average(votes[..., 0] / sizes, 0, weights).tolist()
    variance = float((weights * votes.sum(1).prod(1) / (total * (total - 1))).sum())
    pulls: defaultdict[str, float] = defaultdict(float)  # each person's part of the test's sum
    for pair, counts in zip(pairs, votes, strict=True):
        swapped_share, against_share = counts[1].sum() / counts.sum(), counts[:, 1].sum() / counts.sum()
        for is_swapped, is_against in itertools.product((0, 1), repeat=2):
            for person in pair[is_swapped][is_against]:
                pulls[person] += (is_swapped - swapped_share) * (is_against - against_share)
    variance = max(variance, sum(pull**2 for pull in pulls.values()))
    difference, error = own - swapped, math.sqrt(variance) / weights.sum()
    p = math.erfc(max(abs(difference) * weights.sum() - 0.5, 0) / math.sqrt(2 * variance)) if variance else 1.0
    bounds = max(difference - 1.96 * error, -1), min(difference + 1.96 * error, 1)
    return {
        "pairs": len(votes),
        "votes": int(total.sum()),
        "own colour": figure(own, ".0%"),
        "swapped": figure(swapped, ".0%"),
        "difference": figure(difference, "+.0%"),
        "95% interval": span(*bounds, "+.0%") if variance else None,
        "p": p_value(p),
    }, p
