import copy
import random
import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from surveys import ANSWERS

from evenhand.study.records import read_participants, read_votes

PROLIFIC = "?PROLIFIC_PID=5f1a&STUDY_ID=60b2&SESSION_ID=71c3"
EXITS = {name: f'"https://example.org/?cc={name}"' for name in ("finished", "no_consent", "failed_check", "full")}


def fill(site):
    counts = Counter(tuple(sorted([vote.left, vote.right])) for vote in read_votes(site.study))
    return sorted(counts[pair] for pair in site.study.pairs)


def way_out(visitor):
    return [link.partition("cc=")[2] for link in visitor.screen.links if "example.org" in link]


def test_a_visit_stores_what_was_shown_and_said(survey):
    site = survey(**EXITS)
    visitor = site.visitor(PROLIFIC).begin()
    shown = visitor.screen.videos
    visitor.vote("both-unfair", comment=" Ζωή\r\nwas left out\0 ", right_plays=3)
    assert way_out(visitor) == [] and way_out(visitor.send(next="finish")) == ["finished"]
    (vote,), (person,) = read_votes(site.study), read_participants(site.study)
    assert ([vote.left, vote.right], vote.choice, vote.comment) == (shown, "both-unfair", "Ζωή\nwas left out")
    assert (vote.seconds, vote.left_plays, vote.right_plays, vote.time) == (7, 1, 3, "2027-01-15T08:00:07+00:00")
    assert person.parameters == {"prolific_pid": "5f1a", "study_id": "60b2", "session_id": "71c3"}
    assert person.status == "finished" and list(person.answers.values()) == [41, "Woman", "Up to 2 hours", "No"]


def test_nobody_sees_a_pair_twice_and_the_sides_go_by_lot(survey):
    site = survey(votes_per_pair=10)
    for _ in range(10):
        assert site.visitor().begin().vote_on_all().screen.heading == "Thank you"
    votes = read_votes(site.study)
    assert len({(vote.participant, *sorted([vote.left, vote.right])) for vote in votes}) == len(votes) == 60
    assert all(site.study.videos[vote.left].level == site.study.videos[vote.right].level for vote in votes)
    assert 7 < sum(vote.left < vote.right for vote in votes) < 53  # a fair coin fails this once in a billion


def test_reloading_going_back_and_clicking_twice_change_nothing(survey):
    site = survey(hat_check="true")
    visitor, earlier = site.visitor(), []
    steps = {"consent": "yes"}, ANSWERS, {}, {"most": 1, "least": 1}, {"most": 4, "least": 2}
    for fields in (*steps, {"choice": "left", "left_plays": 1, "right_plays": 1}, {"next": "another"}):
        site.clock.now += 10
        earlier.append((visitor.screen, fields))
        now = visitor.send(**fields).screen.html
        assert visitor.open().screen.html == now
        assert all(visitor.send(screen, **sent).screen.html == now for screen, sent in earlier)
    assert visitor.screen.heading == "Pair 2"
    assert visitor.vote("right", earlier[-2][0]).send(earlier[0][0], consent="no").screen.heading == "Pair 2"
    assert [vote.choice for vote in read_votes(site.study)] == ["left"] and len(read_participants(site.study)) == 1


def test_a_vote_needs_both_videos_played_and_the_time_for_that(survey):
    site = survey()
    visitor = site.visitor().begin()
    pair = visitor.screen
    assert visitor.send(choice="left", left_plays=1, right_plays=1).status == 409
    assert visitor.vote(screen=pair, right_plays=0).status == 409
    assert visitor.vote("neither", pair).status == 400
    assert visitor.vote(screen=pair, ticket="unknown").status == 410
    assert read_votes(site.study) == [] and visitor.open().screen.html == pair.html


def test_a_vote_that_cannot_be_written_is_not_acknowledged(survey):
    site = survey(pairs_per_person=1, **EXITS)
    visitor = site.visitor().begin()
    pair = visitor.screen
    with site.store.transaction() as db:
        db.execute("CREATE TRIGGER broken BEFORE UPDATE ON participants BEGIN SELECT raise(FAIL, 'disk full'); END")
    assert visitor.vote().status == 500 and way_out(visitor) == [] and read_votes(site.study) == []
    with site.store.transaction() as db:
        db.execute("DROP TRIGGER broken")
    assert way_out(visitor.vote(screen=pair)) == ["finished"] and len(read_votes(site.study)) == 1


def test_one_pid_is_one_participant_and_one_browser_may_hold_two(survey):
    site = survey()
    laptop, phone = site.visitor(PROLIFIC), site.visitor(PROLIFIC)
    pair = laptop.begin().screen.html
    assert phone.send(consent="yes").screen.html == site.visitor(PROLIFIC).open().screen.html == pair
    assert laptop.open("?prolific_pid=other").send(consent="yes").screen.heading == "About you"
    assert phone.open().screen.html == pair
    assert [person.parameters.get("prolific_pid") for person in read_participants(site.study)] == ["5f1a", "other"]
    assert "link is incomplete" in site.visitor("?PROLIFIC_PID={{%PROLIFIC_PID%}}").screen.html


def test_each_way_out_has_its_own_exit(survey):
    site = survey(hat_check="true", votes_per_pair=1, **EXITS)
    assert way_out(site.visitor(PROLIFIC).send(consent="no")) == ["no_consent"] and not read_participants(site.study)
    failing = site.visitor(PROLIFIC).begin().send(most=4, least=1)
    assert "one more try" in failing.screen.html
    assert way_out(failing.send(most=2, least=4)) == way_out(site.visitor(PROLIFIC)) == ["failed_check"]
    slow, slower = site.visitor().begin(), site.visitor()
    assert way_out(site.visitor().begin().send(most=4, least=2).vote_on_all()) == ["finished"]
    assert way_out(slow.send(most=4, least=2)) == way_out(slower.send(consent="yes")) == ["full"]
    assert way_out(site.visitor()) == ["full"]
    assert [person.status for person in read_participants(site.study)] == ["failed-check", "full", "finished"]


def test_a_browser_without_cookies_is_told_so(survey):
    reply = survey().client.post("/consent", data={"consent": "yes"})
    assert reply.status_code == 400 and "needs a cookie" in reply.text


@pytest.mark.parametrize("wrong", [{"q-age": "17"}, {"q-age": "4e1"}, {"q-gender": ""}, {"q-gender": "Other"}])
def test_a_bad_answer_is_asked_again_with_the_rest_kept(survey, wrong):
    site = survey()
    visitor = site.visitor().send(consent="yes").send(**ANSWERS | wrong)
    assert visitor.status == 422 and visitor.screen.html.count('role="alert"') == 1
    assert 'value="Up to 2 hours" required checked' in visitor.screen.html
    assert read_participants(site.study)[0].answers == {}


def test_questions_may_be_free_text_optional_or_absent(survey, folder):
    path = folder / "study.toml"
    text = path.read_text(encoding="utf-8")
    own = '[[questions]]\nname = "job"\ntext = "<Job>?"\n[[questions]]\nname = "b"\ntext = "b"\nrequired = false\n'
    path.write_text(re.sub(r"(?s)\[\[questions.*(?=\[videos)", own, text), encoding="utf-8")
    site = survey()
    visitor = site.visitor().send(consent="yes")
    assert (
        "&lt;Job&gt;?" in visitor.screen.html and visitor.send(**{"q-job": "=nurse"}).screen.heading == "Instructions"
    )
    assert read_participants(site.study)[0].answers == {"job": "=nurse"}
    path.write_text(re.sub(r"(?s)\[\[questions.*(?=\[videos)", "", text), encoding="utf-8")
    assert survey().visitor().send(consent="yes").screen.heading == "Instructions"


def test_those_who_leave_hold_a_place_only_for_a_while(survey):
    site = survey(votes_per_pair=1, hold_minutes=5, **EXITS)
    leavers = [site.visitor().begin() for _ in range(6)]
    assert len({frozenset(visitor.screen.videos) for visitor in leavers}) == 6 and way_out(site.visitor()) == ["full"]
    site.clock.now += 301
    assert leavers[0].screen.html == leavers[0].open().screen.html
    site.visitor().begin().vote_on_all()
    assert way_out(leavers[1].open()) == ["full"]
    leavers[0].vote()
    assert fill(site) == [1] * 6
    assert leavers[2].vote().status == 200 and fill(site) == [1] * 5 + [2]  # late, but not lost


def test_pairs_fill_evenly_although_a_third_of_each_wave_leaves(survey):
    site, chance = survey(votes_per_pair=4), random.Random(0)
    for _ in range(8):
        wave = [visitor.begin() for visitor in (site.visitor() for _ in range(6)) if visitor.screen.action]
        for visitor in chance.sample(wave, len(wave) - len(wave) // 3):
            visitor.vote()
        site.clock.now += 301
        assert fill(site)[-1] - fill(site)[0] <= 2
    assert fill(site) == [4] * 6


def test_in_paid_work_all_who_are_let_in_can_finish(survey):
    site = survey(votes_per_pair=2, pairs_per_person=4, **EXITS)
    workers = [site.visitor().begin() for _ in range(3)]
    assert workers[0].screen.heading == "Pair 1 of 4" and way_out(site.visitor()) == ["full"]
    for _ in range(4):
        workers[0].vote(), workers[1].vote()
    site.clock.now += 301
    replacement = site.visitor().begin().vote_on_all()
    assert way_out(site.visitor()) == ["full"]
    assert [way_out(worker) for worker in (*workers[:2], replacement, workers[2].vote_on_all())] == [["finished"]] * 4
    assert [person.votes for person in read_participants(site.study)] == [4] * 4 and fill(site)[0] >= 2


def test_no_form_breaks_the_server(survey):
    site = survey(hat_check="true", votes_per_pair=1000)
    names = [
        "consent",
        "PROLIFIC_PID",
        "q-age",
        "q-gender",
        "most",
        "least",
        "failed",
        "choice",
        "left_plays",
        "comment",
        "next",
    ]
    values = st.one_of(st.text(), st.integers().map(str), st.sampled_from(["yes", "left", "1", "²", "9" * 5000]))

    @settings(max_examples=25)
    @given(st.integers(0, 4), st.dictionaries(st.sampled_from(names), values, min_size=5))
    def sending(steps, fields):
        visitor = site.visitor()
        for good in [{"consent": "yes"}, ANSWERS, {}, {"most": 4, "least": 2}][:steps]:
            visitor.send(**good)
        assert visitor.vote(**fields).status < 500

    sending()


def test_an_answer_stays_with_its_question_when_another_is_put_before_it(survey, folder):
    before = survey().visitor(PROLIFIC).send(consent="yes").screen
    path, new = folder / "study.toml", '[[questions]]\nname = "colour_blind"\ntext = "?"\nchoices = ["No", "Yes"]\n'
    anchor = '[[questions]]\nname = "took_part_before"'
    path.write_text(path.read_text(encoding="utf-8").replace(anchor, new + anchor), encoding="utf-8")
    site = survey()
    visitor = site.visitor(PROLIFIC)
    assert visitor.send(before, q0="41", q1="Woman", q2="Not at all", q3="Yes").screen.html.count(" checked") == 0
    visitor.send(before, **ANSWERS | {"q-took_part_before": "Yes"})
    assert visitor.address.startswith("/?PROLIFIC") and visitor.screen.html.count('role="alert"') == 1
    assert 'name="q-took_part_before" value="Yes" required checked' in visitor.screen.html
    visitor.send(**ANSWERS | {"q-age": "", "q-took_part_before": "Yes", "q-colour_blind": "No"})
    answers = {"gender": "Woman", "gaming": "Up to 2 hours", "colour_blind": "No", "took_part_before": "Yes"}
    assert read_participants(site.study)[0].answers == answers


def test_the_id_stays_in_the_address_and_needs_no_cookie(survey):
    site = survey(require_id="true", hat_check="true", pairs_per_person=1, **EXITS)
    visitor = site.visitor(PROLIFIC)
    watched = {"choice": "left", "left_plays": 1, "right_plays": 1}
    for fields in ({"consent": "yes"}, ANSWERS, {}, {"most": 4, "least": 2}, watched):
        site.clock.now += 10
        visitor.client = site.client.application.test_client()
        assert visitor.send(**fields).address == f"/{PROLIFIC}"
    assert way_out(visitor) == ["finished"]
    stranger = site.visitor()
    assert "link is incomplete" in stranger.screen.html and stranger.screen.action is None
    stranger.client.post("/consent", data={"consent": "yes"})
    assert [person.parameters.get("prolific_pid") for person in read_participants(site.study)] == ["5f1a"]


def test_three_people_in_three_tabs_of_one_browser_stay_apart(survey):
    site = survey()
    tabs = [site.visitor().send(consent="yes")]
    for pid in ("a", "b"):
        tabs.append(copy.copy(tabs[0]).open(f"?PROLIFIC_PID={pid}").send(consent="yes"))
    for age, tab in enumerate(tabs, 20):
        tab.send(**ANSWERS | {"q-age": age}).send()
    for number, tab in enumerate(tabs):
        tab.vote(comment=number).send(next="finish" if number else "another")
    people = [
        (person.parameters.get("prolific_pid"), person.answers["age"], person.status)
        for person in read_participants(site.study)
    ]
    assert people == [(None, 20, "started"), ("a", 21, "finished"), ("b", 22, "finished")]
    assert [(vote.participant, vote.comment) for vote in read_votes(site.study)] == [
        ("p1", "0"),
        ("p2", "1"),
        ("p3", "2"),
    ]


def test_somebody_who_returns_after_the_hold_still_judges_all_their_pairs(survey):
    site = survey(votes_per_pair=1, pairs_per_person=6)
    away = site.visitor().begin()
    abandoned = away.screen
    site.clock.now += 301
    other = site.visitor().begin()
    while set(other.screen.videos) != set(abandoned.videos):
        other.vote()
    other.vote()
    headings = []
    while away.open().screen.videos:
        headings.append(away.screen.heading)
        away.vote()
    assert headings == [f"Pair {number} of 6" for number in range(1, 7)]


def test_a_volunteer_can_go_on_when_a_place_is_free_again(survey):
    site = survey(votes_per_pair=1)
    site.visitor().begin()
    keen = site.visitor().begin().vote_on_all()
    assert keen.screen.action is None and fill(site) == [0] + [1] * 5
    site.clock.now += 301
    assert keen.open().send(next="another").vote().screen.action is None and fill(site) == [1] * 6


def test_a_changed_answer_is_taken_after_a_lost_reply_and_otherwise_refused_in_words(survey):
    site = survey(votes_per_pair=2)
    visitor = site.visitor().begin()
    pair = visitor.screen
    visitor.vote("left")
    assert "first answer was kept" in visitor.vote("right", pair).screen.html
    assert "first answer was kept" not in visitor.vote("both-fair", pair, again="yes", comment="rather").screen.html
    assert [(vote.choice, vote.comment) for vote in read_votes(site.study)] == [("both-fair", "rather")]
    assert "1 of 12" in site.client.get(site.secret).text


def test_a_browser_gets_no_page_in_reply_to_a_form(survey):
    site = survey(votes_per_pair=1)
    late = site.visitor()
    site.visitor().begin().vote_on_all()
    stranger = site.visitor()
    stranger.client = site.client
    for visitor, path, fields, words in (
        (late, "consent", {"consent": "yes"}, "no free places"),
        (stranger, "consent", {"consent": "yes"}, "needs a cookie"),
        (stranger, "check", {}, "Nothing was saved"),
        (stranger, f"{site.secret[1:]}preview/check", {}, "Nothing was saved"),
    ):
        visitor.post(f"/{path}", data=fields, headers={"Accept": "text/html,*/*;q=0.8"})
        assert visitor.address != f"/{path}" and words in visitor.screen.html


def test_addresses_in_the_texts_are_links_and_the_language_sets_the_direction(survey):
    html = survey(language='"ar-EG"', contact='"<b>See</b> https://example.org/a?b=1&c=2."').visitor().screen.html
    assert '<html lang="ar-EG" dir="rtl">' in html
    assert (
        '&lt;b&gt;See&lt;/b&gt; <a href="https://example.org/a?b=1&amp;c=2" rel="noreferrer" target="_blank">' in html
    )
    site = survey(language='"sd-Deva"')
    assert (
        'dir="ltr">\n<head>' in site.visitor().screen.html and "still in English" in site.client.get(site.secret).text
    )


def test_votes_that_another_program_removes_free_their_places(survey, folder):
    site = survey(votes_per_pair=1)
    site.visitor().begin().vote_on_all()
    with closing(sqlite3.connect(folder / "study.sqlite")) as db, db:
        db.execute("UPDATE participants SET excluded = 1")
    assert site.visitor().screen.action == "consent"
