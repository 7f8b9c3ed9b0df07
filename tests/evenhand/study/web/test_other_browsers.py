"""A whole study in Firefox and in WebKit, and once behind a real proxy."""

from contextlib import nullcontext

import pytest
from classes import QUICK_LEVEL
from drivers import behind_caddy, firefox, webkit
from surveys import append, configure, server

from evenhand.study.folder import read_study
from evenhand.study.records import read_participants, read_runs, read_votes


@pytest.mark.parametrize(("engine", "way"), [(firefox, nullcontext), (webkit, behind_caddy)])
def test_a_participant_answers_plays_watches_and_votes(hasty, engine, way):
    configure(hasty, pairs_per_person=1)
    (hasty / "q.toml").write_text(QUICK_LEVEL)
    append(hasty, '[[conditions]]\nname = "a"\nplay = { levels = ["q.toml"], practice = "q.toml", when = "before" }')
    with server(hasty) as (_, direct, _), way(direct) as address, engine() as browser:
        browser.open(f"{address}?PROLIFIC_PID=5f1a")
        browser.click("I agree to take part")
        browser.type("[name=q-age]", "29")
        browser.click("Woman", "Not at all", "No", "Continue")
        browser.shows("A solid, bright hat")
        browser.click("Continue")
        for heading in ("Practice", "Round 1 of 1"):
            browser.shows(heading)
            browser.click("Start", "ball-1", "red-1", "ball-2", "blue-1")
        browser.type("textarea", "Red had less.")
        browser.click("Continue")
        browser.shows("Pair 1 of 1")
        browser.click("Play")
        browser.shows("Watched")  # by now, only video B has a button named "Play"
        browser.click("Play", "More fair in video B")
        assert browser.value("[...document.querySelectorAll('video')].map(one => one.videoWidth)") == [160, 160]
        browser.type("#comment", "Égal")
        browser.click("Send my answer")
        browser.shows("Thank you")
        assert browser.value("location.href") == f"{address}?PROLIFIC_PID=5f1a"
    study = read_study(hasty)
    (person,), (run,), (vote,) = read_participants(study), read_runs(study), read_votes(study)
    assert (person.outside_id, person.answers["age"], run.log.answer) == ("5f1a", 29, "Red had less.")
    assert [delivery.receiver for delivery in run.log.deliveries] == ["red-1", "blue-1"]
    assert (vote.choice, vote.comment, vote.left_plays, vote.right_plays) == ("right", "Égal", 1, 1)
