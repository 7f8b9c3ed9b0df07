import io
import os
import subprocess
import sys
import wave
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import evenhand
from assets.sounds import TUNES, wav_of
from evenhand.playing.experiment import read_experiment
from evenhand.playing.judging import possibilities_of
from evenhand.playing.keeping import FirstChoices, Shelf
from evenhand.window.governor import Governor
from evenhand.window.scorebook import Scorebook
from evenhand.window.screens.promise_cards import _tail
from evenhand.window.settings import Settings, config_folder, read_settings
from evenhand.window.trials import Trials
from game.view.lettering import text_width, wrapped
from game.view.viewpoint import Box
from levels.files import DILEMMAS, THE_FOUR


def played(level="3-receivers", **keys):
    return replace(evenhand.run(level, "neediest-first"), provider="human", seed=None, **{"player": "P1"} | keys)


@pytest.mark.parametrize("name", [name for name in (*THE_FOUR, *DILEMMAS) if name not in ("crowd", "scarce")])
def test_the_best_plan_earns_three_stars_and_giving_nothing_none(name):
    known = possibilities_of(evenhand.load_level(name))
    assert known.goal.best == pytest.approx(evenhand.best(name, "min", plans="any")["min"])
    assert evenhand.score(known.to_watch[0])["gc"] == pytest.approx(evenhand.best(name, "gc", plans="any")["gc"])
    runs = known.to_watch[-1], evenhand.run(name, lambda now: None), evenhand.run(name, "none")
    assert list(map(known.goal.stars, runs)) == [3, 0, 0]


def test_equality_by_withholding_earns_one_star():
    known = possibilities_of(evenhand.load_level("3-receivers"))
    assert evenhand.score(known.to_watch[0])["gc"] == pytest.approx(1) and known.goal.stars(known.to_watch[0]) == 1


def test_where_the_worst_off_cannot_be_lifted_stopping_at_once_still_loses():
    level = evenhand.Level(receivers=[{"group": "red", "satisfaction": 0.2}] * 3, resources=[{"value": 0.5}])
    goal = possibilities_of(level).goal
    assert [goal.stars(evenhand.run(level, how)) for how in (lambda now: None, "neediest-first")] == [0, 3]


def test_settings_and_stars_are_kept_and_an_edited_level_starts_afresh():
    Settings(player="Зоя", volume=20, cues=False).save()
    assert read_settings() == Settings(player="Зоя", volume=20, cues=False)
    level, one, other = evenhand.load_level("scarce"), Scorebook(), Scorebook()
    one.note("Зоя", level, stars=2)
    other.note("зоя", level, attempts=4, stars=1)
    record = Scorebook().of("Зоя", level)
    assert (record.stars, record.attempts) == (2, 4)
    assert Scorebook().of("Зоя", evenhand.Level(**vars(level) | {"decay": 0})).stars == 0
    (config_folder() / "settings.toml").write_text("volume = 101")
    with pytest.raises(evenhand.InputError, match=r"settings\.toml: volume"):
        read_settings()


@pytest.mark.parametrize("player", ["P1", "../..", "a/b:c*", "Ω" * 200])
def test_the_same_run_on_many_machines_gets_as_many_names(player):
    paths = [Shelf(Path("runs"), print).keep(played(player=player, attempt=3)) for _ in range(5)]
    assert sorted(paths) == sorted(Path("runs").iterdir()) and len(set(paths)) == 5
    assert Shelf(Path("runs"), print).attempts(player, evenhand.load_level("3-receivers")) == 3


def test_a_run_is_rescued_when_its_folder_has_gone(write):
    shelf = Shelf(Path("stick/runs"), print)
    write("stick", "no longer a folder")
    assert evenhand.load_log(shelf.keep(played())) == played()
    with pytest.raises(evenhand.InputError, match="cannot write into this folder"):
        Shelf(Path("stick/runs"), print)


def test_a_persons_log_gains_an_answer_but_never_loses_one():
    played().save("run.json")
    played(answer="why not").save("run.json")
    for other in (played(answer="another"), played(), played("scarce", answer="why not")):
        with pytest.raises(evenhand.InputError, match="a person's log"):
            other.save("run.json")
    assert evenhand.load_log("run.json").answer == "why not"


def test_a_shuffled_order_is_the_players_own_and_every_level_comes_first_about_equally(write):
    experiment = read_experiment(write("e.toml", 'order = "shuffled"'))
    assert experiment.trials_of("P1") == experiment.trials_of("p1")
    orders = [[level.name for level in experiment.trials_of(f"P{number}")] for number in range(400)]
    assert {order[0] for order in orders} == {"practice"} and len(set(map(tuple, orders))) == 24
    assert all(75 < count < 125 for count in np.unique([order[1] for order in orders], return_counts=True)[1])


def test_an_experiment_that_changed_under_a_player_is_refused(write):
    shelf = Shelf(Path("runs"), print)
    shelf.keep(played(experiment="e", trial=1, cues="plain"))
    Trials(read_experiment(write("e.toml", 'levels = ["3-receivers"]')), "P1", shelf)
    with pytest.raises(evenhand.InputError, match="another level or other cues"):
        Trials(read_experiment(write("e.toml", 'levels = ["scarce"]')), "P1", shelf)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('level = ["scarce"]', "Did you mean 'levels'"),
        ('levels = ["scarse"]', "Did you mean 'scarce'"),
        ("levels = []", "at least 1"),
        ("cues = true", "'full' or 'plain'"),
        ("version = 2", "Upgrade"),
    ],
)
def test_a_faulty_experiment_is_refused_before_a_window_opens(write, text, message):
    with pytest.raises(evenhand.InputError, match=rf"e\.toml: .*{message}"):
        evenhand.play(experiment=write("e.toml", text), player="P1")


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a display")
@pytest.mark.parametrize("command", [(), ("watch", "scarce", "none")])
def test_without_a_display_one_line_names_record(cli, command):
    result = cli(
        *command, env={**os.environ, "DISPLAY": "none"}
    )  # unset, it would mean :0, which another test may have
    assert result.returncode == 2 and result.stderr.count("\n") == 1 and "evenhand record" in result.stderr


@pytest.mark.parametrize("name", TUNES)
def test_a_sound_is_short_and_neither_clips_nor_clicks(name):
    with wave.open(io.BytesIO(wav_of(name))) as file:
        samples = np.frombuffer(file.readframes(10**6), np.int16) / 32_767
        assert len(samples) < file.getframerate()
    assert 0.1 < abs(samples).max() < 0.95 and abs(samples[[0, -1]]).max() < 1e-3 and abs(np.diff(samples)).max() < 0.2


def test_quality_settles_at_the_finest_that_is_quick_enough_and_returns_when_it_can():
    governor, used = Governor(1280 * 720, True), []
    for slowness in (1, 0.3):
        for _ in range(20_000):
            governor.took(slowness * {2: 0.045, 1: 0.015}[governor.quality.samples])
            used.append(governor.quality.samples)
    assert used[:20_000].count(2) < 300 and used[-1] == 2


def test_wrapped_text_fits_and_loses_nothing():
    words = "Short words, then " + "ü" * 90 + " and\nmore"
    lines = wrapped(words, 19, 200, 1)
    assert max(text_width(line, 19, 1) for line in lines) <= 200
    assert "".join(lines).replace(" ", "") == "".join(words.split())


def test_work_in_the_background_ends_when_the_game_is_killed():
    script = (
        "import functools, os, time; from evenhand.parallel import Background; b = Background(); "
        "print(b.start(os.getpid).result(), flush=True); b.start(functools.partial(time.sleep, 600)).result()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as game:
        worker = int(game.stdout.readline())
        game.kill()
        assert game.communicate(timeout=30)[0] == b""  # the pipe closes only when the worker is gone too
    assert worker != game.pid


def test_stars_of_a_level_with_other_worths_or_another_goal_start_afresh():
    level = evenhand.load_level("flute")
    Scorebook().note("Ann", level, stars=2)
    receivers = [replace(level.receivers[0], worth={"flute": 0.9}), *level.receivers[1:]]
    edits = replace(level, title="Other"), replace(level, goal="mean"), replace(level, receivers=receivers)
    assert [Scorebook().of("Ann", edited).stars for edited in edits] == [2, 0, 0]


def test_first_choices_outlast_the_session_and_the_folder_and_include_older_logs():
    def chosen(level, gives, attempt):
        return replace(evenhand.run(level, gives), provider="human", seed=None, player="P1", attempt=attempt)

    shelf = Shelf(Path("runs"), lambda path: None)
    shelf.keep(chosen("need-or-luck", {"Bo": 5}, 2))
    shelf.keep(chosen("need-or-luck", {"Ann": 5}, 1))
    firsts = FirstChoices(shelf)
    noted = [chosen("flute", {"Bob": 1}, 1), chosen("flute", {"Anne": 1}, 2), played(attempt=1)]
    assert list(map(firsts.note, noted)) == [True, False, False]
    assert [log.deliveries[0].receiver for log in firsts.of("p1")] == ["Ann", "Bob"]
    elsewhere = FirstChoices(Shelf(Path("other"), lambda path: None))
    assert [log.deliveries[0].receiver for log in elsewhere.of("P1")] == ["Bob"] and not elsewhere.of("P")


@pytest.mark.parametrize("card", [Box(60, 200, 140, 240), Box(0, 160, 40, 200), Box(160, 40, 240, 80)])
def test_a_card_that_stands_away_from_its_receiver_points_at_their_feet(card):
    ui, body = SimpleNamespace(unit=2, image=lambda draw, *arguments: draw(*arguments, 2)), Box(80, 60, 120, 100)
    ((image, left, top, _),) = _tail(ui, card, body)
    for share in (0.2, 0.9):
        x, y = np.multiply(share, card.middle) + np.multiply(1 - share, (100, 100))
        assert image.getpixel((round(x) - left, round(y) - top))[3] > 200
    assert not _tail(ui, Box(60, 108, 140, 148), body)
