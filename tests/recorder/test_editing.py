"""Parts of a run, captions, storyboards, bare pictures, GIF colours, notes and workers."""

import numpy as np
import pytest
from PIL import Image
from seeing import changed, decode, inside, purple, staged

import evenhand
from evenhand import Give, InputError
from recorder.film import Film
from recorder.options import Options
from recorder.timing import stills_of

SIZE = (480, 270)
LOG = evenhand.run("2-receivers", "favour:red")


def picture(log=LOG, **options):
    return np.asarray(Image.open(evenhand.record(log, "a.png", **{"size": SIZE, "draft": True} | options))).astype(int)


def test_a_part_at_another_speed_shows_the_runs_own_moments():
    frames, _ = decode(evenhand.record(LOG, "a.mp4", size=SIZE, fps=2, draft=True, start=2, end=6, speed=2))
    assert len(frames) == 2 * (1 + 2 + 2)
    for frame, time in ((0, 2), (3, 3), (5, 5), (-1, 6)):
        assert changed(frames[frame], picture(at=time)) < 0.3 * changed(frames[frame], picture(at=time - 1))


def test_a_caption_stays_until_the_next_and_never_shows_in_a_plain_picture():
    captions, notes = {2: "Red goes first", 4: ""}, []
    differences = [changed(picture(at=at, captions=captions, on_warning=len), picture(at=at)) for at in (1, 3, 5)]
    assert differences[0] == differences[2] == 0 and differences[1] > 300
    assert not changed(picture(at=3, plain=True, captions=captions, on_warning=notes.append), picture(at=3, plain=True))
    assert notes == ["--caption has no effect with --plain, which has no text."]


def test_a_strategys_reason_shows_except_in_a_plain_picture():
    told, silent = (
        evenhand.run("2-receivers", lambda now, why=why: Give(now.resources[0], "red-1", why=why))
        for why in ("She has least", "")
    )
    assert changed(picture(told, at=1), picture(silent, at=1)) > 100
    assert not changed(picture(told, at=1, plain=True), picture(silent, at=1, plain=True))


@pytest.mark.parametrize(("logs", "at"), [(1, 1), (2, 1), (1, [1, 2])], ids=["alone", "side-by-side", "storyboard"])
def test_the_middle_of_a_long_label_is_not_cut(logs, at):
    one, other = (
        picture(
            [LOG] * logs, at=at, size=(800, 450), labels=[f"Rawls, naively: the least {word} well off first"] * logs
        )
        for word in ("WWW", "iii")
    )
    assert changed(one, other) > 50


def test_a_storyboard_has_the_start_each_delivery_and_the_end():
    stills = stills_of(LOG, Options(moments=("deliveries",), kind=".png"))
    assert [still.time for still in stills] == [0, *(delivery.time for delivery in LOG.deliveries), LOG.duration]


def test_the_last_panel_shows_who_got_what(cli):
    LOG.save("a.json")
    assert cli("record", "a.json", "--at", "end", "--at", 0, "--plain", "--draft", "-o", "a.png").returncode == 0
    first, last = (np.nonzero(purple(half)) for half in np.array_split(np.asarray(Image.open("a.png")), 2, axis=1))
    red_is_left = LOG.level.receivers[0].position < LOG.level.receivers[1].position
    assert len(first[0]) > 500 and len(last[0]) > 200
    assert ((last[1] < 320) == red_is_left).all()


def test_bare_is_transparent_in_a_picture_and_white_in_a_video_and_the_hats_keep_their_ground():
    bare = picture(bare=True, plain=True, at=0)
    assert not bare[[0, 0, -1, -1], [0, -1, 0, -1], 3].any() and set(np.unique(bare[..., 3])) == {0, 255}
    assert not (bare[..., 1] - bare[..., [0, 2]].max(-1) > 45).any()  # no grass or leaves
    with Film(LOG, "", Options(SIZE, plain=True, bare=True)) as film:
        for hat in film.staging(0).hats():
            beside = inside(bare, hat, 0, 0, 0.15, 0.3).mean((0, 1))
            assert beside == pytest.approx((70, 63, 62, 255), abs=12)
    frames, _ = decode(evenhand.record(LOG, "a.mp4", size=SIZE, fps=1, end=1, bare=True, plain=True))
    assert frames[:, :4, :4].min() > 250


def test_a_gifs_hats_have_the_pictures_colours_at_every_opacity():
    receivers = [{"group": "red", "satisfaction": step / 20} for step in range(1, 8)]
    log = evenhand.run(evenhand.Level(receivers=receivers, resources=[{"value": 1}]), lambda now: None)
    frame = decode(evenhand.record(log, "a.gif", size=(640, 360), fps=1, plain=True, draft=True))[0][0]
    drawn = picture(log, size=(640, 360), plain=True)
    for hat in staged(log, 0, (640, 360)).hats():
        gif, png = (inside(image, hat, 0.38, 0.42, 0.62, 0.8) for image in (frame, drawn))
        assert np.abs(gif - png).max() < 14 and (gif[..., 0] > gif[..., 1]).all()


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webm"])
def test_any_number_of_workers_make_the_same_video(name):
    look = {"size": (160, 90), "fps": 25, "end": 2, "captions": {1: "One"}}
    (alone, meta), (shared, _) = (decode(evenhand.record(LOG, name, jobs=jobs, **look)) for jobs in (1, 2))
    assert (len(alone), meta["duration"]) == (125, 5)
    assert (alone == shared).all()
    assert name != "a.gif" or Image.open(name).n_frames == 125


@pytest.mark.parametrize(
    ("name", "options", "note"),
    [
        ("a.png", {"fps": 10, "speed": 2}, "--fps and --speed have no effect on a .png."),
        ("a.png", {"at": 1, "end": 2}, "--to has no effect on a .png, except"),
        ("a.png", {"end": 99}, "--to 99 has no effect: the run ends at"),
        ("a.png", {"at": 1, "captions": {2: "Later"}}, "the caption at 2 s has no effect"),
        ("a.png", {"labels": ["\U0010ffff"]}, "Install a font"),
        ("a.html", {"start": 1}, "--from has no effect on a .html page"),
    ],
)
def test_an_option_without_effect_gets_a_note(name, options, note):
    notes = []
    evenhand.record(LOG, name, size=(64, 36), draft=True, on_warning=notes.append, **options)
    assert len(notes) == 1 and note in notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": 3, "end": 2}, "after the start"),
        ({"start": 99}, "the run ends at"),
        ({"speed": 0}, "from 0.05 to 100"),
        ({"captions": "1=Hello"}, "seconds with texts"),
        ({"captions": {-1: "Hello"}}, "0 or more"),
        ({"captions": [(1, "Hello")] * 500}, "over 1,000 letters"),
        ({"font": "none.ttf"}, "no such font"),
        ({"font": __file__}, "not a font"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        evenhand.record(LOG, "a.mp4", **options)


def test_a_picture_at_the_end_shows_the_runs_end_as_its_note_says():
    notes = []
    assert not changed(picture(at="end", end=2, on_warning=notes.append), picture(at="end"))
    assert "--to has no effect" in notes[0]
