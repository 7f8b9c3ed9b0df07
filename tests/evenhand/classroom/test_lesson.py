"""A lesson in real Chromium, against the real command: a player on a phone, and the teacher at a projector."""

import csv
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from chromium import UPRIGHT, browser, opened, violations  # noqa: F401
from classes import BONUS_CLASS, QUICK_LEVEL, Pupil, give_the_bonus, hosted
from playwright.sync_api import expect

import evenhand

OUT_OF_REACH = """[...document.querySelectorAll("#tabs a, .switch, summary, .rows li, .rows a")].filter((part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    return !part.contains(document.elementFromPoint(x + width / 2, y + height - 3));
}).map((part) => part.textContent)"""


def replayed(teacher):
    return teacher.frame_locator("iframe").get_by_role("heading", level=2)


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).tap()


def test_a_phone_plays_across_a_killed_server_while_the_teachers_page_fills(opened, write):  # noqa: F811
    options = "--level", write("quick.toml", QUICK_LEVEL)
    with hosted(*options) as (server, address, secret):
        teacher = opened(secret)
        teacher.get_by_role("switch", name="quick").click()
        teacher.get_by_role("switch", name="see their results").click()
        expect(teacher.get_by_role("switch", checked=False)).to_have_count(2)
        assert secret.split("/")[-2] not in teacher.url

        phone = opened(address, **UPRIGHT)
        assert violations(phone) == []
        phone.get_by_label("Your name").fill("<i>Anna</i>")
        tap(phone, "Join")
        expect(phone.get_by_text("Closed for now")).to_be_visible()
        assert violations(phone) == []
        teacher.get_by_role("switch", name="quick").click()
        tap(phone, "Play: quick", "Start", "ball-1", "red-1")
        expect(phone.get_by_role("button", name="Take back ball-1 from red-1")).to_be_visible()
        expect(teacher.locator(".seats")).to_contain_text("<i>Anna</i>")
        server.kill()
        server.wait()

    expect(teacher.locator("#offline")).to_be_visible()
    tap(phone, "ball-2", "blue-1", "Deliver")
    with hosted(*options, port=urlsplit(address).port):
        phone.get_by_role("textbox").fill("Both end equal.")
        tap(phone, "Continue")
        expect(phone.get_by_text("Your teacher will show the scores")).to_be_visible()
        expect(teacher.locator("#reasons")).to_contain_text("Both end equal. <i>Anna</i>")
        expect(teacher.locator("#offline")).to_be_hidden()
        teacher.get_by_role("switch", name="see their results").click()
        expect(phone.get_by_role("img", name="3 of 3 stars")).to_be_visible()
        (log,) = map(evenhand.load_log, Path("class").glob("*.json"))
        assert log.final == pytest.approx({"red-1": 0.6, "blue-1": 0.6})

        Pupil(address, "Bo").play(0, [("ball-1", "blue-1")])
        teacher.get_by_role("switch", name="Names").click()
        expect(teacher.locator("#runs bdi")).to_have_text([re.compile(r"Player \d{3}")] * 2)
        best, worst = teacher.locator("#runs bdi").all_inner_texts()
        teacher.get_by_role("link", name=f"Compare {worst}").click()
        expect(teacher.get_by_text("Now choose a second run")).to_be_visible()
        teacher.reload()
        assert violations(teacher) == []
        teacher.get_by_role("link", name=f"Put beside it: {best}").click()
        expect(replayed(teacher)).to_have_text([worst, best])
        teacher.get_by_role("button", name="Close").click()
        expect(teacher.locator("iframe")).to_have_count(0)
        teacher.set_viewport_size(UPRIGHT["viewport"])
        assert violations(teacher) == []


def test_the_manuals_lesson_can_be_given_from_the_page_alone(opened):  # noqa: F811
    def press(role, name):
        teacher.get_by_role(role, name=name).first.click()

    def all_is_in_reach():
        return teacher.evaluate(OUT_OF_REACH) == []

    def shares():
        return [text.split()[0] for text in teacher.locator(".rows .many").all_inner_texts()]

    with hosted("--level", "bonus-by-luck", "--level", "bonus-by-merit") as (_, address, secret):
        teacher = opened(secret, viewport={"width": 1280, "height": 720})
        assert all_is_in_reach()
        press("link", "Join")
        pupils = [Pupil(address, f"Bot {number}") for number in range(len(BONUS_CLASS))]
        for count, name in enumerate(("A bonus by merit", "see their results", "Names"), 1):
            press("switch", name)
            expect(teacher.get_by_role("switch", checked=False)).to_have_count(count)
        give_the_bonus(pupils, 0)
        expect(teacher.locator("#people")).to_contain_text("25 runs")
        assert all_is_in_reach()
        press("switch", "A bonus by merit")
        expect(teacher.get_by_role("switch", checked=False)).to_have_count(2)
        give_the_bonus(pupils, 1)

        press("link", "A bonus by luck")
        expect(teacher.locator("#story")).to_contain_text("won the lottery")
        assert shares() == ["16%", "0%", "8%", "76%", "0%", "0%", "0%"]
        expect(teacher.locator(".rows li").nth(3)).to_contain_text(re.compile("Share equally.*53%.*78%", re.S))
        assert "best" not in teacher.locator("main").inner_text()
        assert all_is_in_reach()
        assert violations(teacher) == []

        press("link", "Both")
        expect(teacher.locator("#changes h2")).to_have_text("14 of 25 changed their mind")
        expect(teacher.locator(".shift")).to_have_text("Share equally 76% → 20%")
        expect(teacher.locator(".headline")).to_contain_text(
            [re.compile("76%.*53%", re.S), re.compile("20%.*15%", re.S)]
        )
        expect(teacher.locator("#changes .why").first).to_contain_text(re.compile("9 players.*lottery.*did more", re.S))
        assert all_is_in_reach() and violations(teacher) == []
        press("link", "Who did not")
        expect(teacher.locator("#changes h3")).to_have_text(["5 players", "4 players", "2 players"])

        press("link", "Compare Ann: 3 dollar")
        expect(teacher.get_by_text("Now choose a second run")).to_be_visible()
        assert all_is_in_reach()
        press("link", re.compile("Put beside it: Ann: 6 dollar.* by merit"))
        expect(replayed(teacher)).to_have_count(2)
        press("button", "Close")

        press("link", "Portrait")
        expect(teacher.locator("#followed li").first).to_contain_text("24 of 50 runs")
        expect(teacher.locator("#types li", has_text="Reward work").first).to_contain_text("of 25 players")
        press("switch", "see their results")
        expect(teacher.get_by_role("switch", checked=False)).to_have_count(1)
        assert all_is_in_reach()
        assert "You followed" in pupils[0].ask("/play/").decode()

        teacher.get_by_text("Download", exact=True).click()
        with teacher.expect_download() as table:
            press("link", "Table")
        rows = list(csv.DictReader(table.value.path().read_text("utf-8-sig").splitlines()))
        assert len(rows) == 50 and all(row["participant"].startswith("Player") for row in rows)
