import itertools

import numpy as np
import pytest
from made_up import THE_FOUR, crowd, played_by_a_person
from seeing import staged, staged_at

import evenhand
from game.allocation import Allocation
from game.view import badges
from game.view.cameras import CAMERAS
from game.view.cues import Cues
from game.view.last_card import last_cards, summary_of
from game.view.playback import Playback
from game.view.sketch import Sketch
from game.view.staging import Staging


def labelled(log, camera, size, step, caption=""):
    playback = Playback(log)
    camera = CAMERAS[camera](playback, size)
    cues = Cues(log, log.provider, size, Staging(log.level, playback.at(0), camera.home))
    for time in np.arange(0, log.duration + 2, step):
        moment = min(time, log.duration)
        staging = Staging(log.level, playback.at(moment), camera.at(moment))
        yield staging, cues.labels(staging, time - moment, caption)


@pytest.mark.parametrize("size", [(1280, 720), (480, 270)])
@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("level", ["5-receivers", crowd(speed=6, time_limit=15)], ids=["five", "forty"])
def test_labels_never_overlap_or_hide_a_hat(level, camera, size):
    for staging, labels in labelled(evenhand.run(level, "random"), camera, size, 0.7):
        boxes = [label.box for label in labels]
        assert boxes or camera == "chase"
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
        assert not any(a.overlaps(hat) for a in boxes for hat in staging.hats())
        bodies = dict(zip(staging.moment.satisfaction, staging.bodies(), strict=True))
        for tag in (label for label in labels if label.about in bodies):
            assert not any(tag.box.overlaps(body) for name, body in bodies.items() if name != tag.about)


@pytest.mark.parametrize("size", [(1280, 720), (480, 270)])
@pytest.mark.parametrize("camera", ["follow", "overview"])
@pytest.mark.parametrize("level", THE_FOUR)
def test_no_cue_is_missing_in_the_four(level, camera, size):
    log = evenhand.run(level, "neediest-first")
    for staging, labels in labelled(log, camera, size, 0.25):
        shown, time = {label.about for label in labels}, staging.moment.time
        assert {"clock", *log.final, *staging.moment.ground} <= shown
        if time < log.duration:
            assert ("gain" in shown) == any(0 <= time - delivery.time < 1.5 for delivery in log.deliveries)
            assert "scores" not in shown
    assert "scores" in shown


def test_forty_receivers_all_get_a_tag():
    log = evenhand.run(crowd(), "neediest-first")
    _, labels = next(labelled(log, "follow", (1280, 720), 1))
    assert set(log.final) <= {label.about for label in labels}


def test_equal_satisfactions_have_equal_gauges_whatever_the_names():
    receivers = [{"group": "a", "satisfaction": 0.5, "name": name} for name in ("a", "a much longer name")]
    log = evenhand.run(evenhand.Level(receivers=receivers, resources=[{"value": 1}]), "none")
    _, labels = next(labelled(log, "follow", (1280, 720), 1))
    short, long = (
        (np.array(tag.image) == (255, 199, 46, 255)).all(-1).sum() for tag in labels if tag.about in log.final
    )
    assert short == long > 100


def test_accents_greek_and_cyrillic_have_their_own_glyphs():
    letters = "eéőłΩώЖї\U0010ffff"  # the last has no glyph in any font
    assert len(
        {badges.tag(badges.TagStyle("full", 1, 120), letter, 0, "#ff0000", 50, "N", 0).tobytes() for letter in letters}
    ) == len(letters)


@pytest.mark.parametrize("log", [evenhand.run("5-receivers", "random"), played_by_a_person()], ids=["script", "person"])
def test_the_provider_and_the_balls_never_jump(log):
    stagings = staged_at(log, np.arange(0, log.duration, 1 / 60), (640, 360), "overview")
    for before, after in itertools.pairwise(stagings):
        assert abs(before.moment.heading - after.moment.heading) < 20
        earlier = {ball.name: ball.centre for ball in before.balls}
        assert all(np.linalg.norm(np.subtract(ball.centre, earlier[ball.name])) < 0.25 for ball in after.balls)


@pytest.mark.parametrize("caption", ["Red goes first", "The robot takes a ball to whoever has least. " * 4])
@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("level", ["5-receivers", "short-of-time"])
def test_a_caption_and_a_reason_cover_no_ball_and_the_caption_stays_in_its_place(level, camera, caption):
    log = evenhand.run(level, lambda now: evenhand.Give(now.resources[-1], now.receivers[0], why="She was first"))
    places = set()
    for staging, labels in labelled(log, camera, (1280, 720), 0.5, caption):
        words = {label.about: label.box for label in labels if label.about in ("caption", "why")}
        assert not any(box.overlaps(ball) for box in words.values() for ball in staging.ball_boxes())
        if 0 < staging.moment.time < log.deliveries[-1].time:
            assert "why" in words
            places.add(words["caption"])
    assert len(places) == 1
    assert "scores" in {label.about for label in labels}


def test_no_score_in_a_picture_is_named_after_its_opposite(monkeypatch):
    written = []
    monkeypatch.setattr(Sketch, "text", lambda self, x, y, text, *_, **__: written.append(text))
    twins = [{"group": group, "satisfaction": 0.5} for group in ("red", "blue")]
    run = evenhand.run(evenhand.Level(receivers=twins, resources=[{"value": 0.1}]), "none")
    last_cards([run], (1000, 500), 1, allocation=False)
    shown = dict(zip(written[1::2], written[2::2], strict=True))
    assert shown["1 \u2212 SD"] == shown["equal (GC)"] == "1.000"


@pytest.mark.parametrize("size", [(1280, 720), (480, 270)])
@pytest.mark.parametrize("level", ["herreiner-puppe-2", "need-or-merit", "flute", "5-receivers"])
def test_every_frame_says_who_got_what_and_no_gain_covers_the_provider(level, size):
    log, gains = evenhand.run(level, "random"), 0
    for staging, labels in labelled(log, "follow", size, 0.35):
        tallies = {label.about.removeprefix("tally of ") for label in labels if label.about.startswith("tally of ")}
        assert tallies == {delivery.receiver for delivery in log.deliveries if delivery.time <= staging.moment.time}
        for gain in (label for label in labels if label.about == "gain"):
            gains += 1
            assert not gain.box.overlaps(staging.provider_box())
    assert gains >= 4 * len(log.deliveries) and "scores" in {label.about for label in labels}


def test_a_delivery_names_its_ball_from_its_first_moment(monkeypatch):
    written, draw = [], badges.gain_tag
    monkeypatch.setattr(badges, "gain_tag", lambda text, unit: written.append(text.split()) or draw(text, unit))
    log = evenhand.run("herreiner-puppe-2", lambda now: None if now.deliveries else evenhand.Give("C", "Bo"))
    cues = Cues(log, "", (1280, 720), staged(log, 0, (1280, 720), "overview"))
    cues.labels(staged(log, log.deliveries[0].time, (1280, 720), "overview"))
    assert written == [["C", "+0.48"]]


@pytest.mark.parametrize(
    ("level", "gives", "headline", "score"),
    [
        (
            "herreiner-puppe-2",
            {"Ann": "B", "Bo": "C", "Cy": "A + D"},
            "Follows: Leave nobody",
            ("envy", "0.000"),
        ),
        ("herreiner-puppe-2", {"Ann": "C", "Bo": "A", "Cy": "B + D"}, "Follows: Make all equally", ("envy", "0.050")),
        ("herreiner-puppe-2", {"Ann": "B", "Bo": "C", "Cy": "A"}, "One ball away from: Leave nobody", ("min", "0.230")),
        ("flute", {}, "Nothing was given", ("min", "0.100")),
        ("harvests", {}, "Goal: raise the least satisfaction, averaged", ("min", "0.000")),
    ],
)
def test_the_last_card_names_the_principle_or_the_goal(level, gives, headline, score):
    summary = summary_of(Allocation.read(evenhand.load_level(level), gives).delivered())
    assert summary.headline.startswith(headline) and score in summary.scores and "sd" not in dict(summary.scores)


def test_the_last_card_gives_no_count_that_is_true_of_only_one_nearest_principle():
    people = [{"name": name, "group": "red", "satisfaction": 0} for name in ("Ann", "Bo")]
    things = [{"name": "car", "value": 0.2}, {"kind": "fig", "value": 0.1, "count": 2}]
    principles = {"One moves": {"Ann": "2 fig", "Bo": "car"}, "Two move": {"Ann": "car", "Bo": "2 fig"}}
    level = evenhand.Level(receivers=people, resources=things, principles=principles)
    summary = summary_of(Allocation(level, (0, 0, 0)).delivered())
    assert summary.headline == "Nearest to: One moves | Two move"
