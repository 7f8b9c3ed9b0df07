import re
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

import evenhand
from evenhand import Give, Wait
from evenhand.playing.judging import possibilities_of
from evenhand.playing.results import results_of, verdict_on
from evenhand.playing.score_words import WORDS
from evenhand.playing.words import briefing_of
from game.scores import SCORES
from levels.files import CLASSICS


def giving(*pairs, then=None):
    return lambda now: Give(*pairs[len(now.deliveries)]) if len(now.deliveries) < len(pairs) else then


WITH_A_GOAL = [name for name in CLASSICS if evenhand.load_level(name).goal]


def with_stars(name):
    return replace(evenhand.load_level(name), principles={})


@cache
def known_of(name):
    return possibilities_of(with_stars(name))


def ten_figs(goal):
    receivers = [{"name": name, "group": "red", "satisfaction": 0} for name in "AB"]
    resources = [{"value": 0.1, "count": 10, "kind": "fig"}]
    return evenhand.Level(receivers=receivers, resources=resources, decay=0, time_limit=200, goal=goal)


def test_stars_are_the_share_of_the_way_from_the_worst_complete_plan_to_the_best():
    level = ten_figs("envy")  # from 1 for ten and none, to 0 for five each
    known = possibilities_of(level)
    runs = [evenhand.run(level, giving(*((f"fig-{k + 1}", "AB"[k < to_b]) for k in range(10)))) for to_b in range(6)]
    assert [verdict_on(run, known).stars for run in runs] == [0, 0, 1, 1, 2, 3]


@pytest.mark.parametrize("then", [None, Wait(200)], ids=["stops", "lets the clock run out"])
def test_stopping_while_a_delivery_would_fit_earns_no_star_however_good_the_score(then):
    level = ten_figs("envy")
    run = evenhand.run(level, giving(("fig-1", "A"), ("fig-2", "B"), then=then))
    verdict = verdict_on(run, possibilities_of(level))
    assert verdict.marks[-1].point[1] == 0 and verdict.stars == 0 and "time for another" in verdict.words


def test_running_out_of_time_a_little_later_than_a_script_is_not_stopping():
    level = replace(ten_figs("min"), time_limit=14)
    slow = evenhand.run(level, giving(("fig-1", "A"), ("fig-2", "B"), then=Wait(20)))
    assert possibilities_of(level).goal.stars(slow) == 3


@pytest.mark.parametrize("name", WITH_A_GOAL)
def test_on_a_classic_without_its_principles_the_best_plan_earns_three_stars(name):
    level, known = with_stars(name), known_of(name)
    best = known.to_watch[0]
    assert known.goal.best == pytest.approx(evenhand.best(level, level.goal)[level.goal])
    assert verdict_on(best, known).stars == 3
    assert verdict_on(evenhand.run(level, "none"), known).stars == 0
    assert WORDS[level.goal].aim in briefing_of(level).task and "stars" not in briefing_of(level, stars=False).task
    assert results_of(level, best).afterword.split() == level.afterword.split()


SECOND_PLANS = {
    "flute": "mean",
    "leaky-bucket": "min",
    "need-or-merit": None,  # every complete plan has the same total, and the best plan is the most equal too
    "need-or-luck": None,
    "harvests": "min",
    "grapefruit-and-avocado": "mean",
    "herreiner-puppe-2": "min",
    "herreiner-puppe-5": "gc",
    "herreiner-puppe-6": "mean",
}


@pytest.mark.parametrize("name", WITH_A_GOAL)
def test_a_second_plan_is_shown_only_if_it_beats_the_first_by_the_principle_that_it_is_named_after(name):
    best, *others = known_of(name).to_watch
    key = SECOND_PLANS[name]
    assert [other.provider for other in others] == ([WORDS[key].best] if key else [])
    assert all(evenhand.score(other)[key] > evenhand.score(best)[key] + 0.01 for other in others)


def test_where_tastes_differ_the_results_say_who_envies_whom():
    level = evenhand.load_level("herreiner-puppe-2")
    shown = results_of(level, evenhand.run(level, giving(("C", "Ann"), ("A", "Bo"), ("B", "Cy"), ("D", "Cy"))))
    assert dict(shown.receivers) == {
        "Ann": "135% of a fair share, and envies Cy by 0.05",
        "Bo": "135% of a fair share, and envies Ann by 0.03",
        "Cy": "135% of a fair share, and envies nobody",
    }
    assert shown.scores[0][::2] == ("envy", pytest.approx(0.05))


def test_every_score_has_its_words_and_no_equality_score_is_named_after_its_opposite():
    assert set(WORDS) >= set(SCORES)
    assert WORDS["gc"].name == "Equality"
    assert not re.search("(?i)nash|gini|jain|entropy|maximin|pareto|ef[1x]", str([*map(tuple, WORDS.values())]))


def test_a_level_with_principles_has_no_stars_and_hints_at_no_answer():
    level = evenhand.load_level("flute")
    run = evenhand.run(level, {"Carla": "flute"})
    verdict, shown = verdict_on(run, possibilities_of(level)), results_of(level, run)
    assert verdict.stars is None and not verdict.words
    assert "stars" not in briefing_of(level).task + shown.remark and "worst" not in briefing_of(level).task
    assert [plan.label for plan in verdict.to_watch] == list(level.principles)


def test_two_buttons_never_offer_the_same_plan():
    assert [log.provider for log in possibilities_of(evenhand.load_level("minority")).to_watch] == [WORDS["min"].best]


def test_a_server_needs_no_graphics_for_all_this():
    script = "import sys, evenhand.playing.results; assert not {'panda3d', 'PIL'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
