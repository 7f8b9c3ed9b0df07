"""The server's side of a level that is played in a page."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from owners import OnePlayer
from playing import move, play_through
from waiting import eventually

import evenhand
from evenhand import Give, Level
from evenhand.browser import cinema, theatre
from evenhand.browser.moves import MOST_MOVES, History, IllegalMoveError, Move
from evenhand.browser.pages import rehearsing

PLAY = "/play/"
PLAN = [("ball-4", "red-1"), ("ball-1", "red-2"), ("ball-3", "blue-1"), ("ball-2", "red-2")]


def playing(level="3-receivers", **terms):
    owner = OnePlayer(level, **terms)
    return owner, owner.site().test_client()


def send(client, number, kind, name="", tick=0, key="first"):
    return client.post(f"{PLAY}moves", json={"key": key, "number": number, "kind": kind, "name": name, "tick": tick})


def following(plan):
    return lambda now: Give(*plan[len(now.deliveries)]) if len(now.deliveries) < len(plan) else None


def numbers(table):
    columns = [column + [0] * (table["rows"] - len(column)) for column in table["columns"]]
    return np.cumsum(columns, axis=1).T / table["scale"]


@pytest.fixture
def clock(monkeypatch):
    now = [1e9]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


@pytest.mark.parametrize(
    ("level", "plan"),
    [
        ("3-receivers", PLAN),
        ("3-receivers", PLAN[:2]),
        ("harvests", [("barley-1", "Ann"), ("wheat-2", "Cy"), ("barley-2", "Bo")]),
        ("grapefruit-and-avocado", [("avocado-1", "Jones"), ("grapefruit-3", "Jones")]),
    ],
)
def test_the_moves_of_a_plan_give_the_run_of_that_plan(level, plan):
    owner, client = playing(level)
    play_through(client, PLAY, plan)
    (log,), scripted = owner.logs, evenhand.run(level, following(plan))
    assert (log.deliveries, log.final, log.ended) == (scripted.deliveries, scripted.final, scripted.ended)
    log.save("run.json")
    assert evenhand.load_log("run.json") == log


def test_a_move_starts_at_its_tick_but_not_before_the_time_has_passed_or_the_last_move_ends(clock):
    _, client = playing()
    first = send(client, 0, "fetch", "ball-1", tick=500).json
    assert first["clip"]["start"] == 0
    second = send(client, 1, "give", "red-1", tick=1).json
    assert second["clip"]["start"] == first["end"]
    clock[0] += 10
    assert send(client, 2, "fetch", "ball-2", tick=400).json["clip"]["start"] == 400
    assert send(client, 3, "put-down", tick=1500).json["clip"]["start"] == 600


def test_only_the_page_ends_a_run_and_not_before_its_time(clock):
    owner, client = playing()
    move(client, PLAY, "fetch", "ball-1")
    clock[0] += 20
    assert move(client, PLAY, "time-up", tick=1800).json["ended"] is None
    clock[0] += 86_400
    assert client.get(f"{PLAY}state").json["end"] == 1200 and not owner.logs
    assert move(client, PLAY, "give", "red-1", tick=5).json["clip"]["start"] == 1200
    assert move(client, PLAY, "time-up", tick=1800).json["ended"] == "time-up"
    assert (owner.logs[0].duration, len(owner.logs[0].deliveries)) == (30, 1)


def test_a_move_sent_many_times_at_once_counts_once():
    owner, client = playing()
    send(client, 0, "fetch", "ball-1")
    for message in ((1, "give", "red-1"), (2, "stop")):
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(lambda m: send(client.application.test_client(), *m), [message] * 6))
        assert {(reply.status_code, reply.text) for reply in replies} == {(200, replies[0].text)}
    assert [len(log.deliveries) for log in owner.logs] == [1]


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ({"kind": "give", "name": "red-1"}, 409),
        ({"kind": "put-down"}, 409),
        ({"kind": "fetch", "name": "ball-1"}, 409),
        ({"kind": "fetch", "name": "red-1"}, 409),
        ({"kind": "restart"}, 409),
        ({"number": 1}, 409),
        ({"number": 3}, 409),
        ({"key": "another"}, 409),
        ({"kind": "win"}, 400),
        ({"tick": -1}, 400),
        ({"tick": 1.5}, 400),
        ({"final": {"red-1": 1}}, 400),
    ],
)
def test_what_the_rules_do_not_allow_changes_nothing(message, status):
    owner, client = playing(may_restart=False)
    send(client, 0, "fetch", "ball-1")
    send(client, 1, "give", "red-1")
    before, usual = owner.now, {"key": "first", "number": 2, "kind": "stop", "tick": 0}
    assert client.post(f"{PLAY}moves", json=usual | message).status_code == status
    assert owner.now == before


def test_a_run_has_a_limit_of_moves_and_can_still_be_stopped():
    full = History((Move("put-down", "", 0),) * MOST_MOVES, 0.0)
    with pytest.raises(IllegalMoveError, match="2,000 moves"):
        full.after(Move("fetch", "ball-1", 0), 0)
    assert full.after(Move("stop", "", 0), 0).moves[-1].kind == "stop"


def test_a_run_whose_log_could_not_be_stored_gets_it_before_anything_else_is_shown(monkeypatch):
    owner, client = playing(question="Why?")
    with monkeypatch.context() as patch:
        patch.setattr(owner, "finish", lambda *_: 1 / 0)
        assert send(client, 0, "stop").status_code == 500
    assert not owner.logs
    assert "Why?" in owner.site().test_client().get(PLAY).text and len(owner.logs) == 1


def test_a_restart_and_a_changed_level_start_the_run_anew():
    owner, client = playing()
    move(client, PLAY, "fetch", "ball-4")
    move(client, PLAY, "restart")
    state = client.get(f"{PLAY}state").json
    assert (state["started"], state["held"], state["end"], state["count"]) == (False, -1, 0, 2)
    move(client, PLAY, "fetch", "ball-4")
    owner.now = replace(owner.now, level=OnePlayer("harvests").now.level)
    assert move(client, PLAY, "fetch", "barley-1").json["held"] == 0


def test_each_clip_starts_where_the_last_one_ended_and_ends_as_a_reload_shows_it():
    _, client = playing()

    def still():
        return {name: numbers(table)[0] for name, table in client.get(f"{PLAY}state").json["clip"]["tracks"].items()}

    poses = still()
    moves = ["fetch ball-1", "put-down ", "fetch ball-2", "fetch ball-3", "give red-2", "fetch ball-1", "give red-2"]
    for words in moves:
        for name, table in move(client, PLAY, *words.split(" ")).json["clip"]["tracks"].items():
            first, *_, last = numbers(table)
            assert name.startswith("ball") or np.abs(first - poses[name]).max() < 0.05, (words, name)
            poses[name] = last
        parts = {name: pose for name, pose in still().items() if name.startswith("part")}
        assert max(np.abs(pose - poses[name]).max() for name, pose in parts.items()) < 0.05, words


def test_players_who_make_the_same_move_at_any_time_share_its_clip(clock, monkeypatch):
    level = Level(receivers=[{"group": "red", "satisfaction": 0}] * 2, resources=[{"value": 0.1}, {"value": 0.2}])
    filmed, film = [], theatre.Theatre.film
    monkeypatch.setattr(theatre.Theatre, "film", lambda *given: filmed.append(given) or film(*given))
    for pause in (5.3, 6.1):
        _, client = playing(level)
        began = clock[0]
        for words in ("fetch ball-2", "give red-1", "fetch ball-1", "give red-2"):
            move(client, PLAY, *words.split(), tick=int(60 * (clock[0] - began)))
            clock[0] += pause
        assert len(filmed) == 4


def test_after_a_rehearsal_no_move_of_a_plan_has_to_be_filmed(clock, monkeypatch):
    level = Level(receivers=[{"group": "red", "satisfaction": 0}] * 2, resources=[{"value": 0.1}, {"value": 0.3}])
    filmed, film = [], theatre.Theatre.film
    monkeypatch.setattr(theatre.Theatre, "film", lambda *given: filmed.append(given) or film(*given))
    with rehearsing([level]):
        eventually(lambda: len(filmed) == 10)
    _, client = playing(level)
    for words in ("fetch ball-2", "give red-1", "fetch ball-1", "give red-2"):
        assert move(client, PLAY, *words.split(), tick=int(60 * (clock[0] - 1e9))).json["clip"]
        clock[0] += 5.3
    assert len(filmed) == 10


def test_a_level_that_is_being_filmed_holds_up_no_other_level():
    slow, small = (replace(OnePlayer().now.level, name=name) for name in ("slow", "small"))
    with ThreadPoolExecutor(2) as threads:
        with theatre.theatre_of(slow)._turn:
            held_up, free = (threads.submit(move, playing(one)[1], PLAY, "fetch", "ball-1") for one in (slow, small))
            assert free.result(60).json["clip"] and not held_up.done()
        assert held_up.result(60).json["clip"]


def test_replays_wait_in_line_outside_the_server_and_the_teacher_goes_first(monkeypatch):
    def watch(label, **options):
        with owner.site().test_request_context():
            return cinema.replay_response([owner.logs[0]], [label], **options).get_data(as_text=True)

    owner, client = playing(scores="shown")
    play_through(client, PLAY, PLAN)
    monkeypatch.setattr("recorder.page.replay.replay_page", None)  # only another process can still film
    monkeypatch.setattr(cinema, "_PLACES", threading.Semaphore(0))
    busy = client.get(f"{PLAY}replay-0")
    assert (busy.status_code, busy.headers["Refresh"]) == (503, "5") and "start by itself" in busy.text
    assert "Replay: Anna" in watch("Anna", urgent=True)
    assert "Replay: Anna" in client.get(f"{PLAY}replay-0").text


def test_a_replay_that_is_too_long_says_so():
    level = Level(
        receivers=[{"group": "red", "satisfaction": 0}] * 9, resources=[{"value": 1}], time_limit=3600, full_time=True
    )
    _, client = playing(level, scores="shown")
    move(client, PLAY, "stop")
    reply = client.get(f"{PLAY}replay-0")
    assert reply.status_code == 422 and "too long" in reply.text and "teacher" not in reply.text
    assert "frame-ancestors 'self'" in reply.headers["Content-Security-Policy"]


def test_no_score_shows_before_the_answer_or_against_the_owners_will():
    owner, client = playing(question="<b>Why</b>?", scores="later")
    play_through(client, PLAY, PLAN)
    assert "&lt;b&gt;Why" in client.get(PLAY).text
    client.post(f"{PLAY}answer", data={"key": "another", "answer": "No"})
    for answer in (" Need\r\nfirst ", "Again"):
        client.post(f"{PLAY}answer", data={"key": "first", "answer": answer})
    assert owner.now.log.answer == "Need\nfirst"
    assert "Your teacher will show" in client.get(PLAY).text and client.get(f"{PLAY}replay-0").status_code == 303
    owner.now = replace(owner.now, scores="never")
    assert client.get(PLAY).location == "../"
    owner.now = replace(owner.now, scores="shown")
    assert f"{evenhand.score(owner.logs[0])['gc']:.2f}" in client.get(PLAY).text
    assert client.get(f"{PLAY}replay-1").status_code == 404
