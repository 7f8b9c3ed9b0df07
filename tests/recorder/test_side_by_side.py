from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from seeing import changed, decode, hat_colour

import evenhand
from evenhand import InputError
from evenhand.names.logs import labels_for
from game.view.panels import Panels
from game.view.viewpoint import Box
from recorder.options import Options
from recorder.reel import reel_of


def test_each_log_has_its_panel_and_the_shorter_holds_its_end(cli):
    logs = [evenhand.run("2-receivers", "favour:red"), evenhand.run("5-receivers", "favour:blue")]
    for log, name in zip(logs, "ab", strict=True):
        log.save(f"{name}.json")
    assert cli("record", "a.json", "b.json", "-o", "both.mp4", "--fps", 2, "--draft").returncode == 0
    frames, _ = decode("both.mp4")
    assert 0 <= len(frames) / 2 - (logs[1].duration + 3) < 0.5
    with reel_of(logs, "ab", Options()) as reel:
        for log, film, (left, top) in zip(logs, reel.films, reel.panels.courts, strict=True):
            hats = film.staging(log.duration).hats()
            reds = [hat_colour(frames[-1, top:, left:], box)[0] for box in hats]
            assert np.corrcoef(reds, list(log.final.values()))[0, 1] > 0.99
    assert max(hat.right for hat in hats) - min(hat.left for hat in hats) > 0.85 * 638
    assert np.abs(frames[-1, :, :630].astype(int) - frames[-10, :, :630]).mean() < 1


@pytest.mark.parametrize(("level", "count"), [("5-receivers", 4), ("3-receivers", 4), ("4-receivers", 2)])
def test_panels_are_mostly_court_and_no_words_lie_on_them(level, count):
    logs = [evenhand.run(level, lambda now: evenhand.Give(now.resources[0], "red-1", why="Why not? " * 9))] * count
    picture = np.asarray(Image.open(evenhand.record(logs, "a.png", at=1, draft=True))).astype(int)
    assert (picture[..., 1] - picture[..., 0] > 40).mean() < 0.15  # grass, leaves and sea
    panels = Panels(logs, ["Rawls, naively: the least well off first"] * count, (1280, 720), plain=False, chase=False)
    assert panels.court[1] > 330 and panels.tag_unit > 1
    courts = [Box(x, y, x + panels.court[0], y + panels.court[1]) for x, y in panels.courts]
    for moment in ((1, 0), (logs[0].duration, 1)):
        words = [Box(x, y, x + one.width, y + one.height) for one, x, y in panels.words([moment] * count)]
        assert len(words) == 3 * count and not any(box.overlaps(court) for box in words for court in courts)


def test_a_saved_log_shows_the_title_of_its_level():
    def picture(log):
        return evenhand.record(log, "run.png", size=(480, 270), draft=True).read_bytes()

    flute = evenhand.load_level("flute")
    for keys in ({}, {"time_limit": flute.time_limit + 1}):
        log = evenhand.run(evenhand.Level(**vars(flute) | keys), "neediest-first")
        log.save("run.json")
        assert picture("run.json") == picture(log)


def test_runs_of_one_strategy_are_labelled_apart():
    log = evenhand.run("2-receivers", "none")
    for name in ("first", "second"):
        log.save(f"{name}.json")
    default, named, other = (
        np.asarray(Image.open(evenhand.record(["first.json", "second.json"], "a.png", labels=labels, draft=True)))
        for labels in (None, ["first", "second"], ["second", "first"])
    )
    assert changed(default, named) < 10 < 300 < changed(default, other)


def test_runs_with_nothing_to_tell_them_apart_are_numbered():
    logs = [evenhand.run("flute", {name: "flute"}) for name in ("Bob", "Carla")]
    assert labels_for(logs, logs) == labels_for(logs, ["a/run.json", "b/run.json"]) == ["allocation 1", "allocation 2"]


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [(10, {}, "1 to 9"), (4, {"size": (40, 40)}, "too small"), (2, {"labels": ["a"]}, "one label for each log")],
)
def test_what_cannot_be_shown_is_refused(count, options, message):
    with pytest.raises(InputError, match=message):
        evenhand.record([evenhand.run("2-receivers", "none")] * count, "a.mp4", **options)
    assert not list(Path().iterdir())
