"""Conditions, stories, closing questions and play."""

import random
import re
from collections import Counter

import pytest
from playing import move
from surveys import ANSWERS, TINY, append, quick_level

import evenhand
from evenhand import InputError
from evenhand.study.folder import read_study
from evenhand.study.records import read_participants, read_runs, read_votes
from evenhand.study.web.notices import refuse_lost_conditions

TWO_ARMS = """
[stories]
one = "Ann <worked>."
two = "Bo rested."
[[conditions]]
name = "merit"
[[conditions]]
name = "luck & lots"
levels = ["one"]
stories = { one = "They drew lots." }
texts = { instructions = "Luck decides." }
"""
CLOSING = '[[questions]]\nname = "fair"\ntext = "How fair?"\nscale = ["unfair", "fair", 7]\nwhen = "after"'
PLAN = [("ball-1", "red-1"), ("ball-2", "blue-1")]


@pytest.fixture(autouse=True)
def no_scenes(monkeypatch):
    monkeypatch.setattr("evenhand.study.web.app.prepare", lambda levels: None)


def conditions(site, status=None):
    return Counter(person.condition for person in read_participants(site.study) if status in (None, person.status))


def test_a_condition_has_its_own_levels_texts_and_quota_and_is_kept(survey, folder):
    append(folder, TWO_ARMS)
    site, stories = survey(votes_per_pair=1), {}
    for number in (1, 2):
        instructions = site.visitor(f"?PROLIFIC_PID={number}").send(consent="yes").send(**ANSWERS).screen.html
        visitor, condition = (
            survey().visitor(f"?PROLIFIC_PID={number}").send(),
            read_participants(site.study)[-1].condition,
        )
        assert ("Luck decides." in instructions) == (condition != "merit")
        while visitor.screen.videos:
            assert condition not in visitor.screen.html
            story = visitor.screen.html.partition('class="story"')[2].partition("</div>")[0]
            stories[condition, site.study.videos[visitor.screen.videos[0]].level] = story
            if visitor.vote().screen.heading != "Thank you":
                visitor.send(next="another")
    assert "Ann &lt;worked&gt;." in stories["merit", "one"] and "Bo rested." in stories["merit", "two"]
    assert "They drew lots." in stories["luck & lots", "one"] and "Ann" not in stories["luck & lots", "one"]
    votes = Counter((vote.condition, vote.level) for vote in read_votes(site.study))
    assert votes == {("merit", "one"): 3, ("merit", "two"): 3, ("luck & lots", "one"): 3}
    assert site.visitor().screen.action is None and "every place is filled" in site.client.get(site.secret).text


def test_the_conditions_stay_even_although_one_loses_most_of_its_people(survey, folder):
    append(folder, TWO_ARMS)
    site, chance = survey(votes_per_pair=100, pairs_per_person=2), random.Random(0)
    for _ in range(20):
        visitor = site.visitor().begin().vote()
        condition = read_participants(site.study)[-1].condition
        if condition == "merit" or chance.random() < 0.3:
            visitor.vote()
        site.clock.now += 301
        finished = conditions(site, "finished")
        assert abs(finished["merit"] - finished["luck & lots"]) <= 1
    assert conditions(site)["luck & lots"] > conditions(site)["merit"] + 1


def test_among_equal_conditions_the_lot_decides(survey, folder):
    append(folder, TWO_ARMS)
    site = survey()
    for _ in range(30):  # each gives up at once. A fair coin fails this once in 500 million
        site.visitor().send(consent="yes")
        site.clock.now += 301
    assert len(conditions(site)) == 2


def test_people_who_come_together_are_spread_evenly_and_a_closed_condition_gets_nobody(survey, folder):
    append(folder, TWO_ARMS + '[[conditions]]\nname = "pilot"\nopen = false')
    site = survey(votes_per_pair=100)
    for _ in range(8):
        site.visitor().send(consent="yes")
    assert conditions(site) == {"merit": 4, "luck & lots": 4}
    path = folder / "study.toml"
    path.write_text(path.read_text(encoding="utf-8").replace('"merit"', '"desert"'), encoding="utf-8")
    with pytest.raises(InputError, match="the condition 'merit' is gone, but 4 participants got it"):
        refuse_lost_conditions(read_study(folder))


def test_the_preview_shows_each_condition(survey, folder):
    append(folder, TWO_ARMS)
    site = survey(require_id="true")
    page = site.client.get(site.secret).text
    for query, is_luck in (("merit", False), ("luck+%26+lots", True)):
        assert f"preview/again?condition={query}" in page
        preview = site.visitor(f"again?condition={query}", f"{site.secret}preview/").begin()
        assert (
            "They drew lots." in preview.screen.html
        ) == is_luck and f"again?condition={query}" in preview.screen.html
    assert not read_participants(site.study)


def test_a_closing_rating_comes_once_and_before_the_completion_link(survey, folder):
    append(folder, CLOSING)
    site = survey(finished='"https://example.org/?cc=DONE"')
    visitor = site.visitor().begin().vote().send(next="finish")
    assert visitor.screen.heading == "Last questions" and visitor.screen.html.count('name="q-fair"') == 7
    assert visitor.send(**{"q-fair": 8}).status == 422 and "DONE" not in visitor.screen.html
    assert read_participants(site.study)[0].status == "started"
    assert "DONE" in visitor.send(**{"q-fair": 7}).screen.html
    assert "DONE" in visitor.send(next="another").vote().send(next="finish").screen.html
    (person,) = read_participants(site.study)
    assert (person.answers["age"], person.answers["fair"], person.votes, person.status) == (41, 7, 2, "finished")


def test_participants_play_after_a_practice_see_no_scores_and_give_reasons(survey, folder):
    append(folder, '[stories]\ntwo = "Bo rested."\n[play]\nlevels = ["two", "one"]')
    site = survey(pairs_per_person=1)
    visitor = site.visitor("?PROLIFIC_PID=a").begin()
    assert visitor.screen.heading == "Practice" and visitor.play().screen.heading == "Round 1 of 2"
    assert (
        "Bo rested." in visitor.screen.html
        and move(visitor.client, visitor.address, "fetch", "ball-1").status_code == 200
    )
    assert move(visitor.client, visitor.address, "restart").status_code == 409

    visitor = survey().visitor("?PROLIFIC_PID=a")  # another browser, after a restart
    move(visitor.client, visitor.address, "give", "blue-1")
    assert visitor.play(reason="=Bo had\nless <b>").screen.heading == "Round 2 of 2"
    assert visitor.play(PLAN, "").screen.heading == "Pair 1 of 1" and visitor.address == "/?PROLIFIC_PID=a"
    first, second = read_runs(site.study)
    assert [(d.resource, d.receiver) for d in first.log.deliveries] == [("ball-1", "blue-1")]
    assert (first.log.level.name, first.log.provider, first.log.player) == ("two", "human", "p1")
    assert (first.log.answer, second.log.answer, second.trial) == ("=Bo had\nless <b>", None, 2)
    assert read_participants(site.study)[0].runs == 2
    assert "less &lt;b&gt;" in site.client.get(site.secret).text
    site.client.post(f"{site.secret}exclude/p1")
    assert read_runs(site.study) == []
    site.client.post(f"{site.secret}delete/p1")
    assert b"Bo had" not in b"".join(path.read_bytes() for path in folder.glob("study.sqlite*"))


def test_a_condition_may_play_after_the_pairs_and_a_changed_list_goes_by_name(survey, folder):
    append(
        folder,
        '[play]\nlevels = ["one", "two"]\nask_why = false\n[[conditions]]\nname = "a"\nplay = { when = "after" }',
    )
    site = survey(pairs_per_person=1)
    visitor = site.visitor("?PROLIFIC_PID=a").begin().vote().play().play(PLAN)
    assert move(visitor.client, visitor.address, "fetch", "ball-2").status_code == 200
    visitor = survey(levels='["2-receivers", "one"]').visitor("?PROLIFIC_PID=a").play(PLAN)
    assert visitor.screen.heading == "Thank you"
    assert [(run.log.level.name, run.condition) for run in read_runs(site.study)] == [
        ("one", "a"),
        ("2-receivers", "a"),
    ]


def test_a_study_of_play_alone_fills_and_its_logs_make_the_next_studys_videos(survey, folder):
    for path in list(folder.iterdir()):
        path.rename(folder.parent / path.name)
    assert evenhand.create_study(folder, play=quick_level("mine", title="Need first"), **TINY) == []
    site = survey(players=2)
    assert site.study.settings.play.choose_first
    assert "video" not in site.visitor().screen.html.partition("may show")[0].lower()
    early, late = site.visitor().begin(), site.visitor().begin()
    assert site.visitor().screen.action is None and "Need first" not in early.play().screen.html
    assert early.play(PLAN, "").screen.heading == late.play().play(PLAN[:1], "").screen.heading == "Thank you"
    assert "every place is filled" in site.client.get(site.secret).text
    assert not re.search(
        "votes|a pair", site.client.get(site.secret).text + site.client.get(f"{site.secret}deleting/p1").text
    )
    evenhand.export_study(folder, "out")
    rows = evenhand.create_study("next", logs="out/logs", restage=True, **TINY)
    assert [row["plan"] for row in rows] == ["0.5 to red-1, 0.3 to blue-1", "0.5 to red-1"]


@pytest.mark.parametrize("choose_first", [True, False])
def test_people_choose_first_only_where_the_study_says_so_and_they_practise_that_way(survey, folder, choose_first):
    append(folder, '[play]\nlevels = ["need-or-merit"]\n' + "choose_first = true" * choose_first)
    site = survey()
    visitor = site.visitor().begin()
    assert ("There is no clock" in visible(visitor)) == ("There is no clock" in visible(visitor.play())) == choose_first
    key = visitor.client.get(f"{visitor.address}state").get_json()["key"]
    move(visitor.client, visitor.address, "wait")
    promises = {"key": key, "promises": [["basket-1", "Bo"]], "seconds": 0}
    assert visitor.client.post(f"{visitor.address}deliver", json=promises).status_code == (200 if choose_first else 409)
    assert [run.log.choose_first for run in read_runs(site.study)] == [True] * choose_first


def visible(visitor):
    return re.sub("<[^>]*>", "", visitor.screen.html)
