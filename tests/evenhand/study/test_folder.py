import json
import shutil
import socket
import sqlite3
import tomllib
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playing import move
from surveys import Visitor, append, configure, quick_level

import evenhand
from evenhand import InputError
from evenhand.study import records
from evenhand.study.folder import read_study
from evenhand.study.origins import read_origins
from evenhand.study.store import Store
from evenhand.study.web.app import survey_app
from evenhand.study.web.serving import serve_study

V1 = Path(__file__).parents[2] / "stored/v1/study"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"version": 2}, "format version 2. Upgrade"),
        ({"votes_per_pair": 0}, "votes_per_pair: should be greater than or equal to 1"),
        ({"votes_per_pair": "true"}, "votes_per_pair: should be a"),
        ({"hold_minutes": "nan"}, "hold_minutes: should be a finite"),
        ({"hat_check": '"no"'}, "hat_check: should be a boolean"),
        ({"pairs_per_person": 7}, "has only 6"),
        ({"title": '"a"\ntitel = "b"'}, "unknown key 'titel'. Did you mean 'title'"),
        ({"title": '"unclosed'}, "not valid TOML.*line 5"),
        ({"full": '""\nhat_check = true'}, "exits: unknown key 'hat_check'. Move it above"),
        ({"agree": '"Ja"\nagre = "Ja"'}, "words: unknown key 'agre'. Did you mean 'agree'"),
        ({"agree": '" "'}, "words, agree: should be some text"),
        ({"finished": '"javascript:done()"'}, "exits, finished: should be empty, or an address"),
        ({"name": '"Gender"'}, "questions: 'gender' is there twice"),
        ({"name": '"status"'}, "questions #1: participants.csv already has"),
        ({"range": "[9, 1]"}, r"questions #1: the range should be \[lowest, highest\]"),
        ({"range": '[1, 9]\nchoices = ["a", "b"]'}, "both choices and a range"),
        ({"range": "[1, 9]\nrequierd = false"}, "questions #1: unknown key 'requierd'"),
        ({"ids": '["../elsewhere",'}, "videos: ids #1: should be letters"),
        ({"fps": "4\nfsp = 4"}, "videos: unknown key 'fsp'"),
    ],
)
def test_a_fault_in_the_settings_is_named_with_its_place(folder, keys, message):
    configure(folder, **keys)
    with pytest.raises(InputError, match=rf"study\.toml: .*{message}"):
        read_study(folder)


def test_settings_saved_on_windows_or_cut_to_the_videos_mean_the_same(folder):
    path, whole = folder / "study.toml", read_study(folder).settings
    text = path.read_text(encoding="utf-8")
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_study(folder).settings == whole
    path.write_text(text[text.index("[videos]") :], encoding="utf-8")
    assert read_study(folder).settings == whole.model_copy(update={"questions": []})


values = st.recursive(
    st.one_of(st.booleans(), st.integers(), st.floats(), st.text(max_size=5)),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "ids", "full", "x"]), inner),
    max_leaves=4,
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data(), value=values)
def test_any_value_anywhere_is_read_or_refused(made_study, folder, data, value):
    keys = tomllib.loads((made_study / "study.toml").read_text(encoding="utf-8"))
    table = data.draw(st.sampled_from([keys, keys["videos"], keys["exits"], *keys["questions"][:2]]))
    table[data.draw(st.sampled_from(sorted(table)))] = value
    (folder / "study.toml").write_text(tomli_w.dumps(keys), encoding="utf-8")
    with suppress(InputError):
        assert read_study(folder).pairs


def test_a_log_of_another_level_is_refused(folder):
    last = read_study(folder).levels["one"][-1]
    evenhand.run(quick_level("one", 0.9), "random").save(folder / f"logs/{last.id}.json")
    with pytest.raises(InputError, match=f"{last.id}.json: its level differs"):
        read_study(folder)


def test_reading_a_study_that_was_never_served_writes_nothing(folder):
    study = read_study(folder)
    assert records.read_votes(study) == records.read_participants(study) == []
    assert records.read_simulation(study) is None and not (folder / "study.sqlite").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "schema version 99. Upgrade"),
        ("PRAGMA application_id = 7", "not a study's"),
        (None, "cannot use the study's database"),
    ],
)
def test_a_newer_foreign_or_damaged_database_is_refused_and_left_alone(folder, change, message):
    path = folder / "study.sqlite"
    with Store(path), closing(sqlite3.connect(path)) as db:
        db.execute(change) if change else path.write_bytes(path.read_bytes()[:5000])
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        records.read_votes(read_study(folder))
    assert path.read_bytes() == before


def test_serving_refuses_what_it_cannot_do(folder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="cannot listen"):
        serve_study(folder, port=taken.getsockname()[1])
    with pytest.raises(InputError, match="from 0 to 65,535"):
        serve_study(folder, port=70_000)
    with pytest.raises(InputError, match="not a study's folder"):
        serve_study(tmp_path, port=0)
    next(folder.glob("videos/*")).unlink()
    with pytest.raises(InputError, match="this file is missing"):
        serve_study(folder, port=0)


def test_a_version_1_list_of_origins_opens_whole():
    assert read_origins(V1.parent) == json.loads((V1.parent / "origins.json").read_bytes())["origins"] != {}


def test_a_version_1_study_opens_whole():
    study = read_study(shutil.copytree(V1, "study"))
    assert (study.settings.title, study.settings.votes_per_pair, len(study.pairs)) == ("Stored", 2, 3)
    assert study.settings.exits["finished"] == "https://example.org/done?cc=STORED"
    first, second = records.read_participants(study)
    answers = {"age": 41, "gender": "Woman", "gaming": "Up to 2 hours", "took_part_before": "No"}
    joined = "2027-01-15T08:00:00+00:00"
    link = {"prolific_pid": "test-1", "study_id": "s-1", "session_id": "x-1"}
    assert first == records.Participant("p1", "finished", False, 2, joined, link, answers, outside_id="test-1")
    assert (second.id, second.status, second.excluded, second.parameters) == ("p2", "started", True, {})
    votes = records.read_votes(study, excluded=True)
    assert [(v.participant, v.choice, v.comment, v.seconds, v.left_plays, v.excluded) for v in votes] == [
        ("p1", "right", "Made up for a test: ½ & <more>", 7, 2, False),
        ("p1", "both-fair", "", 7, 1, False),
        ("p2", "left", "", 7, 1, True),
    ]
    assert records.replaced_videos(votes) == {}
    simulation = records.read_simulation(study)
    assert simulation.about["metric"] == "gc" and len(simulation.votes) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[stories]\ntow = "x"', "stories: the study has no level 'tow'. Did you mean 'two'"),
        ('[play]\nlevels = ["3-recievers"]', "play, levels: there is no level .* Did you mean '3-receivers'"),
        ('[play]\nlevels = ["lost.toml"]', r"play, levels: .*lost\.toml: cannot read the level"),
        ('[play]\nlevel = ["one"]', "play: unknown key 'level'. Did you mean 'levels'"),
        ('[play]\nwhen = "later"', "play: when: should be 'before' or 'after'"),
        ('[play_words]\nstrat = "Los"', "play_words: unknown key 'strat'. Did you mean 'start'"),
        ('[[conditions]]\nname = "a"\n[[conditions]]\nname = "A"', "conditions: 'a' is there twice"),
        ('[[conditions]]\nname = "a"\nlevels = ["on"]', "conditions #1, levels: .* no pair of videos of 'on'"),
        ('[[conditions]]\nname = "a"\nlevels = []', "the condition 'a' has no pair to show and no level to play"),
        ('[[conditions]]\nname = "a"\nlevels = ["one"]', "the condition 'a' has only 3"),
        ('[[conditions]]\nname = "a"\ntexts = { instruction = "x" }', "#1, texts: unknown key 'instruction'"),
        ('[[conditions]]\nname = "NA"', "read NA as an empty cell"),
        ('[[conditions]]\nname = "a"\ntexts = { consent = "x" }', "read 'consent' before they get a condition"),
        ('[[conditions]]\nname = "a"\nstories = { three = "x" }', "#1, stories: the study has no level 'three'"),
        ('[[conditions]]\nname = "a"\nplay = { wen = "after" }', "#1, play: unknown key 'wen'"),
        ('[[conditions]]\nname = "a"\nplay = 3', "#1, play: should be a table"),
        ('[[conditions]]\nname = "a"\nstory = "x"', "conditions #1: unknown key 'story'"),
        ('[[questions]]\nname = "a"\ntext = "?"\nscale = ["a", "b", 1]', "questions #5, scale #3: should be greater"),
        ('[[questions]]\nname = "a"\ntext = "?"\nscale = ["a", "b"]', "questions #5, scale: should be two ends"),
        ('[[questions]]\nname = "a"\ntext = "?"\nscale = ["a", "b", 5]\nrange = [1, 5]', "both a range and a scale"),
    ],
)
def test_a_fault_in_an_experiment_is_named_with_its_place(folder, text, message):
    configure(folder, pairs_per_person=4)
    append(folder, text)
    with pytest.raises(InputError, match=rf"study\.toml: .*{message}"):
        read_study(folder)


def test_somebody_half_way_through_a_version_1_study_carries_on_after_its_migration():
    study = read_study(shutil.copytree(V1, "study"))
    path = study.folder / "study.sqlite"
    before = records.read_votes(study, excluded=True), records.read_participants(study), records.read_simulation(study)
    evenhand.export_study("study", "out")
    assert path.read_bytes() == (V1 / "study.sqlite").read_bytes()
    with Store(path) as store, Store(None) as scratch:
        assert before == (
            records.read_votes(study, excluded=True),
            records.read_participants(study),
            records.read_simulation(study),
        )
        clock = SimpleNamespace(now=0)
        visitor = Visitor(survey_app(study, store, scratch), clock)
        visitor.client.set_cookie("evenhand-9c064774", "4faba627163b3e46c80c01d239d2b408")
        assert visitor.open().send(next="another").screen.heading == "Pair 2"
        assert set(visitor.screen.videos) != {"v3587d4170", "v876fa67f4"}
        assert visitor.client.get("/researcher/5d17f58074df818657b624671404526a/").status_code == 200
        assert visitor.open("?PROLIFIC_PID=new").send(consent="yes").screen.heading == "About you"
        assert (
            visitor.send(q0="41", q1="Man", q2="Not at all", q3="No").screen.heading == "Instructions"
        )  # as it sent them
    with closing(sqlite3.connect("study/study.sqlite.version-1")) as db:
        assert db.execute("SELECT * FROM pragma_user_version, (SELECT count(*) FROM showings)").fetchone() == (1, 3)


def test_a_version_2_study_opens_whole_and_a_player_carries_on(monkeypatch):
    monkeypatch.setattr("evenhand.study.web.app.prepare", lambda levels: None)
    study = read_study(shutil.copytree(V1.parents[1] / "v2/study", "study"))
    luck = study.conditions["luck"]
    assert (luck.stories["one"], luck.play.when, luck.played[0].title) == ("They drew lots.", "after", "Mine")
    people = [(p.condition, p.status, p.runs, p.answers.get("fair")) for p in records.read_participants(study)]
    assert people == [("merit", "finished", 1, 6), ("luck", "started", 0, None)]
    assert [(vote.condition, vote.choice) for vote in records.read_votes(study)] == [
        ("merit", "right"),
        ("luck", "left"),
    ]
    assert {vote.condition for vote in records.read_simulation(study).votes} == {"merit", "luck"}
    with Store(study.folder / "study.sqlite") as store, Store(None) as scratch:
        visitor = Visitor(survey_app(study, store, scratch), None, query="?PROLIFIC_PID=test-2")
        move(visitor.client, visitor.address, "give", "blue-1")
        assert visitor.play(reason="").screen.heading == "Last questions"
    runs = [(run.log.deliveries[0].resource, run.log.answer) for run in records.read_runs(study)]
    assert runs == [("ball-1", "Made up for a test: ½ & <more>"), ("ball-2", None)]


def test_a_version_3_study_opens_whole():
    study = read_study(shutil.copytree(V1.parents[1] / "v3/study", "study"))
    assert (study.settings.id_parameters, study.settings.play.choose_first) == (["id", "group"], True)
    people = [(p.parameters, p.status, p.runs, p.empty_runs) for p in records.read_participants(study)]
    assert people == [({"id": "test-1", "group": "a"}, "finished", 1, 0), ({"id": "test-2"}, "finished", 1, 1)]
    log = records.read_runs(study)[0].log
    assert (log.allocation, log.choose_first, log.answer) == ({"Ann": [], "Bo": ["basket-1"]}, True, "Made up: ½")


def test_a_study_on_every_network_prints_an_address_that_others_can_open(folder, monkeypatch, capsys):
    everywhere = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000), family=socket.AF_INET)
    monkeypatch.setattr("evenhand.study.web.serving.listening", lambda *_: nullcontext(everywhere))
    monkeypatch.setattr("evenhand.study.web.serving.serve", lambda app, listener, ready, **_: ready())
    monkeypatch.setattr("evenhand.browser.addresses._of_this_machine", lambda _: ["192.168.1.23"])
    serve_study(folder, host="0.0.0.0")
    assert capsys.readouterr().out.count("http://192.168.1.23:8000/") == 2
