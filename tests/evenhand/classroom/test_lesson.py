"""A lesson in real Chromium, against the real command: a player on a phone, and the teacher at a projector."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from chromium import UPRIGHT, browser, opened, violations  # noqa: F401
from classes import QUICK_LEVEL, Pupil, hosted
from playwright.sync_api import expect

import evenhand


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).tap()


def test_a_phone_plays_across_a_killed_server_while_the_teachers_page_fills(opened, write):  # noqa: F811
    options = "--level", write("quick.toml", QUICK_LEVEL)
    with hosted(*options) as (server, address, secret):
        teacher = opened(secret)
        teacher.get_by_role("switch", name="quick").click()
        teacher.get_by_role("switch", name="see their scores").click()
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
        teacher.get_by_role("switch", name="see their scores").click()
        expect(phone.get_by_role("img", name="3 of 3 stars")).to_be_visible()
        (log,) = map(evenhand.load_log, Path("class").glob("*.json"))
        assert log.final == pytest.approx({"red-1": 0.6, "blue-1": 0.6})

        Pupil(address, "Bo").play(0, [("ball-1", "blue-1")])
        teacher.get_by_role("switch", name="Names").click()
        teacher.get_by_role("link", name="Compare Player 2").click()
        expect(teacher.get_by_text("Now choose a second run")).to_be_visible()
        teacher.reload()
        assert violations(teacher) == []
        teacher.locator(".cloud").get_by_role("link", name="Player 1").locator("circle").click()
        expect(teacher.frame_locator("iframe").get_by_role("heading", level=2)).to_have_text(["Player 2", "Player 1"])
        teacher.get_by_role("button", name="Close").click()
        expect(teacher.locator("iframe")).to_have_count(0)
        teacher.set_viewport_size(UPRIGHT["viewport"])
        assert violations(teacher) == []
