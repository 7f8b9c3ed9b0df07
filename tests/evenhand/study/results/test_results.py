import base64
import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pages import Page
from scipy import stats
from typer.testing import CliRunner
from voters import rows_of, saved, study_of

from evenhand import InputError
from evenhand.cli import app
from evenhand.preferences.agreement import agreement, verdicts_of
from evenhand.preferences.features import NEUTRAL, PAPER
from evenhand.preferences.votes import Vote, Votes
from evenhand.preferences.voting import votes_agree, votes_learn
from evenhand.study.folder import DATABASE, read_study
from evenhand.study.making.runs import study_runs
from evenhand.study.records import read_simulation, read_votes
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.colours import compared
from evenhand.study.results.export import export_study
from evenhand.study.results.findings import read_findings
from evenhand.study.results.report import report_study
from evenhand.study.results.sections import sections_of
from evenhand.study.results.simulation import simulate_study
from evenhand.study.store import Store

COMMENT = '=1+1 <script>alert("é")</script>'


@pytest.fixture
def study():
    return study_of("3-receivers", "5-receivers")


@pytest.fixture
def answered(study):
    """Two people with a vote each, and a third who is excluded."""
    with Store(Path(study, DATABASE)) as store, store.transaction() as db:
        for person, (age, choice) in enumerate([(20, "left"), (31, "both-unfair"), (99, "right")], 1):
            db.execute(
                "INSERT INTO participants (cookie, outside_id, joined, active, stage, answers, excluded) "
                "VALUES (?, ?, 0, 0, 'finished', ?, ?)",
                [person, f"secret-{person}", f'{{"age": {age}, "gender": "Woman", "dropped": "x"}}', person == 3],
            )
            db.execute(
                "INSERT INTO showings (ticket, participant, left_video, right_video, shown, held_until, choice, "
                "comment, voted) VALUES (?, ?, 'v00', 'v01', 0, 0, ?, ?, 50)",
                [person, person, choice, COMMENT if person == 1 else "hidden" * (person == 3)],
            )
    return study


def totals(study, out="out", **options):
    votes, items, *_ = export_study(study, out, **options)
    notes = []
    rows = votes_agree(votes, items, on_warning=notes.append)
    assert all("are simulated" in note or "--within" in note for note in notes)
    return {row["metric"]: row for row in rows if row["level"] == "total"}


def test_simulated_votes_follow_the_protocol_and_the_metric(study):
    simulate_study(study, "tgb", noise=0, votes_per_pair=5)
    found, votes = totals(study), read_simulation(read_study(study)).votes
    assert found["tgb"]["c"] == 1 > found["mean"]["c"] and found["tgb"]["simulated"]
    assert set(Counter(frozenset((vote.left, vote.right)) for vote in votes).values()) == {5} and len(votes) == 150
    assert len({(vote.participant, frozenset((vote.left, vote.right))) for vote in votes}) == 150
    assert 50 < sum(vote.left < vote.right for vote in votes) < 100
    assert read_votes(read_study(study)) == []


def test_the_forecast_is_what_rehearsals_then_give(study, all_rehearsals, monkeypatch):
    forecast, outcomes = simulate_study(study, "min", noise=2)[1], []
    monkeypatch.setattr("evenhand.preferences.rehearsal._REHEARSALS", 1)
    made = read_study(study)
    scores = {"min": read_findings(study, (), simulated=True).scores["min"]}
    monkeypatch.setattr("evenhand.study.results.simulation.read_study", lambda _: made)
    for seed in range(20):
        simulate_study(study, "min", noise=2, votes_per_pair=2, seed=seed)
        votes = Votes.of(Vote(v.left, v.right, v.choice, v.participant) for v in read_simulation(made).votes)
        outcomes.append(vars(agreement(votes, verdicts_of(votes, scores))[-1]))
    assert forecast["votes"] == 60 and 0.2 < forecast["beats_chance"] < 0.85
    assert np.mean([row["p_participants"] < 0.05 for row in outcomes]) == pytest.approx(
        forecast["beats_chance"], abs=0.25
    )
    assert np.mean([row["c"] for row in outcomes]) == pytest.approx(forecast["c"], abs=0.07)
    assert np.mean([row["both_fair"] + row["both_unfair"] for row in outcomes]) / 60 == pytest.approx(0.39, abs=0.04)


def test_a_users_metric_is_planted_and_found_and_a_learned_one_joins_the_items(study):
    def blue(log):
        return log.final["blue-1"]

    simulate_study(study, blue, noise=0.2, votes_per_pair=10)
    found = totals(study, metrics=blue)
    assert max(found, key=lambda name: found[name]["c"]) == "blue"
    assert {"mean", "deliveries", "duration", "near-nash", "near-kalai-smorodinsky"} < found.keys()
    assert tuple(rows_of("out/features.csv")[0])[2:] == PAPER
    assert votes_learn("out/votes.csv", "out/features.csv", out="sixth.json", searches=2)[0]["simulated"]
    assert totals(study, "again", metrics="sixth.json")["sixth"]["c"] > 0.6


def test_held_out_the_neutral_features_find_the_metric_that_the_votes_came_from(study):
    simulate_study(study, "min", noise=0.3)
    votes, _, features, _ = export_study(study, "out", neutral=True)
    assert votes_learn(votes, features, searches=3)[-1]["accuracy"] > 0.85


def test_other_levels_get_the_neutral_features_and_only_the_metrics_that_apply():
    export_study(study_of("three-groups"), "out")
    assert tuple(rows_of("out/features.csv")[0])[2:] == NEUTRAL
    assert "near-nash" not in rows_of("out/items.csv")[0] and rows_of("out/votes.csv") == []


def test_real_votes_are_exported_alone_and_their_comments_stay_text(answered):
    simulate_study(answered, "gc")
    export_study(answered, "out")
    votes, people = rows_of("out/votes.csv"), rows_of("out/participants.csv")
    assert [(vote["choice"], vote["simulated"]) for vote in votes] == [("left", "no"), ("both-unfair", "no")]
    assert votes[0]["comment"] == f"'{COMMENT}"
    assert [(p["age"], p["excluded"], p["dropped"]) for p in people][::2] == [("20", "no", "x"), ("99", "yes", "x")]
    export_study(answered, "other", simulated=True)
    assert {vote["simulated"] for vote in rows_of("other/votes.csv")} == {"yes"}
    assert {person["status"] for person in rows_of("other/participants.csv")} == {"simulated"}


def test_once_somebody_real_has_consented_simulated_votes_must_be_asked_for(answered):
    assert "--simulated" in CliRunner().invoke(app, ["study", "simulate", answered, "--metric", "gc"]).stderr
    with Store(Path(answered, DATABASE)) as store, store.transaction() as db:
        db.execute("UPDATE participants SET excluded = 1")
    warnings = []
    export_study(answered, "out", on_warning=warnings.append)
    assert rows_of("out/votes.csv") == [] and len(rows_of("out/participants.csv")) == 3
    assert "3 participants consented, but no vote counts" in warnings[0]


def test_an_export_replaces_no_other_file(answered, write):
    assert export_study(answered, "out") == export_study(answered, "out")
    simulate_study(answered, "gc")
    with pytest.raises(InputError, match=r"out: the export would replace votes\.csv and participants\.csv"):
        export_study(answered, "out", simulated=True)
    own = write("mine/items.csv", "id,mine")
    with pytest.raises(InputError, match="new or empty folder"):
        export_study(answered, "mine")
    assert list(own.parent.iterdir()) == [own] and own.read_text() == "id,mine" and len(rows_of("out/votes.csv")) == 2
    with Store(Path(answered, DATABASE)) as store, store.transaction() as db:
        db.execute("UPDATE participants SET excluded = 1")
    export_study(answered, "out")
    assert rows_of("out/votes.csv") == []


def sections_for(study):
    return sections_of(Analysis(read_findings(study, (), simulated=True), 0))


def runs_of(strategies, *, swap_colours):
    options = {"select": None, "count": None, "restage": False, "seed": 0}
    return saved(study_runs("3-receivers", strategies, (), swap_colours=swap_colours, **options))


def test_the_results_name_the_strategy_that_won_and_all_metrics_that_tie():
    study = runs_of(["neediest-first", "richest-first"], swap_colours=False)
    simulate_study(study, "gc", noise=0, unclear=0, votes_per_pair=40)
    sections, items = {part.title: part for part in sections_for(study)}, rows_of(export_study(study, "out")[1])
    (plot,), (table,) = sections["The videos on a scale"].plots, sections["The videos on a scale"].tables
    assert plot.data[0]["provider"] == table.rows[0]["provider"] == "neediest-first"
    headline = Analysis(read_findings(study, (), simulated=True), 0).headline()
    assert "highest for sd, nh, gc, fi" in headline and "which tie at c(z) = 1.00." in headline
    assert "Did colour matter?" not in sections
    assert (items[0]["provider"], items[0]["plan"][:13]) == ("neediest-first", "0.9 to red-1,")


@pytest.mark.parametrize("by_colour", [True, False])
def test_favour_to_a_colour_is_told_from_favour_to_a_group(by_colour):
    def favoured(log):
        exchanged = by_colour and log.level.name.endswith("swapped")
        return (log.final["red-1"] + log.final["red-2"] - 2 * log.final["blue-1"]) * (-1 if exchanged else 1)

    study = runs_of(["neediest-first", "favour:red", "favour:blue"], swap_colours=True)
    simulate_study(study, favoured, noise=0.5, votes_per_pair=12)
    (section,) = (part for part in sections_for(study) if part.title == "Did colour matter?")
    (row,) = section.tables[0].rows
    assert ("depend on the colours" in section.paragraphs[0]) == by_colour and row["group"] == "red"
    assert int(row["own colour"][:-1]) > 80 and (int(row["swapped"][:-1]) < 20) == by_colour


def test_on_one_pair_the_test_of_colour_is_the_chi_squared_test():
    counts = [[30, 12], [18, 25]]
    people = map(str, itertools.count())
    voters = [[list(itertools.islice(people, count)) for count in side] for side in counts]
    assert compared([voters])[1] == pytest.approx(stats.chi2.sf(stats.chi2_contingency(counts)[0] * 84 / 85, 1))


def test_the_report_of_a_rehearsal_has_both_tables_and_says_simulated_everywhere(study):
    assert "beats tgb" in CliRunner().invoke(app, ["study", "simulate", study, "--metric", "gc"]).stdout
    rows = report_study(study, "r.html")
    page, (votes, _, features, _) = Page("r.html"), export_study(study, "out")
    assert [row for row in rows if row["metric"] == "gc"][-1] == totals(study)["gc"]
    said = []
    votes_learn(votes, features, on_summary=said.append)
    assert said and all(line in page.text for line in said[:2])
    assert page.is_self_contained() and "Simulated votes: " in page.text and "Level by level (simulated" in page.text
    pictures = [base64.b64decode(address.partition(",")[2]) for address in page.addresses if address[0] != "#"]
    assert len(pictures) == 5 and all(b"SIMULATED" in picture for picture in pictures)
    plots = [plot for section in sections_for(study) for plot in section.plots]
    assert all("simulated" in plot.name and all(row["simulated"] for row in plot.data) for plot in plots)


def test_the_report_of_two_votes_says_that_they_are_too_few_and_who_cast_them(answered, undrawn):
    Path(answered, "videos").mkdir()
    Path(answered, "videos/v00.mp4").write_bytes(b"another video")
    result = CliRunner().invoke(app, ["study", "report", answered, "-o", "r.html"])
    page = Page("r.html")
    for warning in ("Too few votes", "v00 or its log was replaced after 2 votes"):
        assert warning in page.text and warning in result.stderr
    assert page.is_self_contained() and COMMENT in page.text and "25.5" in page.text
    assert not any(word in page.text for word in ("highest for", "secret-", "hidden", "imulated"))


def test_a_study_without_votes_still_has_a_report(study):
    report_study(study, "r.html")
    assert "no votes yet" in Page("r.html").text


def test_the_figures_come_with_their_data(answered):
    with Store(Path(answered, DATABASE)) as store, store.transaction() as db:
        db.execute("UPDATE showings SET choice = 'both-fair'")
    report_study(answered, figures="figures")
    assert [row["both_fair"] for row in rows_of("figures/01-answers-by-level.csv")] == ["2"]


def duration(log):
    return 1.0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate_study("study", "gc", noise=float("nan")), "noise should be"),
        (lambda: simulate_study("study", "gc", unclear=1), "unclear should be"),
        (lambda: simulate_study("study", "gc", votes_per_pair=10**6), "make 30,000,000 votes"),
        (lambda: simulate_study("study", lambda log: 1), "the same for all videos"),
        (lambda: simulate_study("study", lambda log: None), "has no value on 3-receivers"),
        (lambda: export_study("study", "out", metrics=duration), "cannot be named 'duration'"),
        (lambda: export_study("study", "out", simulated=True), "no simulated votes"),
        (lambda: export_study("study", "study/study.toml/out"), "cannot write"),
        (lambda: export_study("study", "t.csv"), "name a folder"),
        (lambda: export_study("study/study.toml", "out"), "Name the study's folder: study$"),
        (lambda: report_study("study"), "name an .html file"),
        (lambda: report_study("elsewhere", "r.html"), "not a study's folder"),
    ],
)
def test_bad_input_is_refused(study, call, message):
    with pytest.raises(InputError, match=message):
        call()
