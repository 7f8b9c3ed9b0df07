"""A replay in one page."""

import base64
import functools
import gzip
import html
import json
import re
from pathlib import Path

import numpy as np
import pytest
from chromium import COUNT_FRAMES, NO_WEBGL, UPRIGHT, browser, opened, screenshot, violations  # noqa: F401
from PIL import Image
from playwright.sync_api import expect
from seeing import changed, hat_colour, lab, staged

import evenhand
from evenhand import Give, InputError, Level
from game.ledger import satisfaction_at
from recorder.options import Options
from recorder.page import stage
from recorder.page.cast import course_of
from recorder.page.replay import replay_page

# ruff: noqa: F811
SIZE = (640, 360)
SMALL = {"width": 320, "height": 320}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A page that shows one run so many times."""
    folder, log = tmp_path_factory.mktemp("replays"), evenhand.run("2-receivers", "random")
    return functools.cache(lambda runs: evenhand.record([log] * runs, folder / f"{runs}.html", draft=True))


def contents_of(page):
    return gzip.decompress(base64.b64decode(re.search('text/plain">([^<]*)', page)[1])).decode()


def ready(opened, path, fragment="", script="", **device):
    page = opened(Path(path).absolute().as_uri() + fragment, script, offline=True, **device)
    page.wait_for_selector("main[aria-busy=false]")
    return page


@pytest.mark.parametrize(("camera", "seconds"), [("follow", 6.6), ("chase", 2.5)])
def test_the_page_shows_what_the_picture_of_that_moment_shows(opened, camera, seconds):
    log = evenhand.run("5-receivers", lambda now: None if now.time > 5 else Give(now.resources[0], "red-1"))
    looks = {"size": SIZE, "plain": True, "camera": camera}
    picture = np.array(Image.open(evenhand.record(log, "run.png", at=seconds, **looks)))
    viewport = {"width": SIZE[0], "height": SIZE[1] + 56}  # with the controls
    page = ready(opened, evenhand.record(log, "run.html", **looks), f"#t={seconds}", pixels=True, viewport=viewport)
    shown = screenshot(page)[: SIZE[1]]
    hats = [hat for hat in staged(log, seconds, SIZE, camera).hats() if min(hat) > 0 and hat.right < SIZE[0]]
    assert len(hats) == 5 or (hats and camera == "chase")
    for hat in hats:
        assert lab(hat_colour(shown, hat))[0] == pytest.approx(lab(hat_colour(picture, hat))[0], abs=3)
    assert changed(shown, picture) < 0.005 * SIZE[0] * SIZE[1]


def test_two_runs_play_side_by_side_on_a_phone(opened):
    def strategy(now):
        return None if now.deliveries else Give("ball-4", "red-1", why="<b>has least</b>")

    logs = [evenhand.run("3-receivers", strategy), evenhand.run("2-receivers", "neediest-first")]
    out = evenhand.record(logs, "both.html", labels=["</script><b>$title", "Bo"], draft=True)
    page = ready(opened, out, script=COUNT_FRAMES, **UPRIGHT)
    first, second = page.locator(".run").all()
    expect(page.locator("h2")).to_have_text(["</script><b>$title", "Bo"])
    assert first.bounding_box()["y"] < second.bounding_box()["y"] and violations(page) == []
    drawn = page.evaluate("drawn")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("drawn") == drawn

    page.get_by_role("slider").press("ArrowRight")
    expect(first.locator(".why")).to_have_text("<b>has least</b>")
    for _ in range(2):
        page.get_by_role("button", name="Next delivery").tap()
    later = max(log.deliveries[0].time for log in logs)
    assert float(page.get_by_role("slider").input_value()) == pytest.approx(later)
    expect(first.locator(".tag", has_text="red-1").locator(".number")).to_have_text(f"{logs[0].final['red-1']:.2f}")
    expect(first.locator(".scores")).to_be_visible()
    expect(second.locator(".scores")).to_be_hidden()

    page.get_by_role("slider").fill(str(int(logs[1].duration)))
    page.get_by_role("combobox", name="Speed").select_option("4")
    page.get_by_role("button", name="Play").tap()
    expect(second.locator(".scores")).to_be_visible()
    expect(second.locator(".scores")).to_contain_text(f"(GC){evenhand.score(logs[1])['gc']:.3f}")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


KEEP_CONTEXTS = """
    window.contexts = [];
    const get = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        const context = window.refused && kind === "webgl" ? null : get.call(this, kind, options);
        if (kind === "webgl" && context && !contexts.includes(context)) contexts.push(context);
        return context;
    };
    window.alive = () => contexts.filter((gl) => !gl.isContextLost());
"""


def test_twins_share_one_context_and_say_who_got_what(opened):
    gives = {"need-or-merit": {"Ann": 4, "Bo": 1}, "need-or-luck": {"Ann": 1, "Bo": 4}}
    out = evenhand.record([evenhand.run(*pair) for pair in gives.items()], "twins.html", draft=True)
    page = ready(opened, out, "#t=99", KEEP_CONTEXTS, viewport={"width": 1280, "height": 720})
    assert page.evaluate("alive().length") == 1
    expect(page.locator(".level")).to_have_text(["Need or merit", "Need or luck"])
    expect(page.locator(".got")).to_have_text(["4 × basket", "basket", "basket", "4 × basket"])
    expect(page.locator(".last h3").last).to_contain_text("Follows: Help the worst-off")
    expect(page.get_by_role("img", name="Ann gets 4 basket and ends at 0.90")).to_be_visible()


@pytest.mark.parametrize(("runs", "given_back"), [(1, True), (1, False), (2, False)])
def test_a_lost_context_pauses_the_replay_and_is_recovered(opened, recorded, runs, given_back):
    page = ready(opened, recorded(runs), "#t=3", KEEP_CONTEXTS, pixels=True, viewport=SMALL)
    before = screenshot(page)
    page.evaluate("refused = true; (switcher = alive()[0].getExtension('WEBGL_lose_context')).loseContext()")
    expect(page.get_by_role("status")).to_contain_text("paused")
    page.evaluate("refused = false" + "; switcher.restoreContext()" * given_back)
    expect(page.get_by_role("status")).to_be_hidden()
    assert changed(screenshot(page), before) == 0


def test_a_replay_works_inside_the_html_of_a_notebook(opened, recorded):
    page = html.escape(recorded(1).read_text("utf-8"))
    cell = f'<iframe sandbox="allow-scripts" srcdoc="{page}" width="600"></iframe>'
    Path("notebook.html").write_text(cell, "utf-8")
    frame = opened(Path("notebook.html").absolute().as_uri(), offline=True).frame_locator("iframe")
    frame.get_by_role("button", name="Next delivery").click()
    expect(frame.locator(".got .ball")).to_have_count(1)


def test_a_replay_that_starts_by_itself_hurries_where_time_does_not_matter(opened):
    timeless, timed = evenhand.run("flute", {"Bob": "flute"}), evenhand.run("2-receivers", lambda now: None)
    pages = [replay_page([log], ["A"], Options(kind=".html", draft=True), autoplay=True) for log in (timeless, timed)]
    assert [json.loads(contents_of(page.html))["speed"] for page in pages] == [2, 1]
    Path("run.html").write_text(pages[0].html, "utf-8")
    expect(ready(opened, "run.html", "#t=0", viewport=SMALL).locator("#speed")).to_have_value("2")


def test_a_run_of_no_length_and_a_browser_without_webgl(opened):
    out = evenhand.record(evenhand.run("2-receivers", lambda now: None), "run.html", draft=True)
    expect(ready(opened, out, viewport=SMALL).locator(".scores")).to_be_visible()
    expect(ready(opened, out, script=NO_WEBGL).get_by_role("status")).to_contain_text("WebGL is missing")


def test_the_command_writes_a_small_page_and_a_plain_one_names_no_strategy(cli):
    assert cli("record", "5-receivers", "neediest-first", "-o", "run.html", "--plain").returncode == 0
    page = Path("run.html").read_text("utf-8")
    contents = contents_of(page)
    assert len(page) < 2e6 and len(json.loads(contents)["runs"]) == 1 and "neediest" not in page + contents


def test_the_points_give_the_satisfaction_of_the_rules_at_every_tick():
    receivers = [{"group": "red", "satisfaction": 0.1, "decay": 0.07}, {"group": "red", "satisfaction": 0.9}]
    log = evenhand.run(Level(receivers=receivers, resources=[{"value": 0.3}] * 3, decay=0), "neediest-first")
    expected = np.array([list(satisfaction_at(log, tick).values()) for tick in range(1801)])
    for points, values in zip(course_of(log)["satisfaction"], expected.T, strict=True):
        assert np.interp(np.arange(1801) + 1e-9, *np.transpose(points)) == pytest.approx(values, abs=1e-9)


def test_a_page_that_would_be_too_large_is_refused(monkeypatch):
    log = evenhand.run("2-receivers", "none")
    with pytest.raises(InputError, match="from 1 to 9 logs, not 10"):
        evenhand.record([log] * 10, "run.html")
    monkeypatch.setattr(stage, "MOST_POSES", 1000)
    with pytest.raises(InputError, match=r"1,000 poses .* Use a video"):
        evenhand.record(log, "run.html")
    assert not any(Path().glob("*.html"))
