"""Allocations, bundles as people write them, principles and timeless levels, against brute force."""

import itertools
import json
import random
from dataclasses import fields, replace
from pathlib import Path

import pytest

import evenhand
from evenhand import InputError, Level
from game.allocation import Allocation
from game.principles import nearest_principles, principles_of
from game.scores import SCORES
from game.timeless import is_timeless, limit_needed
from levels.files import as_toml
from levels.level import Receiver, Resource, about, are_twins
from levels.schema import PRINCIPLES, LevelKeys, ReceiverKeys, ResourceKeys

FRUIT, BASKETS = map(evenhand.load_level, ["grapefruit-and-avocado", "need-or-merit"])
TWO = [{"name": name, "group": "red", "satisfaction": 0} for name in ("Ann", "Bo")]


def named(*names, **keys):
    resources = [{"name": name, "value": 0.1 + index / 100} for index, name in enumerate(names)]
    return Level(**{"receivers": TWO, "resources": resources, "decay": 0, "time_limit": 200} | keys)


@pytest.mark.parametrize(
    ("level", "written", "text"),
    [
        (FRUIT, "8 grapefruit + 3 avocado", "8 grapefruit + 3 avocado"),
        (FRUIT, " 3 Avocados+8 × grapefruit", "8 grapefruit + 3 avocado"),
        (FRUIT, ["avocado", "grapefruit-12", "avocado"], "1 grapefruit + 2 avocado"),
        (FRUIT, 0, ""),
        (FRUIT, "nothing", ""),
        (BASKETS, 4, "4 basket"),
        (BASKETS, 4.0, "4 basket"),
        (BASKETS, "4,0", "4 basket"),
        (named("house", "car"), "Car + house", "house + car"),
        (named("C++ book", "2 chairs", "chairs", "101"), "C++ book + 2 chairs + 101", "C++ book + 2 chairs + 101"),
        (named("a", "b", "a + b"), "a + b", "a + b"),
        (named("101", "102"), 102, "102"),
    ],
)
def test_a_bundle_is_read_as_people_write_it_and_its_text_reads_back(level, written, text):
    who = level.receivers[0].name
    allocation = Allocation.read(level, {who.upper(): written})
    assert allocation.text_of(who) == text
    assert Allocation.read(level, {who: text}) == allocation


def test_an_exact_name_wins_over_a_count_or_a_plus():
    level = named("a", "b", "a + b")
    assert evenhand.run(level, {"Ann": "a + b"}).allocation == {"Ann": ["a + b"], "Bo": []}


@pytest.mark.parametrize(
    ("level", "gives", "message"),
    [
        (BASKETS, {"Ann": 4, "Bo": 2}, "gives out 6 basket, but there are only 5"),
        (BASKETS, {"Anne": 1}, "no receiver 'Anne'. Did you mean 'Ann'"),
        (BASKETS, {"Ann": 2.5}, "Ann: '2.5' names no resource. Write a whole number from 0 to 5"),
        (BASKETS, {"Ann": -1}, "whole number"),
        (BASKETS, {"Ann": "1.000"}, "whole number"),
        (BASKETS, {"Ann": True}, "no bundle"),
        (FRUIT, {"Jones": 3}, 'Write a bundle like "2 grapefruit \\+ 1 avocado"'),
        (FRUIT, {"Jones": "2 grapfruit"}, "names no resource"),
        (FRUIT, {"Jones": "avocadoo"}, "Did you mean 'avocado'"),
        (named("house", "car"), {"Ann": "house", "Bo": "house"}, "'house' 2 times"),
        (evenhand.load_level("3-receivers"), {"red-1": "2 ball"}, "those differ"),
        (replace(BASKETS, time_limit=10), {"Ann": 5}, "do not fit in the 10 seconds.*raise the level's time_limit"),
    ],
)
def test_a_bad_allocation_is_refused_with_its_mend(level, gives, message):
    with pytest.raises(InputError, match=message):
        evenhand.run(level, gives)


def test_five_baskets_for_two_people_make_six_allocations():
    every = {Allocation(BASKETS, owners) for owners in itertools.product((0, 1), repeat=5)}
    assert len(every) == len({str(one) for one in every}) == 6


def test_run_takes_an_allocation_or_the_plan_of_best():
    log = evenhand.run("flute", {"Bob": ["flute"]})
    assert log.allocation == {"Anne": [], "Bob": ["flute"], "Carla": []} and log.ended == "delivered-all"
    chosen = {"Ann": ["basket-2", "basket-5"], "Bo": []}
    assert evenhand.run(BASKETS, chosen).allocation == chosen
    row = evenhand.best("3-receivers", "min")
    assert evenhand.score(evenhand.run("3-receivers", row["plan"]))["min"] == row["min"]
    with pytest.raises(InputError, match=r'row\["plan"\]'):
        evenhand.run("3-receivers", row)


def test_an_allocation_that_fits_in_only_one_order_is_delivered_in_that_order():
    people = [TWO[0] | {"position": (0, 30)}, TWO[1] | {"position": (0, 4)}]
    level = named("far", "near", receivers=people, time_limit=25)
    assert [d.resource for d in evenhand.run(level, {"Ann": "far", "Bo": "near"}).deliveries] == ["near", "far"]


def random_level(seed):
    chance = random.Random(seed)
    resources = [{"kind": kind, "value": chance.choice([0.1, 0.25]), "count": chance.randint(1, 2)} for kind in "ab"]
    receivers = [
        {"group": "red", "satisfaction": chance.choice([0, 0.3, 0.9]), "worth": {"a": chance.choice([0, 0.1, 0.4])}}
        for _ in range(chance.randint(2, 3))
    ]
    return Level(receivers=receivers, resources=resources, decay=0, time_limit=100)


@pytest.mark.parametrize("seed", range(8))
def test_distances_from_scores_equal_a_brute_force_that_tells_all_resources_apart(seed):
    level = random_level(seed)
    people, values = len(level.receivers), [resource.value for resource in level.resources]
    keys = {}
    for owners in itertools.product(range(people), repeat=len(values)):
        log = evenhand.run(
            level,
            [
                {"resource": r.name, "receiver": level.receivers[o].name}
                for r, o in zip(level.resources, owners, strict=True)
            ],
        )
        scores = {key: round(value, 9) for key, value in evenhand.score(log, metrics="envy").items() if key != "tgb"}
        keys[owners] = scores | {"envy": -scores["envy"], "leximin": sorted(round(s, 9) for s in log.final.values())}
    wanted = {key: key for key in ("gc", "leximin", "envy", "mean")}
    found = {principle.name: principle for principle in principles_of(replace(level, principles=wanted, decay=0.02))}
    for key in wanted:
        top = max(scores[key] for scores in keys.values())
        best = [owners for owners in keys if keys[owners][key] == top]
        assert (key in found) == (len(best) < len(keys))
        for mine in itertools.product(range(people + 1), repeat=len(values)) if key in found else ():
            least = min(sum(v for v, a, b in zip(values, mine, other, strict=True) if a != b) for other in best)
            allocation = Allocation(level, mine)
            assert found[key].distance(allocation) == pytest.approx(least / sum(values))
            assert sum(r.value for r in allocation.moved(found[key].nearest(allocation))) == pytest.approx(least)


def test_every_key_that_a_principle_may_name_is_a_score_of_the_end_state():
    assert set(PRINCIPLES) == {name for name, score in SCORES.items() if score.end_state} | {"leximin"}
    assert principles_of(replace(evenhand.load_level("herreiner-puppe-2"), principles={k: k for k in PRINCIPLES}))


def test_equal_levels_keep_their_own_principles_and_one_that_says_nothing_is_left_out():
    level = replace(BASKETS, principles={"Help the worst-off": {"Ann": 5}, "Total": "mean"})
    chosen = Allocation.read(level, {"Ann": 5})
    assert level == BASKETS and nearest_principles(chosen, principles_of(BASKETS)).distance == pytest.approx(0.2)
    assert nearest_principles(chosen, principles_of(level)) == (("Help the worst-off",), 0)
    assert nearest_principles(Allocation.read(level, {}), principles_of(level)) is None


def test_too_many_allocations_for_a_score_are_refused_with_the_limit():
    with pytest.raises(InputError, match=r"the principle 'Total' on level: .* the limit is 2,000,000"):
        principles_of(named(*"abcdefghijklmnopqrstu", principles={"Total": "mean"}))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"principles": {"Fair": "tgb"}}, "principles, Fair: 'tgb' is not a built-in score of the end state"),
        ({"principles": {"Fair": "mine.py:fair"}}, "not a built-in score"),
        ({"principles": {"Fair": 3}}, "should be a score's key"),
        ({"principles": {"A | B": "min"}}, "joins tied principles"),
        ({"principles": {"Fair": {"Ann": 6}}}, "principles, Fair: this gives out 6"),
        ({"published": [{"who": "us", "choices": [{"gives": {"Ann": 5}, "share": 53}]}]}, "choices #1, share"),
        ({"published": [{"who": "us", "choices": [{"gives": {"Ann": 5}, "shar": 0.5}]}]}, "Did you mean 'share'"),
        ({"published": [{"who": "us", "choices": [{"gives": {"Ann": 5}, "share": 0.3}] * 2}]}, "listed twice"),
        ({"published": [{"who": "us", "choices": [{"gives": {"Bo": n}, "share": 0.6} for n in (1, 2)]}]}, "up to 1.2"),
    ],
)
def test_bad_principles_and_published_figures_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        replace(BASKETS, **keys)


def test_a_variant_of_a_classic_goes_without_the_answers_that_no_longer_fit():
    fewer = replace(evenhand.load_level("bonus-by-luck"), resources=[{"kind": "dollar", "value": 0.1, "count": 2}])
    assert not fewer.principles and not fewer.published
    assert replace(BASKETS, decay=0.01).principles == BASKETS.principles


def test_a_log_and_a_file_keep_all_that_is_about_a_level_but_a_built_in_level_writes_none(write):
    built_in = evenhand.load_level("bonus-by-merit")
    for level in (built_in, replace(built_in, name="mine"), replace(built_in, principles={"Mine": "min"})):
        evenhand.run(level, "random").save("log.json")
        assert ("about" in json.loads(Path("log.json").read_bytes())) == (level is not built_in)
        assert evenhand.load_log("log.json").about == about(level)
        assert about(evenhand.load_level(write("level.toml", as_toml(level)))) == about(level)


def test_a_researchers_own_key_called_about_is_passed_over(write):
    evenhand.run("flute", "random").save("log.json")
    keys = json.loads(Path("log.json").read_bytes()) | {"about": "the pilot"}
    assert evenhand.load_log(write("log.json", json.dumps(keys))).level.title == "Whose flute?"


def test_twins_differ_only_in_words_and_traits():
    luck = evenhand.load_level("need-or-luck")
    assert are_twins(BASKETS, luck) and are_twins(*map(evenhand.load_level, ["bonus-by-luck", "bonus-by-merit"]))
    richer = [replace(luck.receivers[0], satisfaction=0.6), luck.receivers[1]]
    others = BASKETS, FRUIT, replace(luck, name="practice"), replace(luck, decay=0.01), replace(luck, receivers=richer)
    assert not any(are_twins(BASKETS, other) for other in others)


@pytest.mark.parametrize("seed", range(3))
def test_a_level_is_timeless_from_the_very_tick_at_which_its_slowest_plan_fits(seed):
    level = random_level(seed)
    slowest = max(
        evenhand.run(
            level, [{"resource": r.name, "receiver": o.name} for r, o in zip(order, owners, strict=True)]
        ).duration
        for order in itertools.permutations(level.resources)
        for owners in itertools.product(level.receivers, repeat=len(order))
    )
    assert is_timeless(replace(level, time_limit=slowest)) and limit_needed(level) is None
    short = replace(level, time_limit=slowest - 1 / 60)
    assert not is_timeless(short) and slowest <= limit_needed(short) < slowest + 1


def test_decay_arrivals_or_a_goal_over_time_keep_a_level_from_being_timeless():
    late = [replace(BASKETS.resources[0], arrives=1.0), *BASKETS.resources[1:]]
    for keys in ({"decay": 0.001}, {"resources": late}, {"goal": "min-over-time"}):
        level = replace(BASKETS, **keys)
        assert not is_timeless(level) and limit_needed(replace(level, time_limit=5)) is None


@pytest.mark.parametrize(("schema", "part"), [(LevelKeys, Level), (ReceiverKeys, Receiver), (ResourceKeys, Resource)])
def test_every_key_of_a_level_file_has_a_field(schema, part):
    assert set(schema.model_fields) - {"count"} == {field.name for field in fields(part)}
