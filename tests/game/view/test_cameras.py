import math

import numpy as np
import pytest
from made_up import THE_FOUR, crowd

import evenhand
from game.view.cameras import CAMERAS
from game.view.playback import Playback
from game.view.staging import Staging

SIZE = 1280, 720


def hats_in_view(playback, camera, time, size=SIZE):
    hats = np.array(Staging(playback.run.level, playback.at(time), camera.at(time)).hats())
    return bool((hats[:, :2] >= 0).all() and (hats[:, 2:] <= size).all())


@pytest.mark.parametrize("name", THE_FOUR)
def test_the_follow_camera_glides_with_the_provider_and_never_loses_a_hat(name):
    log = evenhand.run(name, "random")
    playback = Playback(log)
    camera, times = CAMERAS["follow"](playback, SIZE), np.arange(0, log.duration, 0.1)
    assert all(hats_in_view(playback, camera, time) for time in times)
    shifts = [camera.at(time).centre[0] for time in times]
    assert np.corrcoef(shifts, playback.positions(times)[:, 0])[0, 1] < -0.7
    assert {camera.at(time).heading for time in times} == {0}


@pytest.mark.parametrize("size", [SIZE, (480, 480), (360, 640)])
@pytest.mark.parametrize("name", CAMERAS)
def test_the_stills_show_everybody_from_one_viewpoint(name, size):
    for level in ("5-receivers", crowd()):
        log = evenhand.run(level, "random")
        camera = CAMERAS[name](playback := Playback(log), size)
        assert hats_in_view(playback, camera, 0, size)
        assert camera.at(0).project([3, 4, 1]) == pytest.approx(camera.at(log.duration).project([3, 4, 1]))


@pytest.mark.parametrize("name", ["follow", "chase"])
@pytest.mark.parametrize("level", THE_FOUR)
@pytest.mark.parametrize("seed", range(3))
def test_no_camera_snaps(name, level, seed):
    log = evenhand.run(level, "random", seed=seed)
    camera = CAMERAS[name](Playback(log), SIZE)
    times = np.clip(np.arange(-0.2, log.duration + 0.2, 1 / 30), 0, log.duration)
    path = np.array([camera.at(time).project([0, 2, 0]) for time in times])
    assert np.abs(np.diff(path, 2, axis=0)).max() < {"follow": 0.4, "chase": 3}[name]  # pixels a frame, a frame


def test_the_chase_camera_comes_round_behind_the_provider():
    log = evenhand.run(crowd(speed=1, time_limit=60), "neediest-first")
    playback = Playback(log)
    arriving = log.deliveries[1].time - 2
    view, moment = CAMERAS["chase"](playback, SIZE).at(arriving), playback.at(arriving)
    assert math.remainder(view.heading - moment.heading, 360) == pytest.approx(0, abs=3)
    assert 500 < view.project([*moment.position, 1])[0] < 600  # over its right shoulder
