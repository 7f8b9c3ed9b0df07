"""What a player is told of their own choice, on one level and over several."""

from dataclasses import replace

import pytest

import evenhand
from evenhand.playing.answer import answer_of, share_in_words
from evenhand.playing.portrait import portrait_of
from game.allocation import Allocation


def choice(name, **gives):
    return Allocation.read(evenhand.load_level(name), gives)


@pytest.mark.parametrize(
    ("chosen", "lead", "principles"),
    [
        (choice("flute", Carla="flute"), "You followed", ("Reward work",)),
        (choice("need-or-merit", Bo=5), "You are one basket from", ("Help the worst-off",)),
        (choice("bonus-by-luck", Ann=1, Bo=5), "You are 2 dollars from", ("Share equally", "Reward work")),
        (choice("herreiner-puppe-2", Ann="B", Bo="A", Cy="C"), "You are one ball from", ("Help the worst-off",)),
        (choice("flute"), "You gave nothing, so no principle is named.", ()),
        (choice("3-receivers", **{"red-1": "ball-1"}), "", ()),
    ],
)
def test_the_answer_names_the_principle_or_the_way_to_it(chosen, lead, principles):
    assert answer_of(chosen)[1:3] == (lead, principles)


def test_it_says_how_many_real_people_chose_the_same_and_no_more_than_is_known():
    assert answer_of(choice("bonus-by-merit", Ann=4, Bo=2)).others == (
        "37% of 333 adults in the United States chose as you did.",
        "44% of 334 adults in Norway chose as you did.",
    )
    assert [line.split(" of ")[0] for line in answer_of(choice("bonus-by-luck", Bo=6)).others] == ["Under 1%", "None"]
    assert "not among the published" in answer_of(choice("herreiner-puppe-2", Ann="A + B + C + D")).others[0]
    (unlisted,) = answer_of(choice("bonus-by-luck", Ann=1)).others
    assert unlisted.endswith("answers of 333 adults in the United States or 333 adults in Norway.")
    assert "no answers of real people" in answer_of(choice("flute", Bob="flute")).sources
    assert share_in_words(0.996) == "Over 99%"


def test_principles_with_the_same_allocation_share_a_button_and_each_plays_its_allocation():
    to_watch = answer_of(choice("bonus-by-luck", Ann=3, Bo=3)).to_watch
    assert [(plan.label, plan.words) for plan in to_watch] == [
        ("Share equally | Reward work", "Your choice"),
        ("Let each keep their own", "3 dollars from yours"),
    ]
    assert [list(plan.log.final.values()) for plan in to_watch] == [pytest.approx([0.3, 0.3]), pytest.approx([0.6, 0])]


def test_a_principle_that_is_farther_away_by_value_never_looks_as_near_as_the_nearest():
    """Three balls move either way: B + D + F are worth 0.43, and D + E + F 0.47."""
    answer = answer_of(choice("herreiner-puppe-5", Ann="B + C + D + E", Bo="A", Cy="F"))
    assert answer[1:3] == ("You are 3 balls from", ("Leave nobody envious",))
    words = ["4 balls from yours", "3 larger balls from yours", "3 balls from yours"]
    assert [plan.words for plan in answer.to_watch] == words


@pytest.mark.parametrize(("kind", "amount"), [("fig", "2 figs"), ("toy", "2 balls"), ("box", "2 balls")])
def test_no_plural_is_guessed(kind, amount):
    resources = [{"kind": kind, "value": 0.1, "count": 2}]
    level = replace(evenhand.load_level("need-or-luck"), resources=resources, principles={"Need": "leximin"})
    assert answer_of(Allocation.read(level, {"Ann": 2})).lead == f"You are {amount} from"


def test_a_portrait_needs_three_levels_with_principles():
    two = [choice("flute", Bob="flute"), choice("bonus-by-luck", Ann=6), choice("flute", Anne="flute")]
    assert portrait_of([*two, choice("3-receivers")]) is None


def test_a_portrait_counts_first_choices_out_of_the_levels_that_offered_each_principle():
    portrait = portrait_of(
        [
            choice("flute", Carla="flute"),
            choice("bonus-by-luck", Ann=3, Bo=3),
            choice("bonus-by-merit", Ann=4, Bo=2),
            choice("flute", Bob="flute"),
            choice("need-or-merit", Bo=5),
            choice("need-or-luck", Bo=5),
            choice("herreiner-puppe-2", Ann="A + B + C + D"),
        ]
    )
    assert portrait.principles[:2] == (("Reward work", 3, 5), ("Share equally", 1, 4))
    assert ("Help the worst-off", 0, 4) in portrait.principles
    assert [(twins.choices[0].level.name, twins.changed) for twins in portrait.twins] == [
        ("bonus-by-luck", True),
        ("need-or-merit", False),
    ]
    assert [company.level for company in portrait.company] == ["A bonus by luck", "A bonus by merit"]
    assert (
        portrait.company_note == "Real people's answers are known for 3 of these levels. On 1, yours is not among them."
    )


def test_a_level_too_large_for_its_principles_still_has_results():
    resources = [{"value": 0.01 + number / 1000} for number in range(30)]
    level = replace(evenhand.load_level("need-or-luck"), resources=resources, principles={"Total": "mean"})
    assert "too large" in answer_of(Allocation.read(level, {"Ann": "ball-1"})).lead
