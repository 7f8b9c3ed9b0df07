"""The one report of what people did."""

import dataclasses
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from chromium import browser as browser
from pages import Page

import evenhand
from evenhand.choices.entries import entry_of
from evenhand.choices.report import report_of

MERIT, LUCK = "need-or-merit", "need-or-luck"


@cache
def run_of(level, ann):
    return entry_of(evenhand.run(level, {"Ann": ann, "Bo": 5 - ann}))


def entries_of(level, anns, condition="", first=0):
    keys = {"provider": "human", "condition": condition}
    return [dataclasses.replace(run_of(level, ann), person=f"p{n}", **keys) for n, ann in enumerate(anns, first)]


def section(report, title):
    return next((one for one in report.sections if one.title == title), None)


def test_opposite_arms_open_the_report():
    report = report_of(entries_of(MERIT, [0] * 16, "a") + entries_of(MERIT, [2] * 16, "b", 16))
    first, second, _ = report.headline.splitlines()
    assert first.startswith("The conditions differ") and first.endswith("(Holm's p < 0.001).")
    assert second.startswith("In a, all 16 people gave 5 to Bo. In b, all 16 people gave 2 to Ann and 3 to Bo")


@pytest.mark.parametrize("seed", range(16))
def test_the_headline_never_contradicts_the_tables(seed):
    rng, entries, chosen = random.Random(seed), [], {}
    levels, arms = rng.choice([[MERIT], [MERIT, LUCK]]), rng.choice([[""], ["a", "b"]])
    for place, arm in enumerate(arms):
        people = rng.choice([2, 4, 12, 30])
        for level in levels:
            anns = rng.choices(range(6), [rng.random() ** 5 for _ in range(6)], k=people)
            entries += entries_of(level, anns, arm, 100 * place)
            where = f"In {arm}" if arm and levels == [MERIT] else f"On “{evenhand.load_level(level).title}”"
            chosen.setdefault(where, Counter()).update(anns)
    report = report_of(entries, seed=seed)
    for where, counts in chosen.items():
        (ann, most), *others = counts.most_common()
        said = re.search(rf"{where}, ([^.]*)\.", report.headline)[1]
        ties = sum(count == most for _, count in others)
        if most == 1:
            assert said.startswith(f"no two of the {counts.total()} ")
            continue
        assert f"{most} of {counts.total()}" in said or (said.startswith(f"all {most} ") and not others)
        assert said.startswith(f"no allocation was the commonest: {ties + 1} ") == bool(ties)
        assert said.startswith(("most ", "all ")) == (2 * most > counts.total())
        assert ties or re.findall(r"(\d) to (\w+)", said) == [
            (str(n), w) for n, w in [(ann, "Ann"), (5 - ann, "Bo")] if n
        ]
    for title, who, exists in [("conditions", "conditions", arms[1:]), ("twins", "twin levels", levels[1:])]:
        tests = section(report, f"Do the {title} differ?")
        assert bool(tests) == bool(exists) == (who in report.headline)
        if tests:
            verdict, rows = tests.paragraphs[0], tests.tables[-1].rows
            lowest = min(float(str(row["p, Holm"]).replace("< 0.001", "0")) for row in rows)
            assert verdict in report.headline and verdict.endswith(f" {rows[0]['p, Holm']}).")
            assert verdict.startswith(f"The {who} differ") == (lowest < 0.05) or lowest == 0.05
            if lowest < 0.05:
                what, a, b, *_ = map(str, rows[0].values())
                assert re.search(rf"{re.escape(what.partition(', on ')[0])} was {a} .* and {b} ", verdict)


def test_twins_are_side_by_side_with_who_changed_their_mind():
    report = report_of(entries_of(LUCK, [1, 1, 3, 2]) + entries_of(MERIT, [1, 4, 4]))
    twins = section(report, "Need or luck and Need or merit")
    assert "Of the 3 who played both “Need or luck” and “Need or merit”, 2 chose differently" in twins.paragraphs[-1]
    assert [row["who"] for row in twins.tables[0].rows] == ["p1", "p2"]
    _, (on_luck, on_merit) = twins.gallery.rows[0]
    assert (on_luck.bars[0].share, on_merit.bars[0].share, on_luck.text) == (0.5, 1 / 3, "Help the worst-off")


def test_arms_that_play_twins_and_share_a_level_are_tested_once_on_each():
    entries = entries_of(LUCK, [1] * 8, "a") + entries_of(MERIT, [4] * 8, "b", 8)
    entries += entries_of("bonus-by-luck", [3] * 8, "a") + entries_of("bonus-by-luck", [3] * 8, "b", 8)
    report = report_of(entries)
    for table in section(report, "Do the conditions differ?").tables:
        assert {row["what"].partition(", on ")[2] for row in table.rows} == {"bonus-by-luck", f"{LUCK} | {MERIT}"}
    assert report.headline.startswith("The conditions differ") and not section(report, "Do the twins differ?")


@pytest.mark.parametrize(("arms", "first"), [(("", ""), 0), (("a", "b"), 20)], ids=["both twins", "one each"])
def test_equal_choices_on_twins_are_no_difference_although_a_principle_asks_otherwise(arms, first):
    """Four for Ann rewards work after merit, and not after luck."""
    report = report_of(entries_of(LUCK, [4] * 20, arms[0]) + entries_of(MERIT, [4] * 20, arms[1], first))
    assert "There is no clear difference between the" in report.headline and " differ:" not in report.headline


def test_people_in_two_conditions_have_a_type_and_may_change_their_mind_in_each():
    entries = entries_of(LUCK, [1] * 3, "a") + entries_of(MERIT, [1] * 3, "a")
    report = report_of(entries + entries_of(LUCK, [3] * 3, "b") + entries_of(MERIT, [4] * 3, "b"))
    assert "was “Help the worst-off” in a (3 of 3), and “Reward work” in b (3 of 3)." in report.headline
    assert section(report, "Need or luck and Need or merit").tables[0].rows[0]["people"] == 3


def test_the_headline_says_if_the_types_leave_out_what_people_follow():
    """The level `bonus-by-luck` does not offer to help the worst-off."""
    report = report_of(entries_of(LUCK, [1, 1, 3]) + entries_of("bonus-by-luck", [3, 3, 3]))
    assert "But 2 of 3 were nearer to a principle that only some levels offer." in report.headline
    assert "only some levels offer (“Help the worst-off”)" in section(report, "Types").notes[-1]


def test_a_spreadsheet_gives_types_and_a_test_on_a_page_that_fits_a_phone(write, browser):
    lines = ["participant,condition,level,Ann,Bo,reason"]
    for number in range(100):
        arm, anns = ("<i>need", (1, 1)) if number % 2 else ("work", (4, 3) if number % 10 else (1, 1))
        lines += [
            f"p{number},{arm},{level},{ann},{5 - ann},<b>so" for level, ann in zip((MERIT, LUCK), anns, strict=True)
        ]
    evenhand.score_logs(write("t.csv", "\n".join(lines)), by="condition", out="r.html")
    page = Page("r.html")
    assert page.is_self_contained() and "svg" in page.tags and "b" not in page.tags and "<i>need" in page.text
    assert (
        "the commonest type was “Help the worst-off” in <i>need (50 of 50), and “Reward work” in work (40 of 50)."
        in page.text
    )
    assert "Reward work work 40 40 80% 67% to 89%" in " ".join(page.text.split())
    phone = browser.new_page(viewport={"width": 390, "height": 844})
    phone.goto(Path("r.html").absolute().as_uri())
    assert phone.evaluate("document.documentElement.scrollHeight") < 7000
    phone.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.close()


def test_published_figures_stand_beside_the_shares_also_where_nobody_chose_so():
    log = evenhand.run("bonus-by-luck", {"Ann": 6})
    gallery = report_of([entry_of(log)]).sections[0].gallery
    shares = {column.text: [bar.share for bar in column.bars] for _, (column,) in gallery.rows if column.text}
    assert shares["Let each keep their own"] == pytest.approx([1, 0.294, 0.138], abs=1e-3)
    assert shares["Share equally | Reward work"] == pytest.approx([0, 0.535, 0.784], abs=1e-3)
    (figure,) = gallery.figures
    assert "Almås" in gallery.caption and figure.files[".pdf"]().startswith(b"%PDF")
    assert [figure.data[0][key] for key in ("allocation", "count", "of")] == ["Ann: 6 dollar; Bo: nothing", 1, 1]
