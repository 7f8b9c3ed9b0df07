"""`choices`: how often simulated people get their true type, the contrast's false alarms, and a large table."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from measure import Result, command

import evenhand
from evenhand.choices.contrasts import between_conditions, differences
from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import entry_of
from evenhand.choices.gathering import find_principles
from evenhand.tables import write_csv
from game.allocation import Allocation
from game.principles import principles_of

_LEVELS = (
    *("herreiner-puppe-2", "herreiner-puppe-5", "herreiner-puppe-6"),
    *("grapefruit-and-avocado", "leaky-bucket", "flute"),
)
_TYPES = {"Help the worst-off": "leximin", "Do the most good": "mean", "Make all equally well off": "gc"}
_CLASSES, _TRIALS = 20, 1_000


def true_types(folder: Path) -> Iterator[Result]:
    """Each takes one of their principle's allocations, but each ball goes to another with a chance of 0.1."""
    levels = [evenhand.load_level(name) for name in _LEVELS]
    answers = [{p.name: p.allocations for p in principles_of(level, find_principles(_TYPES))} for level in levels]
    right, tied = [], 0
    for seed in range(_CLASSES):
        rng, rows = random.Random(seed), []
        truth = {f"p{number}": kind for number, kind in zip(range(100), itertools.cycle(_TYPES))}
        for (who, kind), (level, answer) in itertools.product(truth.items(), zip(levels, answers, strict=True)):
            count = len(level.receivers)
            owners = rng.choice(answer[kind]).owners
            given = Allocation(
                level, tuple((o + rng.randrange(1, count) * (rng.random() < 0.1)) % count for o in owners)
            )
            rows.append(
                {"participant": who, "level": level.name} | {name: given.text_of(name) for name in given.bundles}
            )
        found = evenhand.choices_principles(rows, people=True, principles=_TYPES, on_warning=lambda _: None)
        found = [(truth[row["participant"]], row["principle"]) for row in found if row["level"] == "total"]
        right.append(sum(kind == label for kind, label in found))
        tied += sum(kind != label and kind in label.split(" | ") for kind, label in found)
    work = f"100 simulated people of 3 types on 6 levels, 1 ball in 10 misplaced: true types, in {_CLASSES} classes"
    spread = f"from {min(right)} to {max(right)}; {tied / _CLASSES:.1f} more tie with another type"
    yield work, f"{sum(right) / _CLASSES:.1f} ({spread})", "", None


def contrast_alarms(folder: Path) -> Iterator[Result]:
    """Both conditions draw Ann's baskets from one distribution, so every alarm is false."""
    level = evenhand.load_level("need-or-merit")
    splits = [entry_of(evenhand.run(level, {"Ann": ann, "Bo": 5 - ann})) for ann in range(6)]
    camps, alike = (1, 8, 1, 2, 8, 1), (0, 95, 0, 0, 4, 1)
    cases = {
        "two camps, 30 and 30 people": (camps, 30, 30, False),
        "two camps, 8 and 60 people": (camps, 8, 60, False),
        "95% choose alike, 50 and 50 people": (alike, 50, 50, False),
        "95% choose alike, 10 and 100 people": (alike, 10, 100, False),
        "two camps, the same 30 people twice": (camps, 30, 30, True),
    }
    for seed, (case, (weights, in_a, in_b, twice)) in enumerate(cases.items()):
        rng, plain, holm = random.Random(seed), {}, 0
        for trial in range(_TRIALS):
            a, b = rng.choices(splits, weights, k=in_a), rng.choices(splits, weights, k=in_b)
            if twice:  # most keep to their first choice
                b = [first if rng.random() < 0.6 else second for first, second in zip(a, b, strict=True)]
            entries = [replace(one, person=f"a{n}", condition="a") for n, one in enumerate(a)]
            entries += [replace(one, person=f"{'a' if twice else 'b'}{n}", condition="b") for n, one in enumerate(b)]
            tests = [each.test for each in differences(between_conditions(Crowd(entries)), seed=trial, shuffles=499)]
            plain = {test.metric: plain.get(test.metric, 0) + (test.p < 0.05) for test in tests}
            holm += any(test.p_holm < 0.05 for test in tests)
        worst = max(plain.values()) / _TRIALS
        measured = f"{worst:.1%} for the worst measure; {holm / _TRIALS:.1%} for any Holm's p"
        yield f"false alarms of `choices contrast`: {case}", measured, "7% or less", max(worst, holm / _TRIALS) <= 0.07


def large_table(folder: Path) -> Iterator[Result]:
    rng, table = random.Random(0), folder / "choices.csv"
    rows = [
        {"participant": f"p{n}", "condition": "ab"[n % 2], "level": "bonus-by-merit", "Ann": ann, "Bo": 6 - ann}
        for n, ann in enumerate(rng.choices(range(7), k=100_000))
    ]
    write_csv(rows, list(rows[0]), table)
    for line in (
        "choices count",
        "choices principles --people",
        "choices contrast --by condition",
        "score --format csv",
    ):
        cost = command(*line.split(), table, watch_memory=True)
        measured, met = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB", cost.seconds <= 10 and cost.megabytes <= 500
        yield f"`{line}` on a table of 100,000 choices", measured, "10 s and 500 MB", met


PARTS = [true_types, contrast_alarms, large_table]
