"""Who is who in a class, and what the projector gives away."""

import re
import shutil
from pathlib import Path

import pytest
from lessons import choose, text_of

import evenhand
from evenhand import InputError
from evenhand.choices.anonymity import name_hider

LUCK = ["bonus-by-luck"]
EQUAL = {"Ann": 3, "Bo": 3}


def code_of(player):
    return re.search(r'class="code">(.*?)<', player.get("/").text)[1]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("like zelda, and FITZ", "like [name], and [name]"),
        ("zoe and Zoe\u0308 and Zoës idea", "[name] and [name] and [name] idea"),
        ("li, tom and TomKat", "[name], [name] and [name]"),
        ("Ann worked, and ann lee says so", "Ann worked, and [name] says so"),
        ("Tomorrow is a lie", "Tomorrow is a lie"),
        ("我同意小明的看法", "我同意[name]的看法"),
        ("MaryJane, ONeill and gamer99", "[name], [name] and [name]99"),
        ("mueller, Muller, soren and Lukasz", "[name], [name], [name] and [name]"),
        ("4711 gave 47110", "[name] gave 47110"),
    ],
)
def test_a_name_is_hidden_however_it_is_typed_but_a_receiver_stays(said, shown):
    names = ["Zelda Fitz", "Zoë (2)", "Li Wei", "TomKat", "Ann", "Ann Lee", "王小明", "Mary-Jane O'Neill", "x_gamer99"]
    hide = name_hider([*names, "Søren Müller", "Łukasz", "4711"])
    assert hide(said, evenhand.load_level("bonus-by-luck")) == shown


def test_hidden_names_stay_hidden_and_one_reason_can_be_shown_as_written(lesson):
    teacher = lesson.start(LUCK).browser()
    zelda, ann, quirin = map(lesson.join, ["Zelda Fitz", "Ann", "Quirin"])
    choose(lesson, zelda, EQUAL, "quirin is wrong about Ann"), choose(lesson, ann, EQUAL, "zelda is right")
    choose(lesson, quirin, EQUAL)
    teacher.post(f"{lesson.secret}remove", data={"player": 3})
    teacher.get(f"{lesson.secret}?names=hidden")
    reopened = lesson.start(LUCK).browser().get(lesson.secret)
    assert "[name] is wrong about Ann" in reopened.text and not re.search("(?i)zelda|quirin", reopened.text)
    one = teacher.get(f"{lesson.secret}?written=2").text
    assert "zelda is right" in one and "quirin" not in one
    assert "Zelda Fitz" in teacher.get(f"{lesson.secret}?names=shown").text
    assert "Zelda Fitz" not in teacher.get(lesson.secret).text


def test_numbers_follow_neither_the_list_nor_later_joiners(lesson):
    def listed():
        page = lesson.browser().get(f"{lesson.secret}?names=hidden").text
        return re.findall(r'value="(\d+)" aria-label="Remove Player (\d+)"', page)

    lesson.start(LUCK)
    for number in range(25):
        lesson.join(f"Pupil {number}")
    before = listed()
    assert [number for _, number in before] == sorted({number for _, number in before}) and len(before) == 25
    assert [int(player) for player, _ in before] != list(range(1, 26))
    lesson.start(LUCK).join("Late")
    assert set(before) < set(listed())
    assert not re.search(r"\d{3}", text_of(lesson.browser().get(lesson.secret), "people"))  # who is slow, who is late


def test_a_code_carries_on_in_another_browser_and_a_name_does_not(lesson):
    anna = lesson.start(LUCK).join("Anna")
    choose(lesson, anna, EQUAL)
    code, other = code_of(anna), lesson.start(LUCK).browser()
    assert code != code_of(lesson.join("Anna")) and code not in lesson.browser().get(lesson.secret).text
    assert code in lesson.browser().get(f"{lesson.secret}?code=1").text
    for wrong in ("Anna", "", code[:-1], "ü" * 8):
        assert other.post("/carry-on", data={"code": wrong}).status_code == 422
    assert other.post("/carry-on", data={"code": f" {code.lower().replace('-', ' ')}"}).status_code == 303
    choose(lesson, other, {"Ann": 6})
    assert [(log.player, log.attempt) for log in lesson.logs()] == [("Anna", 1), ("Anna", 2)]
    lesson.browser().post(f"{lesson.secret}remove", data={"player": 1})
    assert lesson.browser().post("/carry-on", data={"code": code}).status_code == 422


def test_wrong_codes_slow_down_only_their_sender(lesson):
    def status(code, address):
        sender = {"REMOTE_ADDR": address}
        return lesson.browser().post("/carry-on", data={"code": code}, environ_base=sender).status_code

    code = code_of(lesson.start(LUCK).join("Anna"))
    assert [status("BBBB-BBBB", "192.0.2.1") for _ in range(21)] == [422] * 20 + [429]
    assert (status(code, "192.0.2.1"), status(code, "192.0.2.2")) == (429, 303)


def test_a_second_name_in_one_browser_is_asked_about(lesson):
    browser = lesson.start(LUCK).join("Anna")
    code, asked = code_of(browser), browser.post("/join", data={"name": "Cy"})
    assert "Anna has already joined in this browser" in text_of(asked) and code in asked.text
    assert 'value="Cy"' in browser.get(browser.post("/leave", data={"name": "Cy"}).location[1:]).text
    browser.post("/join", data={"name": "Cy"})
    assert [player.name for player in lesson.room.players()] == ["Anna", "Cy"] and code_of(browser) != code


@pytest.mark.parametrize("name", ["Anna", "Annie"])
def test_somebody_who_is_removed_and_joins_again_is_one_person(lesson, name):
    anna = lesson.start(LUCK).join("Anna")
    choose(lesson, anna, {"Ann": 6})
    lesson.browser().post(f"{lesson.secret}remove", data={"player": 1})
    lesson.start(LUCK), anna.get("/"), anna.post("/join", data={"name": name})
    choose(lesson, anna, EQUAL)
    assert [row["player"] for row in evenhand.score_logs("class")] == [name]
    assert [row["player"] for row in evenhand.score_logs("class/.removed")] == ["Anna"]


def test_the_steps_for_restoring_a_copy_work(lesson, capsys):
    anna = lesson.start(LUCK).join("Anna")
    choose(lesson, anna, EQUAL, "Before the copy")
    lesson.stop(), shutil.copytree("class", "copy")
    lesson.start(LUCK), choose(lesson, anna, {"Ann": 6}, "After it"), choose(lesson, lesson.join("Late"), EQUAL)
    shutil.copytree("class", "crashed"), lesson.stop(), shutil.rmtree("class"), Path("crashed").rename("class")
    assert Path("class/.class.sqlite-wal").stat().st_size
    for name in (".class.sqlite", ".class.sqlite-wal"):
        Path("class", name).write_bytes(b"damaged" * 999)
    with pytest.raises(InputError, match="Do not copy a backup over") as raised:
        lesson.start(LUCK)

    Path("aside").mkdir()
    for name in set(re.findall(r"\.class\.sqlite[-\w]*", str(raised.value))):
        if Path("class", name).exists():
            Path("class", name).rename(Path("aside", name))
    shutil.copy("copy/.class.sqlite", "class")
    for _ in range(2):
        table = lesson.start(LUCK).browser().get(f"{lesson.secret}table.csv").text
        assert [row.split(",")[-1] for row in table.splitlines()] == ["reason", "Before the copy", "After it"]
        assert re.search("of other players .* leave out 1 earlier run", capsys.readouterr().err)
    choose(lesson, anna, EQUAL)
    assert [(log.player, log.attempt) for log in lesson.logs()] == [("Anna", 1), ("Anna", 2), ("Anna", 3), ("Late", 1)]
