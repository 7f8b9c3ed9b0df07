"""What is in the picture, measured on frames decoded from the MP4."""

import dataclasses
import itertools
import os
from collections import defaultdict
from contextlib import closing

import numpy as np
import pytest
from made_up import crowd, played_by_a_person
from PIL import Image
from scipy import ndimage
from seeing import changed, decode, hat_colour, inside, lab, purple, staged, staged_at

import evenhand
from evenhand import InputError, Level
from game.view.cameras import CAMERAS
from game.view.playback import Playback
from game.view.scene import Scene
from recorder.canvas import Canvas
from recorder.film import Film
from recorder.frame import Frame
from recorder.options import Options
from recorder.painters import Finish, painter_for
from recorder.rectangles import Rectangle

SIZE, FPS = (960, 540), 4
LOG = evenhand.run("5-receivers", "neediest-first")


def require(renderer):
    try:
        Canvas((32, 32), renderer).close()
    except InputError as error:
        if renderer == "gl" and "CI" not in os.environ:
            pytest.skip(str(error))
        raise


@pytest.fixture(scope="module", params=["software", "gl"])
def film(request, tmp_path_factory):
    require(request.param)
    folder = tmp_path_factory.mktemp(request.param)

    def filmed(log, **options):
        options = {"size": SIZE, "fps": FPS, "plain": True, "renderer": request.param} | options
        return decode(evenhand.record(log, folder / "run.mp4", **options))[0]

    return filmed


@pytest.fixture(scope="module")
def frames(film):
    return film(LOG)


def ladder(group):
    receivers = [{"group": group, "satisfaction": step / 10} for step in range(11)]
    return evenhand.run(Level(receivers=receivers, resources=[{"value": 1}]), lambda now: None)


@pytest.fixture(scope="module")
def red_ladder(film):
    """The colours of hats from 0 to 1."""
    return hat_colours(film(ladder("red"), fps=1)[0], ladder("red"), 0)


def hat_colours(frame, log, time, camera="follow", size=SIZE):
    return np.array([hat_colour(frame, box) for box in staged(log, time, size, camera).hats()])


def test_it_is_upright(frames):
    red, green, blue = frames[0].astype(int).transpose(2, 0, 1)
    hats, bodies = (red > 170) & (green > 120) & (blue < 90), (blue > 170) & (red < 90)
    rows = [np.nonzero(mask)[0].mean() for mask in (hats, bodies, purple(frames[0]))]
    assert rows == sorted(rows)


def test_red_is_red_and_left_is_left(film):
    receivers = [{"group": g, "satisfaction": 0, "position": (x, 5)} for g, x in (("red", -2), ("blue", 2))]
    frame = film(evenhand.run(Level(receivers=receivers, resources=[{"value": 1}]), lambda now: None), fps=1)[0]
    for colour, side in (((240, 80, 74), -1), ((61, 139, 242), 1)):
        columns = np.nonzero(np.linalg.norm(lab(frame) - lab(colour), axis=-1) < 7)[1]
        assert len(columns) > 300
        assert (np.sign(columns - SIZE[0] / 2) == side).all()


def test_a_hat_rises_evenly_with_satisfaction_and_alike_on_red_and_blue(film, red_ladder):
    on_red, on_blue = red_ladder, hat_colours(film(ladder("blue"), fps=1)[0], ladder("blue"), 0)
    steps = np.diff(on_red[:, 0])
    assert steps.min() > 10
    assert np.abs(steps / steps.mean() - 1).max() < 0.25
    assert np.linalg.norm(lab(on_red) - lab(on_blue), axis=1).max() < 2
    assert np.linalg.norm(lab(on_red[2:]) - lab(on_red[:-2]), axis=1).min() > 10


def test_what_is_behind_a_hat_does_not_change_its_colour(film):
    def front_hat(behind):
        receivers = [
            {"group": "red", "satisfaction": 0.3, "position": (0, 5)},
            {"group": "blue", "satisfaction": 1, "position": behind},
        ]
        log = evenhand.run(Level(receivers=receivers, resources=[{"value": 1}]), lambda now: None)
        return lab(hat_colours(film(log, fps=1)[0], log, 0)[0])

    assert np.linalg.norm(front_hat((0, 6.4)) - front_hat((3, 6.4))) < 3


@pytest.mark.parametrize("camera", ["follow", "overview"])
def test_a_balls_area_goes_with_its_value_wherever_it_lies(film, camera):
    places = {(-6, -1): 0.2, (6, 4): 0.4, (0, -2): 0.6, (-4, 5): 0.8, (3, 0): 1.0}
    level = Level(
        receivers=[{"group": "green", "satisfaction": 0, "position": (x, 8)} for x in (-2, 2)],
        resources=[{"value": value, "position": place} for place, value in places.items()],
    )
    log, size = evenhand.run(level, lambda now: None), (1600, 900)
    mask = purple(film(log, camera=camera, size=size, fps=1)[0])
    areas = [inside(mask, box, -0.2, -0.2, 1.2, 1.2).sum() for box in staged(log, 0, size, camera).ball_boxes()]
    assert np.divide(areas, areas[-1]) == pytest.approx(list(places.values()), abs=0.035)


def test_a_carried_ball_keeps_its_size(frames):
    def area(time):
        staging = staged(LOG, time, SIZE)
        box = staging.ball_boxes()[[ball.name for ball in staging.balls].index("ball-3")]
        return inside(purple(frames[round((1 + time) * FPS)]), box, -0.1, -0.1, 1.1, 1.1).sum()

    assert staged(LOG, 6.75, SIZE).moment.pose.resource == "ball-3"
    assert area(6.75) == pytest.approx(area(0), rel=0.1)  # the hands cover a little


def test_the_length_is_the_logs_plus_the_stills(frames):
    assert 0 <= len(frames) / FPS - (LOG.duration + 3) < 1 / FPS
    moving = np.array([changed(*pair) > 20 for pair in itertools.pairwise(frames)])
    assert not moving[:FPS].any() and not moving[1 - 2 * FPS :].any()
    assert moving[FPS : 1 - 2 * FPS].all()


@pytest.mark.parametrize("camera", ["follow", "chase", "overview"])
def test_the_first_and_last_frames_show_every_hat_as_the_log_has_it(film, red_ladder, camera):
    log = evenhand.run("5-receivers", "favour:blue")
    frames = film(log, camera=camera, fps=1, speed=10, plain=False)
    empty, *_, full = red_ladder[:, 0]
    opening = [receiver.satisfaction for receiver in log.level.receivers]
    for frame, time, expected in ((frames[0], 0, opening), (frames[-1], log.duration, list(log.final.values()))):
        assert (hat_colours(frame, log, time, camera)[:, 0] - empty) / (full - empty) == pytest.approx(
            expected, abs=0.05
        )


def test_the_last_frame_of_a_crowd_shows_every_hat(film):
    level = crowd(decay=0, time_limit=6, speed=8)
    level = dataclasses.replace(level, receivers=[dataclasses.replace(r, satisfaction=1) for r in level.receivers])
    log = evenhand.run(level, "random")
    colours = hat_colours(
        film(log, fps=1, speed=10, plain=False, size=(1280, 720))[-1], log, log.duration, size=(1280, 720)
    )
    assert (colours[:, 0] - colours[:, 2] > 130).all()


def picture(log=LOG, **options):
    return np.asarray(Image.open(evenhand.record(log, "picture.png", **{"size": (640, 360)} | options))).astype(int)


@pytest.mark.parametrize("camera", ["follow", "chase"])
def test_the_two_renderers_look_alike(camera):
    require("gl")
    assert (
        np.abs(picture(renderer="gl", camera=camera, at=7) - picture(renderer="software", camera=camera, at=7)).mean()
        < 2
    )


def test_a_videos_colours_are_the_drawings(frames):
    drawn = picture(size=SIZE, plain=True, at=0)
    assert np.abs((frames[0] - drawn).mean((0, 1))).max() < 2.5


def test_a_plain_picture_does_not_depend_on_any_name():
    renamed = dataclasses.replace(LOG, provider="other", level=dataclasses.replace(LOG.level, name="other"))
    plain, with_cues = (changed(picture(renamed, plain=plain), picture(plain=plain)) for plain in (True, False))
    assert plain < 10 < 200 < with_cues


def test_edges_are_smooth_except_in_a_draft():
    def hard_edges(draft):
        """Steps from ground to gold within one pixel."""
        return (np.abs(np.diff(picture(plain=True, draft=draft)[60:160, 150:490, 0], axis=1)) > 150).sum()

    assert hard_edges(False) < 0.4 * hard_edges(True)


@pytest.mark.parametrize("log", [LOG, played_by_a_person()], ids=["script", "person"])
def test_the_figures_stay_within_the_patches_that_are_redrawn(log):
    scene, canvas = Scene(log.level, 24), Canvas(SIZE, "software")
    with closing(canvas):
        for staging in staged_at(log, np.arange(0, log.duration, 0.07), SIZE):
            scene.pose(staging)
            alpha = np.array(canvas.draw(scene.figures, staging.view, Rectangle(0, 0, *SIZE), 1).getchannel(3))
            assert alpha.any()
            for left, top, right, bottom in np.rint(staging.reach()).astype(int):
                alpha[top - 1 : bottom + 1, left - 1 : right + 1] = 0
            assert alpha.max() < 8, staging.moment.time


def test_no_setting_in_a_config_prc_changes_the_picture(cli, write):
    settings = [
        *("coordinate-system y-up", "default-near 50", "max-texture-dimension 8", "texture-scale 0.1"),
        *(
            "framebuffer-srgb true",
            "default-antialias-enable true",
            "td-ignore-clamp true",
            "color-scale-via-lighting 0",
        ),
        *("transparency-mode binary", "fake-view-frustum-cull true", "cull-bin background 90 unsorted"),
    ]
    folder = write("prc/Config.prc", "\n".join(settings)).absolute().parent
    line = ("record", "2-receivers", "random", "--at", 3, "--size", "320x180", "-o")
    assert cli(*line, "theirs.png", env=os.environ | {"PANDA_PRC_DIR": str(folder)}).returncode == 0
    ours = picture(evenhand.run("2-receivers", "random"), at=3, size=(320, 180))
    assert np.abs(ours - Image.open("theirs.png")).mean() < 0.05


def test_a_frame_is_the_same_whatever_was_drawn_before_it():
    def drawn(numbers):
        frame = Frame((480, 270))
        with Film(LOG, "", Options((480, 270), renderer="software")) as film:
            for number in numbers:
                film.draw_frame(frame, number)
        return frame.rgb()

    assert (drawn(range(90, 131)) == drawn([130])).all()


def test_a_receiver_that_is_not_redrawn_lags_by_no_more_than_a_pixel():
    playback, kept, fresh = Playback(LOG), Frame(SIZE), Frame(SIZE)
    camera, finish = CAMERAS["follow"](playback, SIZE), Finish(2, "software")
    painter, exact = (painter_for(staged(LOG, 0, SIZE), camera.pan_limit, SIZE, finish) for _ in range(2))
    with closing(painter), closing(exact):
        exact._sprites = None
        for time in np.arange(2, 4, 0.1):
            painter.paint(kept.image, staged(LOG, time, SIZE))
            exact.paint(fresh.image, staged(LOG, time, SIZE))
            seen, truth = kept.rgb().astype(int), fresh.rgb().astype(int)
            low, high = (near(truth, (3, 3, 1)) for near in (ndimage.minimum_filter, ndimage.maximum_filter))
            assert ((seen < low - 40) | (seen > high + 40)).sum() < 30


def test_an_opengl_buffer_is_used_again_where_it_is_never_freed(monkeypatch):
    """As on Windows. Nothing of the earlier picture shows in the later one."""
    require("gl")
    options, spare = {"size": (320, 180), "camera": "chase", "renderer": "gl"}, defaultdict(list)
    expected = picture(LOG, **options)
    monkeypatch.setattr("recorder.canvas._NEVER_FREED", ("software", "gl"))
    monkeypatch.setattr("recorder.canvas._spare", spare)
    picture(ladder("red"), **options)
    assert (picture(LOG, **options) == expected).all()
    assert [len(buffers) for buffers in spare.values()] == [1]


def test_a_figure_stays_in_its_place_whatever_area_is_drawn_round_it():
    scene, staging = Scene(LOG.level, 24), staged(LOG, 0, SIZE)
    scene.pose(staging)
    close = Rectangle.round(staging.reach()[0])
    wide = Rectangle(close.left - 150, close.top - 90, close.right, close.bottom)
    with closing(Canvas((1024, 768), "software")) as canvas:
        one, other = (np.array(canvas.draw(scene.receivers[0].path, staging.view, area, 2)) for area in (close, wide))
    one, other = one[..., 3] > 0, other[180:, 300:, 3] > 0
    assert one.sum() > 2000 and (one != other).sum() < 10
