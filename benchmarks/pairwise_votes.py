"""How fast votes are scaled and learned from."""

import itertools
import json
import os
import statistics
import time
import timeit
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measure import Result, command

from evenhand.preferences.files import read_tables
from evenhand.preferences.selection import Search
from evenhand.preferences.svm import Pairs, Svm
from evenhand.preferences.votes import Mask
from evenhand.preferences.voting import votes_learn
from game.metrics import TIE, Floats


@dataclass(frozen=True)
class ThroughScikitLearn(Svm):
    """The same cross-validations with a fit of SVC for each fold, on the mirrored kernel between pairs."""

    def cross_validate(self, pairs: Pairs, subsets: Mask) -> Floats:
        from sklearn.svm import SVC

        counts = np.zeros((len(subsets), 2))
        for row, kernel in zip(counts, self._kernels(pairs.points, subsets), strict=True):
            between = pairs.margins(pairs.margins(kernel).T)
            for testing in pairs.counts.T:
                training = pairs.counts.sum(1) - testing
                against = between[:, training > 0]
                q, weights = against[training > 0], np.tile(training[training > 0], 2)
                svc = SVC(C=self.c / 2, kernel="precomputed")
                svc.fit(np.block([[q, -q], [-q, q]]), np.repeat([1, -1], len(q)), weights)
                margins = svc.decision_function(np.hstack([against, -against])) - svc.intercept_
                row += testing @ (margins >= TIE), testing @ (margins <= -TIE)
        return counts


def learning(folder: Path) -> Iterator[Result]:
    files = _papers_experiment(folder)
    ours = statistics.median(timeit.repeat(lambda: votes_learn(*files), number=1, repeat=5))
    work = "the paper's experiment (147 simulated votes, 10 searches), and the same nested in 4 folds"
    yield work, f"{ours:.2f} s", "1 s or less", ours <= 1
    seconds = statistics.median(command("votes", "learn", *files).seconds for _ in range(5))
    yield "… as the whole command", f"{seconds:.2f} s", "", None

    votes, items = read_tables(*files, None)
    points = np.array([[column[item] for column in items.columns.values()] for item in votes.ids])
    pairs = Pairs.of(points, votes.winner, votes.loser, np.eye(10)[np.arange(len(votes)) % 10])
    times, found = [], []
    for svm in (Svm(), ThroughScikitLearn()):
        start = time.perf_counter()
        found.append(
            Search().best(24, lambda s, svm=svm: svm.cross_validate(pairs, s) @ [1, -1], np.random.default_rng(0))
        )
        times.append(time.perf_counter() - start)
    same = "the same" if (found[0] == found[1]).all() else "other"
    measured = f"{times[0]:.3f} s against {times[1]:.0f} s, selecting {same} features"
    yield "… its 10 searches alone, against scikit-learn's SVC", measured, "", None

    kidney = Path(os.environ.get("EVENHAND_DATA", "nowhere")) / "preferences" / "kidney"
    if not kidney.is_dir():
        yield "the kidney choices", "skipped: EVENHAND_DATA does not name the public data", "30 s and 500 MB", None
        return
    for c, least in ((0.001, 0.765), (0.1, 0.78)):
        tables = kidney / "votes.csv", kidney / "items.csv"
        cost = command("votes", "learn", *tables, "--c", c, "--format", "json", watch_memory=True)
        accuracy = json.loads(cost.output)[-1]["accuracy"]
        measured = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB, {accuracy:.1%} held out"
        met = cost.seconds <= 30 and cost.megabytes <= 500 and accuracy >= least
        yield f"the kidney choices, `--c {c}`", measured, f"30 s, 500 MB, {least:.1%}", met


def scaling(folder: Path) -> Iterator[Result]:
    rng, items, count, path = np.random.default_rng(0), 5_000, 100_000, folder / "many-items.csv"
    truth, (left, right) = rng.normal(size=items), rng.integers(items, size=(2, count))
    choices = np.where(rng.logistic(size=count) < truth[left] - truth[right], "left", "right")
    rows = (f"p{n // 50},{a},{b},{choice}\n" for n, (a, b, choice) in enumerate(zip(left, right, choices, strict=True)))
    path.write_text("participant,left,right,choice\n" + "".join(rows), encoding="utf-8")
    cost = command("votes", "scale", path, "--format", "json", watch_memory=True)
    covered = np.mean(
        [row["low"] < truth[int(row["id"])] - truth.mean() < row["high"] for row in json.loads(cost.output)]
    )
    measured = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB; {covered:.0%} of the intervals hold the true score"
    met = cost.seconds <= 15 and cost.megabytes <= 600
    yield "`votes scale`, 5,000 items and 100,000 simulated votes", measured, "15 s, 600 MB", met


def _papers_experiment(folder: Path) -> tuple[Path, Path]:
    """Six items on each of four levels, and voters who go by two of the 24 features."""
    rng, votes, features = np.random.default_rng(0), folder / "votes.csv", folder / "features.csv"
    values = rng.random((24, 24))
    worth = values[:, 0] - values[:, 1]
    pairs = [pair for at in range(0, 24, 6) for pair in itertools.combinations(range(at, at + 6), 2)] * 4
    rows = [
        f"p{n // 2},{a},{b},{'left' if worth[a] - worth[b] + rng.normal(0, 0.4) > 0 else 'right'}\n"
        for n, (a, b) in enumerate(rng.permutation(pairs)[:147])
    ]
    votes.write_text("participant,left,right,choice\n" + "".join(rows), encoding="utf-8")
    rows = [f"{n},{n // 6},{','.join(map(str, row))}\n" for n, row in enumerate(values)]
    features.write_text(f"id,level,{','.join(f'f{n}' for n in range(24))}\n" + "".join(rows), encoding="utf-8")
    return votes, features


PARTS = [learning, scaling]
