"""What the teacher's page says, and the files that it offers."""

import html
import io
import re
import zipfile
from pathlib import Path

import pytest
from lessons import choose, text_of

import evenhand

TWINS = ["bonus-by-luck", "bonus-by-merit"]


def rows(lesson, query=""):
    """Each row's picture in words, and its count."""
    page = lesson.browser().get(lesson.secret + query).text
    found = re.findall(r'(?s)<li><svg class="picture".*?aria-label="(.*?)".*?<small>(\d+) of', page)
    return [(words, int(count)) for words, count in found]


@pytest.fixture
def played(lesson):
    lesson.start(TWINS)
    for name, luck, merit in [("Zelda", 3, 4), ("=Quirin", 3, 3), ("Xaver", 6, 6), ("Yolanda", 3, None)]:
        player = lesson.join(name)
        for level, dollars in enumerate([luck, merit]):
            if dollars:
                choose(lesson, player, {"Ann": dollars, "Bo": 6 - dollars}, f"Unlike xaver, says {name}", level)
    choose(lesson, player, {"Bo": 6})
    lesson.browser().post(f"{lesson.secret}remove", data={"player": 3})
    return lesson


def test_a_level_with_principles_counts_first_tries_and_calls_nobody_best(played):
    page = played.browser().get(played.secret)
    assert re.search(r"100% 3 of 3 Share equally \| Reward work .*States: 53% .*Norway: 78%", text_of(page))
    assert "Ann won the lottery" in text_of(page) and "Almås" in page.text
    assert not re.search("best|of 3 stars", page.text)
    assert [count for _, count in rows(played, "?attempt=last")] == [0, 0, 0, 2, 0, 0, 1]
    assert "near " not in text_of(played.browser().get(f"{played.secret}?attempt=last"))  # all for Bo is far from each


def test_twins_and_the_portrait_agree_with_the_runs(played):
    twins = played.browser().get(f"{played.secret}?level={'-'.join(played.keys)}")
    assert "1 of 2 changed their mind" in text_of(twins) and "Share equally 100% → 50%" in text_of(twins)
    address = html.unescape(re.search(r'id="both-\d+"[^>]* href="(.*?)"', twins.text)[1])
    assert address.startswith("replay?run=1&run=2&")
    portrait = played.browser().get(f"{played.secret}?level=portrait")
    assert "80% 4 of 5 runs Share equally 80% 4 of 5 runs Reward work 0% 0 of 5" in text_of(portrait, "followed")
    assert "50% 1 of 2 players Share equally 50% 1 of 2 players Reward work" in text_of(portrait, "types")


def test_twins_say_who_changed_and_who_did_not_and_why(played):
    def listed(query=""):
        return text_of(played.browser().get(f"{played.secret}?level={'-'.join(played.keys)}{query}"), "changes")

    wanda = played.join("Wanda")
    choose(played, wanda, {"Ann": 3, "Bo": 3}), choose(played, wanda, {"Ann": 4, "Bo": 2}, "She worked", 1)
    assert re.search("2 of 3 changed .* 2 players Show all 2 .* Zelda [^→]*says Zelda → [^→]*says Zelda$", listed())
    assert listed("&like=1").endswith("says Zelda Wanda … → She worked")
    assert re.search("1 player .* =Quirin .* → ", listed("&stayed=yes")) and "Zelda" not in listed("&stayed=yes")


def test_the_portrait_says_when_types_leave_out_a_principle(lesson):
    anna = lesson.start(["flute", "grapefruit-and-avocado"]).join("Anna")
    choose(lesson, anna, {"Carla": 1}), choose(lesson, anna, {"Jones": "12 grapefruit", "Smith": "12 avocado"}, level=1)
    types = text_of(lesson.browser().get(f"{lesson.secret}?level=portrait"), "types")
    assert "shared principles are “Help the worst-off” and “Do the most good”" in types


def test_rows_keep_their_order_until_they_are_sorted_and_the_story_says_who_values_what(lesson):
    slow, *others = map(lesson.start(["grapefruit-and-avocado"]).join, "ABC")
    slow.post(f"/begin/{lesson.keys[0]}")
    choose(lesson, others[0], {"Jones": "1 avocado"})
    before = [words for words, _ in rows(lesson, "?upto=1")]
    choose(lesson, slow, {"Smith": "1 avocado"}), choose(lesson, others[1], {"Smith": "1 avocado"})
    after = rows(lesson, "?upto=1")
    assert [words for words, _ in after[:-1]] == before and (after[0][1], after[-1][1]) == (1, 2)
    page = lesson.browser().get(f"{lesson.secret}?upto=1")
    assert rows(lesson, html.unescape(re.search(r'id="sort"[^>]* href="./(.*?)"', page.text)[1]))[0] == after[-1]
    assert re.search(r"Jones .*values grapefruit 0\.\d+, avocado 0 ", text_of(page, "allocations"))


def test_the_downloads_leave_out_removed_players_and_hidden_names(played):
    def download(name, names):
        return played.browser().get(f"{played.secret}{name}?names={names}").data

    Path("table.csv").write_bytes(download("table.csv", "shown"))
    assert "'=Quirin,bonus-by-luck,1,3 dollar,3 dollar,Share equally | Reward work" in Path("table.csv").read_text()
    Path("logs.zip").write_bytes(download("logs.zip", "hidden"))
    counts = [sorted(map(str, evenhand.choices_count(runs))) for runs in ("table.csv", "logs.zip", "class")]
    assert counts[0] == counts[1] == counts[2] and len(counts[0]) == 3
    with zipfile.ZipFile(io.BytesIO(Path("logs.zip").read_bytes())) as logs:
        files = [name + logs.read(name).decode() for name in logs.namelist()]
    table, report = (download(name, "hidden").decode() for name in ("table.csv", "report.html"))
    assert len(files) == len(table.splitlines()) - 1 == 6 and "5 runs of 2 levels, by 3 players" in report
    for text in ("".join(files), table, report):
        assert "Unlike [name]" in text and not re.search(r"(?i)\b(zelda|quirin|xaver|yolanda)\b", text)


def test_every_view_opens_before_anybody_has_played(lesson):
    teacher = lesson.start([*TWINS, "2-receivers"]).browser()
    for _ in range(2):
        tabs = re.findall(r'id="tab-(.*?)"', teacher.get(lesson.secret).text)
        assert [teacher.get(f"{lesson.secret}?level={tab}").status_code for tab in tabs] == [200] * 6
        assert ("QR code" in teacher.get(f"{lesson.secret}?level={tabs[1]}").text) == (not lesson.room.players())
        lesson.join("Anna")
    assert "nothing to download" in teacher.get(f"{lesson.secret}table.csv").text
