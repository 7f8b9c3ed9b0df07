"""What every report shares."""

import re
from pathlib import Path

import matplotlib
import pytest
from chromium import browser as browser

import evenhand
from evenhand import InputError
from evenhand.reports.cells import Best, percent
from evenhand.reports.drawing import Panel, grid_of, name_rows
from evenhand.reports.estimates import Estimate
from evenhand.reports.labels import labels_of
from evenhand.reports.page import Destination, Section, Table

NAMES = [f"hand-ins/week 3/{who}_{n}_assignsubmission_file/strategy.py" for n, who in enumerate(["Ann", "Anna", "Bo"])]


def write_report(out=None, figures=None):
    def draw(axes):
        name_rows(axes, NAMES)
        return {"_a $x$ line": axes.plot([0, 1, 0], range(3))[0]}

    plot = grid_of("both", "", [Panel(name, draw, [{"panel": name}]) for name in ("one", "two")], 2, wide=True)
    tables = [
        Table(
            "Wide", [{"who": name} | {f"score {n}": Estimate(0.95, 0.1, (0, 1)) for n in range(8)} for name in NAMES]
        ),
        Table("Middling", [{"who": "Ann", "said": "word " * 40, "mean": Best("0.5 ±0.1"), "min": 0.25, "gap": None}]),
        Table("Narrow", [{"who": "Ann", "mean": 0.5}]),
    ]
    Destination.of(out, figures).write(NAMES[0], NAMES[1], [Section(NAMES[2], plots=[plot], tables=tables)])


def test_each_panel_is_a_figure_as_wide_as_a_column():
    write_report(figures="figs")
    stems = ["01-both", "01_01-both-one", "01_02-both-two"]
    assert sorted(p.name for p in Path("figs").iterdir()) == [
        s + end for s in stems for end in (".csv", ".pdf", ".svg")
    ]
    assert Path("figs/01_02-both-two.csv").read_text(encoding="utf-8-sig").split() == ["panel", "two"]
    assert re.search(rb"/MediaBox \[ 0 0 252 ", Path("figs/01_02-both-two.pdf").read_bytes())  # points: 89 mm


def test_a_users_style_changes_nothing_and_is_left_as_it_was():
    write_report("plain.html")
    theirs = {"text.usetex": True, "font.size": 30, "savefig.bbox": "tight", "svg.fonttype": "none"}
    with matplotlib.style.context(["dark_background", theirs]):
        write_report("styled.html")
        assert matplotlib.rcParams["text.usetex"]
    assert Path("styled.html").read_bytes() == Path("plain.html").read_bytes()


def test_nothing_lies_off_a_screen_and_no_plot_shrinks_much(browser):
    write_report("report.html")
    page = browser.new_page()
    for width in (360, 390, 600, 820, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(Path("report.html").absolute().as_uri())
        right = (
            "Math.max(...[...document.querySelectorAll('td, img, h1, a')].map(e => e.getBoundingClientRect().right))"
        )
        assert page.evaluate(right) <= width == page.evaluate("document.documentElement.scrollWidth")
        assert page.locator("img").evaluate("img => img.width / img.naturalWidth") > 0.9
        assert page.locator("th", has_text="mean").last.is_visible()
    assert page.locator("strong").inner_text() == "0.5" and page.locator("small").first.inner_text() == "+0.050 -0.100"
    page.close()


def test_a_percentage_is_rounded_as_by_hand():
    assert " ".join(map(percent, (0, 0.004, 3 / 24, 15 / 24, 0.996, 1))) == "0% <1% 13% 63% >99% 100%"


def test_long_names_keep_what_tells_them_apart():
    assert labels_of([*NAMES, "best:min"], 22) == ["…Ann_0…", "…Anna_1…", "…Bo_2…", "best:min"]
    nested = [f"{'x' * 30}/{group}/{who}/mine.py" for group in "ab" for who in ("ann", "bob")]
    assert labels_of(nested, 22) == ["…a/ann/…", "…a/bob/…", "…b/ann/…", "…b/bob/…"]
    twins = labels_of([f"{'x' * 30}{n}{'y' * 30}" for n in range(12)], 22)
    assert len(set(twins)) == 12 and max(map(len, twins)) <= 22


@pytest.mark.parametrize("where", [{"out": "file/c.html"}, {"out": "folder.html"}, {"figures": "file"}])
def test_a_place_that_cannot_be_written_is_refused_before_any_run(write, where):
    write("file", "")
    Path("folder.html").mkdir()
    asked = []
    with pytest.raises(InputError, match=re.escape(str(Path(*where.values())))):
        evenhand.compare("2-receivers", asked.append, jobs=1, **where)
    assert not asked
