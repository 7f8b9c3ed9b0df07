"""The one briefing, as the window and the page lay it out."""

import html
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from owners import OnePlayer

from evenhand.playing.words import PLAY_WORDS, briefing_of, say
from evenhand.window.display import Event
from evenhand.window.screens.briefing import briefing
from evenhand.window.ui import Memory, Ui
from levels.files import BUILT_IN, built_in_level

RULES = ("tastes", "decay", "decay_differs", "arrivals", "full_time", "clock_waits", "choose_first")


def rules_in(text):
    return {key for key in RULES if PLAY_WORDS[key] in text}


def in_the_window(level):
    """Every text that one frame of the screen draws."""
    display, memory = SimpleNamespace(pointer=(0, 0), label_of=str.upper), Memory()
    frame = Ui(display, (520, 360), memory, Event("enter", "", (0, 0)), 0)
    briefing(SimpleNamespace(frames=lambda *_: [frame]), level, briefing_of(level), None)
    return " ".join(str(argument) for _, arguments, _ in memory.images for argument in arguments)


def in_the_page(level, **terms):
    page = OnePlayer(level, **terms).site().test_client().get("/play/").text
    return html.unescape(page[page.index('id="briefing"') :])


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_window_and_the_page_state_the_same_rules(name):
    level = built_in_level(name)
    assert rules_in(in_the_window(level)) == rules_in(in_the_page(level)) != set()


def test_each_rule_is_stated_only_where_it_holds():
    assert rules_in(in_the_page("harvests")) == {"decay", "decay_differs", "arrivals", "full_time", "clock_waits"}
    assert rules_in(in_the_page("3-receivers")) == {"decay", "clock_waits"}
    assert rules_in(in_the_page("flute")) == {"tastes", "clock_waits"}


def test_the_words_of_a_stored_study_still_replace_ours():
    stored = tomllib.loads((Path(__file__).parents[2] / "stored/v2/study/study.toml").read_text("utf-8"))["play_words"]
    assert set(stored) <= set(PLAY_WORDS)
    page = in_the_page("harvests", words=stored | {"decay": "Es sinkt.", "facts": "{balls} Bälle {odd}"})
    assert "Es sinkt." in page and "5 Bälle {odd}" in page and PLAY_WORDS["decay"] not in page
    assert say("got", receiver="{ball}", ball="fig") == "{ball} got fig"
