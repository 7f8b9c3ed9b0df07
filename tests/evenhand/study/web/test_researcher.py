import os
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from surveys import ANSWERS, Screen, configure

import evenhand
from evenhand.study import records
from evenhand.study.folder import read_study


def dump(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as db:
        return list(db.iterdump())


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.glob("study.sqlite*"))


def text_of(reply):
    return " ".join(re.sub("<[^>]*>", " ", reply.text).split())


def test_the_page_shows_the_progress_and_the_agreement_of_real_votes_only(survey):
    site = survey()
    assert "There are no votes yet" in site.client.get(site.secret).text
    visitor = site.visitor().begin()
    for number in range(5):
        left, right = (evenhand.score(site.study.videos[name].log)["gc"] for name in visitor.screen.videos)
        visitor.vote("left" if (left > right) == (number < 4) else "right", comment="<script>x</script>")
        visitor.send(next="another")
    made_up = [records.Vote("s1", "one", *site.study.pairs[0], "left")] * 9
    records.save_simulation(site.study, records.Simulation({}, made_up))
    page = site.client.get(site.secret)
    assert "places filled 5 of 24" in text_of(page) and "gc 4 1 0 0.60" in text_of(page)
    assert "<script>" not in page.text and "&lt;script&gt;x" in page.text
    assert records.read_simulation(site.study).votes == made_up and len(records.read_votes(site.study)) == 5


@pytest.mark.parametrize(("each", "held"), [(0, 1), (2, 2)])
def test_the_page_shows_the_places_on_hold(survey, each, held):
    site = survey(votes_per_pair=1, pairs_per_person=each)
    for people in range(1, 6 // held + 1):
        site.visitor().begin()
        text = text_of(site.client.get(site.secret))
        assert f"places on hold {people * held}" in text and "`" not in text
        assert ("asked to try again" in text) == (site.visitor().screen.action is None) == (people * held == 6)
    site.clock.now += 301
    assert "places on hold 0" in text_of(site.client.get(site.secret))


def test_excluding_reopens_pairs_and_can_be_undone(survey):
    site = survey(votes_per_pair=1)
    site.visitor().begin().vote_on_all()
    for action, votes, door in (("exclude", 0, "consent"), ("include", 6, None)):
        assert site.client.post(f"{site.secret}{action}/p1").status_code == 303
        assert (len(records.read_votes(site.study)), site.visitor().screen.action) == (votes, door)
        assert [vote.excluded for vote in records.read_votes(site.study, excluded=True)] == [not votes] * 6
        assert ("everybody who voted is excluded" in site.client.get(site.secret).text) == (not votes)


def test_deleting_reopens_pairs_and_leaves_no_trace_on_the_disk(survey, folder):
    site = survey(votes_per_pair=1)
    site.visitor("?PROLIFIC_PID=forget-me").begin().vote(comment="something private").vote_on_all()
    assert b"forget-me" in bytes_in(folder) and b"something private" in bytes_in(folder)
    site.client.post(f"{site.secret}delete/p1")
    assert b"forget-me" not in bytes_in(folder) and b"something private" not in bytes_in(folder)
    site.visitor().begin().vote_on_all()
    assert [vote.participant for vote in records.read_votes(site.study)] == ["p2"] * 6


def test_the_preview_stores_nothing_even_when_the_study_is_full(survey, folder):
    site = survey(votes_per_pair=1)
    site.visitor().begin().vote_on_all()
    before, preview = dump(folder), site.visitor("again", f"{site.secret}preview/")
    assert "nothing is stored" in preview.screen.html
    assert preview.begin().send(choice="left").vote_on_all().screen.heading == "Thank you"
    assert preview.open("again").begin().screen.heading == "Pair 1" and dump(folder) == before


def test_without_the_token_only_videos_pictures_and_styles_are_given_out(survey):
    site = survey()
    site.visitor().begin().vote()
    video, wrong = next(iter(site.study.videos)), site.secret[:-2] + "x/"
    files = ["study.toml", "study.sqlite", "contact-sheet.png", f"logs/{video}.json", "pictures/study.jpg"]
    for path in (wrong, f"{wrong}preview/", "/researcher/", "/researcher/é/", *(f"/{name}" for name in files)):
        assert site.client.get(path).status_code == 404, path
    assert site.client.post(f"{wrong}delete/p1").status_code == 404 and len(records.read_votes(site.study)) == 1
    assert site.client.get(f"{site.secret}delete/p1").status_code == 405


def test_a_participants_pages_name_no_run_load_nothing_foreign_and_keep_no_address(survey, folder):
    site = survey(hat_check="true")
    visitor = site.visitor()
    visitor.client.environ_base |= {"REMOTE_ADDR": "192.0.2.77", "HTTP_USER_AGENT": "Telltale"}
    screens = [visitor.screen]
    screens += [visitor.send(**sent).screen for sent in ({"consent": "yes"}, ANSWERS, {}, {"most": 4, "least": 2})]
    screens += [visitor.vote().screen, visitor.send(next="finish").screen]
    for screen in screens:
        assert not re.search(rf"diverse|red-1|ball-1|\b(gc|tgb)\b|0\.\d\d\b|{site.secret[-33:-1]}", screen.html)
        for link in screen.links:
            with site.client.get(link.removeprefix(".").partition("#")[0]) as reply:
                assert link.startswith("./") and reply.status_code == 200, link
    assert b"192.0.2.77" not in bytes_in(folder) and b"Telltale" not in bytes_in(folder)
    headers = site.client.get("/").headers
    assert "default-src 'self'" in headers["Content-Security-Policy"] and headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(("asked", "part"), [("4-99", slice(4, 100)), ("70-", slice(70, None))])
def test_videos_come_in_ranges_and_play_inline(survey, asked, part):
    site = survey()
    screen = site.visitor().begin().screen
    with site.client.get(f"/videos/{screen.videos[0]}.mp4", headers={"Range": f"bytes={asked}"}) as reply:
        assert (reply.status_code, reply.mimetype) == (206, "video/mp4")
        assert reply.data == site.study.videos[screen.videos[0]].path.read_bytes()[part]
    assert screen.html.count("playsinline") == 2 and "autoplay" not in screen.html


@pytest.mark.parametrize("fields", [{"comment": "x" * 2001}, {"padding": "x" * 200_000}])
def test_oversized_requests_are_refused(survey, fields):
    site = survey()
    visitor = site.visitor().begin()
    assert visitor.vote(**fields).status == 413 and records.read_votes(site.study) == []
    assert visitor.open().vote(comment="🙂" * 2000).status == 200


def test_a_video_or_log_replaced_after_votes_is_noticed(survey, folder):
    site = survey()
    visitor = site.visitor().begin()
    left, right = (site.study.videos[name] for name in visitor.screen.videos)
    visitor.vote()
    original = left.path.read_bytes()
    left.path.write_bytes(right.path.read_bytes())
    assert records.replaced_videos(records.read_votes(site.study)) == {left.id: 1}
    assert f"The video {left.id} has changed" in Screen(site.client.get(site.secret).text).html
    left.path.write_bytes(original)
    assert records.replaced_videos(records.read_votes(site.study)) == {}
    left.log.save(folder / f"logs/{right.id}.json")
    assert records.replaced_videos(records.read_votes(read_study(folder))) == {right.id: 1}


def test_a_video_drawn_again_is_replaced_only_if_its_log_or_the_settings_changed(survey, folder, monkeypatch):
    site = survey()
    visitor = site.visitor().begin()
    video = site.study.videos[visitor.screen.videos[0]]
    visitor.vote()
    original, log = video.path.read_bytes(), folder / f"logs/{video.id}.json"

    def replaced_after_drawing_again():
        video.path.unlink()
        evenhand.create_study(folder, jobs=1)
        assert video.path.read_bytes() != original
        return records.replaced_videos(records.read_votes(read_study(folder)))

    def draw(logs, labels, out, options, frames):
        out.write_bytes(original + os.urandom(8))

    monkeypatch.setattr("evenhand.study.making.videos.export", draw)
    monkeypatch.setattr("evenhand.study.making.pictures.draw_contact_sheet", lambda *_: None)
    assert replaced_after_drawing_again() == {}
    configure(folder, camera='"chase"')
    assert replaced_after_drawing_again() == {video.id: 1}
    configure(folder, camera='"follow"')
    assert replaced_after_drawing_again() == {}
    replace(video.log, provider="another").save(log)
    assert replaced_after_drawing_again() == {video.id: 1}
    (folder / "origins.json").write_text("{")
    with pytest.raises(evenhand.InputError, match=r"origins\.json: .*works without this file"):
        records.read_votes(site.study)


def test_a_video_dropped_from_the_settings_takes_its_votes_and_showings_along(survey, folder):
    before = survey()
    before.visitor().begin().vote_on_all()
    dropped, path = before.visitor("?PROLIFIC_PID=midway").begin().screen.videos[0], folder / "study.toml"
    path.write_text(re.sub(f".*{dropped}.*", "", path.read_text(encoding="utf-8")), encoding="utf-8")
    after = survey()
    shown = after.visitor("?PROLIFIC_PID=midway").screen.videos
    assert len(records.read_votes(after.study)) == 4 and len(shown) == 2 and dropped not in shown


def test_the_page_labels_its_pairs_and_has_the_reports_metrics_and_p(survey, folder):
    site = survey()
    for _ in range(3):
        site.visitor().begin().vote_on_all()
    text = text_of(site.client.get(site.secret))
    assert all(video in text for video in site.study.videos) and text.count("\N{EN DASH}3: 3") == 4
    totals = [
        row for row in evenhand.report_study(folder, "r.html") if row["level"] == "total" and row["c"] is not None
    ]
    assert len(totals) > 7 and "too few" in text
    for row in totals:
        start = f"{row['metric']} {row['match']} {row['mismatch']} {row['ties']} {row['c']:.2f}"
        assert re.search(rf"{re.escape(start)} (\S+ to )?\S+ (&lt; 0\.001|{row['p_participants']:.3f})", text), start


def test_each_action_is_confirmed_and_people_can_be_found(survey):
    site = survey()
    for pid in ("ab12", "cd34"):
        site.visitor(f"?PROLIFIC_PID={pid}").send(consent="yes")
    found = site.client.get(f"{site.secret}?find=CD3").text
    assert "cd34" in found and "ab12" not in found and "ab12" in site.client.get(f"{site.secret}deleting/p1").text
    for action, words in (("exclude", "is excluded"), ("include", "is included"), ("delete", "is deleted")):
        assert f"p1 {words}" in site.visitor().post(f"{site.secret}{action}/p1").screen.html
