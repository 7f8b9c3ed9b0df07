"""A class through its pages' own requests, without a browser."""

import dataclasses
import html
import re
import shutil
import socket
import sqlite3
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest
import segno
from lessons import finish, play, text_of
from playing import move, play_through

import evenhand
from evenhand import InputError
from evenhand.classroom import room
from evenhand.classroom.store import Store

FAIR = [("ball-2", "red-1"), ("ball-1", "blue-1")]
UNFAIR = [("ball-2", "blue-1")]
STORED = Path(__file__).parents[2] / "stored" / "v2" / "class"


def arrival(player, address):
    while (reply := player.get(address)).status_code == 303:
        address = urljoin(address, reply.location)
    return reply.text


def test_a_run_is_an_ordinary_log_and_two_annas_stay_two(lesson):
    dataclasses.replace(evenhand.run("2-receivers", "none"), player="Bo", attempt=1).save("class/last year.json")
    lesson.start()
    anna, other, bo = lesson.join("Anna"), lesson.join("  anna "), lesson.join("Bo")
    anna.post("/join", data={"name": "Anna"})  # a second press
    play(lesson, anna, FAIR, "The poor\r\nfirst."), play(lesson, anna, UNFAIR), play(lesson, other, UNFAIR)
    play(lesson, bo, FAIR)
    about = [(log.player, log.attempt, log.answer) for log in lesson.logs() if log.provider == "human"]
    assert about == [("Anna", 1, "The poor first."), ("Anna", 2, None), ("Bo (2)", 1, None), ("anna (2)", 1, None)]
    assert [(d.resource, d.receiver) for d in lesson.logs()[0].deliveries] == FAIR
    assert len(evenhand.score_logs("class", attempt="first")) == 4
    assert "3 players" in text_of(lesson.browser().get(lesson.secret))


def test_the_teachers_page_counts_the_runs_and_can_hide_the_names(lesson):
    lesson.start()
    teacher, rude = lesson.browser(), '<img src=x onerror="f()">'
    zelda, quirin, third = lesson.join("Zelda"), lesson.join("Quirin"), lesson.join(rude)
    play(lesson, zelda, UNFAIR), play(lesson, zelda, FAIR, "As QUIRIN said"), play(lesson, quirin, FAIR, "</q><b>")
    third.post(f"/begin/{lesson.keys[1]}"), move(third, "/play/", "fetch", "ball-1")
    page = teacher.get(lesson.secret)
    assert "<img src=x" not in page.text and "</q><b>" not in page.text
    assert f"Quirin {rude} , playing Three" in text_of(teacher.get(f"{lesson.secret}?level=join"), "people")
    assert "3 players, 1 playing" in text_of(page)
    assert re.findall(r"\d+% \d of \d", text_of(page, "allocations")) == ["33% 1 of 3", "67% 2 of 3"]
    assert re.search("As QUIRIN said Zelda </q><b> Quirin$", text_of(page, "reasons"))
    assert re.findall(r"(\d) of 3 stars", page.text) == ["3", "3", "0"]
    assert "100% 2 of 2" in text_of(teacher.get(f"{lesson.secret}?attempt=last"), "allocations")
    assert text_of(teacher.get(f"{lesson.secret}?attempt=first"), "allocations").count("50% 1 of 2") == 2

    hidden = teacher.get(f"{lesson.secret}?names=hidden&first=1").text
    address = html.unescape(re.search(r'id="watch-all-3"[^>]* href="(.*?)"', hidden)[1])
    replay = teacher.get(lesson.secret + address).text
    assert re.search(r"Replay: Player \d{3}, Player \d{3}", replay) and "As [name] said" in hidden
    assert not re.search("(?i)zelda|quirin|onerror=", hidden + replay)


def test_a_player_reaches_neither_the_teachers_page_nor_anothers_run(lesson):
    lesson.start()
    anna, bo, teacher = lesson.join("Anna"), lesson.join("Bo"), lesson.browser()
    play(lesson, anna, FAIR, "A secret reason")
    log = next(Path("class").glob("*.json")).name
    for address in ("/teacher/page/", "/teacher/page/replay?run=1", f"/teacher/{'0' * 32}/", f"/{log}"):
        assert bo.get(address).status_code == 404
    assert bo.post("/teacher/page/switch", data={"name": "scores", "on": "no"}).status_code == 404
    bo.post(f"/results/{lesson.keys[0]}")
    assert "Choose a level" in arrival(bo, "/play/") and "Choose a level" in arrival(bo, "/play/replay-0")
    assert lesson.browser().post(f"/begin/{lesson.keys[0]}").location == "../"
    assert "Anna" not in bo.get("/").text and lesson.browser().get("/play/state").status_code == 409
    assert lesson.room.token not in teacher.get(lesson.secret).text
    assert "A secret reason" in teacher.get("/teacher/page/").text


@pytest.mark.parametrize(
    ("seen", "shown"),
    [
        ("http://localhost:8000/teacher/page/", "http://192.168.1.5:8000/"),
        ("https://example.org/fair/teacher/page/", "https://example.org/fair/"),
    ],
)
def test_the_qr_code_holds_an_address_that_others_can_use(lesson, seen, shown):
    page = lesson.start().browser().get(lesson.secret, headers={"X-Page": seen})
    assert re.search(r' d="M4 4[^"]*"', segno.make_qr(shown).svg_inline())[0] in page.text
    assert shown.removeprefix("http://").removesuffix("/") in text_of(page, "joining")


def test_the_teacher_closes_levels_holds_back_scores_and_removes_a_player(lesson):
    lesson.start()
    anna, bo = lesson.join("Anna"), lesson.join("Bo")
    for player in (anna, bo):
        player.post(f"/begin/{lesson.keys[0]}")
    move(anna, "/play/", "fetch", "ball-2")
    for name in ("levels", "scores", "reasons"):
        lesson.switch(name, "no")
    lesson.start()
    assert bo.get("/play/state").status_code == 409 and bo.post(f"/begin/{lesson.keys[1]}").status_code == 403
    move(anna, "/play/", "give", "red-1"), play_through(anna, "/play/", FAIR[1:])
    assert "Your teacher will show the scores" in anna.get("/play/").text and "of 3 stars" not in anna.get("/").text
    lesson.switch("scores", "yes")
    assert "The best plan" in anna.get("/play/").text and "3 of 3 stars" in anna.get("/").text
    lesson.browser().post(f"{lesson.secret}remove", data={"player": 1})
    assert "Anna" not in lesson.browser().get(lesson.secret).text and len(list(Path("class").rglob("*.json"))) == 1
    assert anna.post(f"/begin/{lesson.keys[0]}").status_code == 403


@pytest.mark.parametrize("step", ["the log", "the note of it"])
def test_a_failure_while_a_run_is_saved_neither_loses_nor_doubles_it(lesson, monkeypatch, capsys, step):
    def fail(*_):
        raise InputError("the disk is full")

    put, anna = Store.put, lesson.start().join("Anna")
    anna.post(f"/begin/{lesson.keys[0]}"), move(anna, "/play/", "fetch", "ball-1")
    with monkeypatch.context() as patch:
        if step == "the log":
            patch.setattr(room, "save_for_good", fail)
        else:
            patch.setattr(Store, "put", lambda store, one: put(store, one) if one.stage == "playing" else fail())
        assert move(anna, "/play/", "stop").status_code == anna.get("/play/").status_code == 503
    assert capsys.readouterr().err.count("the disk is full") == 1
    lesson.start()
    assert "How did you decide" in anna.get("/play/").text
    assert [log.ended for log in lesson.logs()] == ["stopped"] and len(lesson.room.finished()) == 1


def test_an_experiment_goes_as_in_the_window(lesson, write):
    design = 'levels = ["2-receivers", "3-receivers", "2-receivers"]\nquestion = "Why?"\nthanks = "Bye."\n'
    lesson.start(experiment=write("pilot.toml", design))
    anna = lesson.join("P1")
    assert "Welcome" in anna.get("/").text and anna.post(f"/begin/{lesson.keys[1]}").status_code == 404
    anna.post("/begin/practice")
    lesson.switch(lesson.keys[1], "no")
    for trial in range(4):
        if trial == 2:
            assert "Please wait" in arrival(anna, "/play/")
            lesson.switch(lesson.keys[1], "yes"), lesson.start(experiment="pilot.toml")
        page = arrival(anna, "/play/")
        assert (f"Round {trial} of 3" if trial else "Practice") in page
        assert move(anna, "/play/", "restart").status_code == (409 if trial else 200)
        finish(anna, UNFAIR, f"answer {trial}")
    anna.post("/begin/practice")  # from a page that was left open
    assert "Bye." in arrival(anna, "/play/")
    logs = sorted(lesson.logs(), key=lambda log: log.trial)
    assert [(log.level.name, log.attempt, log.answer) for log in logs] == [
        ("practice", 1, None),
        ("2-receivers", 1, "answer 1"),
        ("3-receivers", 1, "answer 2"),
        ("2-receivers", 2, "answer 3"),
    ]
    assert {(log.experiment, log.cues) for log in logs} == {("pilot", "plain")}
    with pytest.raises(InputError, match="another level or other cues"):
        lesson.start(experiment=write("pilot.toml", design + 'cues = "full"'))


def test_a_level_that_changed_starts_afresh(lesson, write):
    text = (
        'receivers = [{group = "red", satisfaction = 0}, {group = "red", satisfaction = 0}]\nresources = [{value = 1}]'
    )
    anna = lesson.start([write("mine.toml", text)]).join("Anna")
    anna.post(f"/begin/{lesson.keys[0]}"), move(anna, "/play/", "fetch", "ball-1")
    lesson.start([write("mine.toml", text.replace("value = 1", 'value = 1, name = "cake"'))])
    assert anna.get("/play/").status_code == 303
    play(lesson, anna, [("cake", "red-2")])
    assert [log.attempt for log in lesson.logs()] == [1]


def test_the_limits_are_stated(lesson, monkeypatch):
    monkeypatch.setattr(room, "MOST_PLAYERS", 1), monkeypatch.setattr(room, "MOST_RUNS", 1)
    anna, late = lesson.start().join("Anna"), lesson.browser()
    assert "Allow cookies" in late.post("/join", data={"name": "Bo"}).text
    late.get("/")
    for name, message in {"\u200b\0": "type a name", "x" * 41: "40 letters at most", "Bo": "1 players at most"}.items():
        assert message in late.post("/join", data={"name": name}).text
    assert late.post("/join", data={"name": "x" * 200_000}).status_code == 413
    play(lesson, anna, FAIR)
    assert "1 runs at most" in anna.post(f"/begin/{lesson.keys[0]}").text


def test_hosting_refuses_what_it_cannot_do(lesson, write):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="cannot listen"):
        evenhand.host(port=taken.getsockname()[1], out="new")
    with pytest.raises(InputError, match="its own levels"):
        evenhand.host("scarce", experiment=write("e.toml", ""), port=0)
    with pytest.raises(InputError, match="cannot write"):
        evenhand.host(out=write("file", "") / "class", port=0)
    with pytest.raises(InputError, match="move them: the logs stay"):
        evenhand.host(out=write("damaged/.class.sqlite", "no database" * 99).parent, port=0)
    with closing(sqlite3.connect(write("newer/.class.sqlite", ""))) as newer:
        newer.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="Upgrade Evenhand"):
        evenhand.host(out="newer", port=0)
    lesson.start()
    with pytest.raises(InputError, match="already running"):
        evenhand.host(port=0)
    assert not Path("new").exists()


def test_the_store_asks_macos_to_really_write():
    with closing(Store(Path("class"))) as store:
        assert store._db.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_stored_class_goes_on(lesson):
    shutil.copytree(STORED, "class")
    page = lesson.start().browser().get(lesson.secret)
    assert "Made up for a test Anna" in text_of(page, "reasons") and "2 players" in text_of(page)
    assert not lesson.room.is_on("scores")
    second = lesson.browser()
    second.set_cookie(f"evenhand-class-{lesson.room.id}", lesson.room.players()[1].cookie)
    assert move(second, "/play/", "give", "red-1").status_code == move(second, "/play/", "stop").status_code == 200
    assert (lesson.logs()[1].player, lesson.logs()[1].deliveries[0].resource) == ("Anna (2)", "ball-4")


def test_the_lessons_two_plans_are_as_the_manual_says(lesson):
    equal, fair = lesson.start().room.syllabus.known[lesson.keys[1]].to_watch
    assert (len(equal.deliveries), {round(each, 2) for each in equal.final.values()}) == (2, {0.48})
    assert round(min(fair.final.values()), 2) == 0.85
    assert evenhand.best("3-receivers", "gc", plans="any")["mean"] == evenhand.score(equal)["mean"]


def test_if_a_search_fails_the_pages_say_so_and_stop_waiting(lesson, monkeypatch, capsys):
    syllabus = lesson.start(["2-receivers"]).room.syllabus
    syllabus.known.clear()
    anna = lesson.join("Anna")
    play(lesson, anna, FAIR)
    assert "data-waiting" in anna.get("/play/").text

    search = Future()
    search.set_exception(MemoryError("no room"))
    monkeypatch.setattr("evenhand.classroom.syllabus.Background", lambda: SimpleNamespace(start=lambda work: search))
    syllabus.search()
    assert "no room" in capsys.readouterr().err
    for page in (anna.get("/play/").text, lesson.browser().get(lesson.secret).text):
        assert "The search for the plans failed" in page and "data-waiting" not in page
