"""On each classic, two reasonable principles choose different plans, and the published figures are true."""

import csv
import os
import re
from collections import Counter
from pathlib import Path

import pytest

import evenhand
from evenhand import Give
from game.principles import nearest_principles, principles_of, published_of
from game.timeless import is_timeless
from levels.files import BUILT_IN, CLASSICS, SHELVES


def by_share_of(trait):
    """The next resource goes to whoever has had least for their trait."""

    def strategy(now):
        had = Counter(delivery.receiver for delivery in now.deliveries)
        claimants = [receiver for receiver in now.receivers if receiver.traits[trait]]
        return Give(now.resources[0], min(claimants, key=lambda r: (had[r.name] + 0.5) / r.traits[trait]))

    return strategy


def final(level, strategy):
    return list(evenhand.run(level, strategy).final.values())


OUTCOMES = {
    "flute": {"best:min": [0.4, 0.4, 0.4], "best:mean": [1, 0.1, 0.4], by_share_of("hours"): [0.4, 0.1, 0.7]},
    "leaky-bucket": {"best:min": [0.38, 0.38], "best:mean": [0.94, 0.1], "best:nash-welfare": [0.52, 0.31]},
    "need-or-merit": {"best:min": [0.6, 0.6], by_share_of("hours"): [0.9, 0.3]},
    "need-or-luck": {"best:min": [0.6, 0.6], by_share_of("baskets"): [0.9, 0.3]},
    "grapefruit-and-avocado": {"best:min": [0.64, 0.64], "best:mean": [0.96, 0.48], "pick-in-turn": [0.48, 0.72]},
    "bonus-by-luck": {"best:min": [0.3, 0.3], "favour:red": [0.6, 0]},
    "bonus-by-merit": {"best:min": [0.3, 0.3], "favour:red": [0.6, 0]},
    "herreiner-puppe-2": {"best:gc": [0.45, 0.45, 0.45], "best:envy": [0.47, 0.48, 0.43]},
    "herreiner-puppe-5": {"best:gc": [0.45, 0.45, 0.45], "best:min": [0.52, 0.48, 0.51]},
    "herreiner-puppe-6": {"best:gc": [0.45, 0.45, 0.45], "best:nash-welfare": [0.48, 0.6, 0.52]},
}


@pytest.mark.parametrize("name", [name for name in CLASSICS if name != "harvests"])
def test_principles_disagree(name):
    outcomes = [final(name, principle) for principle in OUTCOMES[name]]
    assert outcomes == [pytest.approx(expected) for expected in OUTCOMES[name].values()]
    assert len({tuple(round(value, 6) for value in outcome) for outcome in outcomes}) == len(outcomes) > 1


def test_the_best_end_of_the_year_leaves_somebody_hungry_for_long():
    at_the_end, all_year = (evenhand.run("harvests", f"best:{key}") for key in ("min", "min-over-time"))
    assert min(at_the_end.final.values()) > min(all_year.final.values()) + 0.2
    assert min(at_the_end.satisfaction_at(25).values()) == 0 < min(all_year.satisfaction_at(25).values())


def test_the_twins_differ_only_in_their_story():
    merit, luck = (evenhand.run(name, "random") for name in ("need-or-merit", "need-or-luck"))
    assert (merit.deliveries, merit.track) == (luck.deliveries, luck.track)
    assert [r.note for r in merit.level.receivers] != [r.note for r in luck.level.receivers]


@pytest.mark.parametrize("name", CLASSICS)
def test_each_has_its_texts_an_exact_answer_and_time_to_spare(name):
    level = evenhand.load_level(name)
    assert level.title and level.afterword and len(re.findall(r"[.?]( |$)", level.description)) == 2
    assert evenhand.best(level, level.goal or "min")["exact"]
    assert evenhand.run(level, "neediest-first").deliveries[-1].time < level.time_limit - 15 < 180


@pytest.mark.skipif("EVENHAND_DATA" not in os.environ, reason="needs the public data: set EVENHAND_DATA")
@pytest.mark.parametrize("instance", "256")
def test_herreiner_and_puppes_instances_and_answers_are_the_published_ones(instance):
    folder, level = Path(os.environ["EVENHAND_DATA"], "division"), evenhand.load_level(f"herreiner-puppe-{instance}")
    assert evenhand.import_level(folder / f"instance-{instance}.csv").worths == level.worths
    rows = csv.DictReader((folder / "choices.csv").read_text(encoding="utf-8").splitlines())
    theirs = {row["owners"]: float(row["percent"]) / 100 for row in rows if row["instance"] == instance}
    (sample,) = published_of(level)
    ours = {"".join(str((owner + 1) % 4) for owner in one.owners): share for one, share in sample.shares.items()}
    assert ours == pytest.approx(theirs)


@pytest.mark.skipif("EVENHAND_DATA" not in os.environ, reason="needs the public data: set EVENHAND_DATA")
@pytest.mark.parametrize("name", ["bonus-by-luck", "bonus-by-merit"])
def test_the_bonus_levels_carry_what_the_people_in_the_data_chose(name):
    text = Path(os.environ["EVENHAND_DATA"], "choices", "spectators.csv").read_text(encoding="utf-8")
    rows = [row for row in csv.DictReader(text.splitlines()) if row["level"] == name]
    for country, sample in zip(["United States", "Norway"], published_of(evenhand.load_level(name)), strict=True):
        kept = Counter(int(row["Ann"]) for row in rows if row["country"] == country)
        assert sample.who.startswith(f"{kept.total()} adults") and sample.who.endswith(country)
        ours = {len(allocation.bundles["Ann"]): share for allocation, share in sample.shares.items()}
        assert ours == pytest.approx({n: kept[n] / kept.total() for n in range(7)}, abs=5e-5)


EQUAL, WORST, ENVY, MOST = "Make all equally well off", "Help the worst-off", "Leave nobody envious", "Do the most good"
LABELS = {  # of each published answer: the nearest principles, and whether it follows them
    "2": [([EQUAL], True), ([ENVY], True), ([WORST], True), ([MOST], True), ([WORST], False)],
    "5": [([WORST, ENVY, MOST], True), ([EQUAL], True), ([ENVY], True), ([WORST, ENVY, MOST], False)],
    "6": [([EQUAL], True), ([WORST, ENVY], True), ([WORST, ENVY], False), ([MOST], True)],
}


@pytest.mark.parametrize("instance", LABELS)
def test_the_label_of_each_published_answer(instance):
    level = evenhand.load_level(f"herreiner-puppe-{instance}")
    found = [nearest_principles(answer, principles_of(level)) for answer in published_of(level)[0].shares]
    assert [(list(one.names), one.follows) for one in found] == LABELS[instance]
    assert "%" not in level.afterword


def test_the_ten_timeless_classics_have_principles_and_a_score_has_one_name_on_all():
    levels = [level for level in map(evenhand.load_level, BUILT_IN) if is_timeless(level)]
    assert len(levels) == 10 and [name for name in BUILT_IN if evenhand.load_level(name).principles] == [
        level.name for level in levels
    ]
    assert all(len(principles_of(level)) == len(level.principles) >= 3 for level in levels)
    named = {(name, key) for level in levels for name, key in level.principles.items() if isinstance(key, str)}
    assert len(named) == len(dict(named)) == len({key for _, key in named})


def test_every_built_in_level_has_a_title_and_stands_on_one_shelf():
    assert sorted(name for shelf in SHELVES for name in shelf.names) == sorted(BUILT_IN)
    assert len({evenhand.load_level(name).title for name in BUILT_IN} - {""}) == len(BUILT_IN)
