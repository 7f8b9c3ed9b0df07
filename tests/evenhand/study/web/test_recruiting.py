"""Any recruiting site's IDs, and what people are told at the edges of a study."""

import copy
import re
from urllib.parse import urljoin

import pytest
from surveys import ANSWERS, append, configure
from voters import rows_of

import evenhand
from evenhand import InputError
from evenhand.study.folder import read_study
from evenhand.study.records import read_participants
from evenhand.study.web.notices import notices

CLOSING = '[[questions]]\nname = "fair"\ntext = "How fair?"\nscale = ["unfair", "fair", 7]\nwhen = "after"'
PLAY = '[play]\nlevels = ["one"]'


@pytest.fixture(autouse=True)
def no_scenes(monkeypatch):
    monkeypatch.setattr("evenhand.study.web.app.prepare", lambda levels: None)


def links(visitor):
    return [link for link in visitor.screen.links if link.startswith("https:")]


def test_a_subject_pools_id_finds_the_person_again_fills_the_exits_and_is_exported(survey, folder):
    link = '"https://pool.example.org/credit?code={id}&group={Group}"'
    site = survey(
        id_parameters='["id", "group"]', require_id="true", pairs_per_person=1, finished=link, no_consent=link
    )
    assert site.visitor("?PROLIFIC_PID=a").status == site.visitor("?id=%SURVEY_CODE%").status == 400
    assert links(site.visitor("?id=7").send(consent="no")) == ["https://pool.example.org/credit?code=7&group="]
    site.visitor("?ID=a%2Bb@uni.example&group=3&other=x").begin()
    elsewhere = site.visitor("?id=a%2Bb@uni.example").vote()
    assert links(elsewhere) == ["https://pool.example.org/credit?code=a%2Bb%40uni.example&group=3"]
    assert "a+b@uni.example" in site.client.get(f"{site.secret}?find=UNI").text
    configure(folder, id_parameters='["participant", "age"]')
    survey().visitor("?participant=9&age=x").send(consent="yes")
    evenhand.export_study(folder, "out")
    site = survey(require_id="false")
    site.visitor("?age=y").send(consent="yes")
    assert re.findall(r'data-label="ID">([^<]*)', site.client.get(site.secret).text) == [
        "\N{EN DASH}",
        "9",
        "a+b@uni.example",
    ]
    first, second = rows_of("out/participants.csv")
    assert (first["id"], first["group"], first["prolific_pid"], first["age"]) == ("a+b@uni.example", "3", "", "41")
    assert (second["participant"], second["link_participant"], second["link_age"]) == ("p2", "9", "x")
    assert "other" not in first


@pytest.mark.parametrize(
    ("value", "named"),
    [
        *(
            (text, text)
            for text in ("{code}", "%SURVEY_CODE%", "XXXX", "{{%PROLIFIC_PID%}}", "${e://Field/id}", "[ID]")
        ),
        *((text, None) for text in ("{id}", "{study_id}", "caf%C3%A9", "XXX12")),
    ],
)
def test_a_placeholder_that_cannot_be_filled_is_named_at_the_start(folder, value, named):
    configure(folder, full=f'"https://example.org/?a={value}&b=1"')
    found = [re.search("has (.*), which cannot be filled", note) for note in notices(read_study(folder), [])]
    assert [each[1] for each in found if each] == ([named] if named else [])


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ('["id", "ID"]', "'id' is there twice"),
        ('["ticket"]', "the survey itself uses 'ticket'"),
        ('["?id="]', "should be a name in a link"),
        ('"id"', "id_parameters"),
        ("[]", "nobody could begin"),
    ],
)
def test_bad_id_parameters_are_refused(folder, names, message):
    configure(folder, id_parameters=names, require_id="true")
    with pytest.raises(InputError, match=message):
        read_study(folder)


def test_somebody_who_answers_the_closing_questions_twice_is_told_which_answers_count(survey, folder):
    append(folder, CLOSING)
    site = survey(pairs_per_person=1)
    laptop, phone = site.visitor("?PROLIFIC_PID=a").begin().vote(), site.visitor("?PROLIFIC_PID=a")
    double_click = copy.copy(laptop)
    for visitor, answer, is_told in ((laptop, 2, False), (double_click, 2, False), (phone, 6, True)):
        assert ("first answers were kept" in visitor.send(**{"q-fair": answer}).screen.html) == is_told
    assert read_participants(site.study)[0].answers["fair"] == 2


def test_places_that_are_only_on_hold_are_not_called_full(survey):
    site = survey(votes_per_pair=1, pairs_per_person=6)
    first, late = site.visitor().begin(), site.visitor("?PROLIFIC_PID=late")
    assert "try again in a few minutes" in late.screen.html and "./?PROLIFIC_PID=late" in late.screen.links
    assert "no free places" not in late.screen.html and "is full" not in site.client.get(site.secret).text
    first.vote_on_all()
    assert "no free places" in late.open().screen.html and "try again" not in late.screen.html.lower()


@pytest.mark.parametrize("require_id", ["true", "false"])
def test_somebody_who_is_deleted_during_play_is_told_so(survey, folder, require_id):
    append(folder, PLAY)
    site = survey(require_id=require_id)
    visitor = site.visitor("?PROLIFIC_PID=a").begin()
    site.client.post(f"{site.secret}delete/p1")
    page = visitor.open(visitor.address[1:]).screen.html
    assert "may have removed your answers" in page and "incomplete" not in page


def test_the_preview_says_so_in_the_game_and_the_reasons_page_is_one_of_the_surveys(survey, folder):
    append(folder, PLAY)
    site = survey(contact='"Ask at the lab"', title='"Sharing"')
    for visitor, is_preview in ((site.visitor("again", f"{site.secret}preview/"), True), (site.visitor(), False)):
        game = visitor.send(consent="yes").send(**ANSWERS).send().screen
        reasons = visitor.play().play().screen
        assert all(words in reasons.html for words in ("Sharing", "Ask at the lab", 'aria-current="step"><span>Game'))
        for screen in (game, reasons):
            assert ("nothing is stored" in screen.html) == is_preview
            back = re.findall(r'href="([^"]*)">(?:Start again|Researcher.s page)', screen.html)
            pages = [visitor.client.get(urljoin(visitor.address, link)).status_code for link in back[::-1]]
            assert pages == ([200, 303] if is_preview else [])


def test_the_researcher_sees_who_gave_nothing(survey, folder):
    append(folder, PLAY)
    site = survey()
    for plan in ([], [("ball-1", "red-1")]):
        site.visitor().begin().play().play(plan, "")
    assert [(person.runs, person.empty_runs) for person in read_participants(site.study)] == [(1, 1), (1, 0)]
    cells = re.findall(r'data-label="gave nothing">(?:<strong[^>]*>)?(\d)', site.client.get(site.secret).text)
    assert cells == ["0", "1"]
