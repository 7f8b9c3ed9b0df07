"""The results of studies with conditions, ratings and play. The participants are made up."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pages import Page
from typer.testing import CliRunner
from voters import rows_of, study_of

import evenhand
from evenhand import InputError, export_study, report_study, simulate_study, votes_agree, votes_contrast
from evenhand.cli import app
from evenhand.preferences.agreement import participants_p, verdicts_of
from evenhand.preferences.contrast import contrasts
from evenhand.preferences.votes import TOTAL, Vote, Votes
from evenhand.study.folder import DATABASE, SETTINGS, read_study
from evenhand.study.records import read_votes
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.consistency import correlations, likeness
from evenhand.study.results.findings import Scoreboard, read_findings
from evenhand.study.results.judging import as_they_judge
from evenhand.study.results.sections import sections_of
from evenhand.study.store import Store
from levels.level import title_of
from recorder.log import as_json

CONDITIONS = '\n[[conditions]]\nname = "luck"\n[[conditions]]\nname = "merit"\n'
PLAY = 'play = { levels = ["3-receivers"] }\n'
RATING = '\n[[questions]]\nname = "just"\ntext = "How just?"\nwhen = "after"\nscale = ["unjust", "just", 7]\n'
REASON = "=because <b>"


def extended(study, text):
    path = Path(study, SETTINGS)
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")
    return study


def execute(statement, *values):
    with Store(Path("study", DATABASE)) as store, store.transaction() as db:
        return db.execute(statement, values).lastrowid


def take_part(study, people):
    """In luck, people favour equality and rate high. In merit they do the opposite. Each plays as they vote."""
    made = read_study(study)
    runs = [evenhand.run("3-receivers", "random", seed=seed) for seed in range(6)]
    runs.sort(key=lambda log: evenhand.score(log)["gc"])
    gc = {name: evenhand.score(video.log)["gc"] for name, video in made.videos.items()}
    with Store(Path(study, DATABASE)) as store, store.transaction() as db:
        for n in range(1, people + 1):
            luck, odd = n % 2 == 1, n % 8 in (1, 2)
            db.execute(
                "INSERT INTO participants (cookie, joined, active, stage, condition, answers) "
                "VALUES (?, 0, 0, 'finished', ?, ?)",
                [n, "luck" if luck else "merit", json.dumps({"just": (5 if luck else 1) + n % 3, "age": 20 + n})],
            )
            log = replace(runs[-1 if luck != odd else 0], provider="human", player=f"p{n}", attempt=1, seed=None)
            db.execute(
                "INSERT INTO plays (ticket, participant, trial, level, layout, ended, reason, log) "
                "VALUES (?, ?, 1, '3-receivers', '', 9, ?, ?)",
                [n, n, REASON if n == 1 else "", as_json(log)],
            )
            for a, b in (made.pairs * 99)[4 * n : 4 * n + 4]:
                db.execute(
                    "INSERT INTO showings (ticket, participant, left_video, right_video, shown, held_until, choice, "
                    "comment, voted) VALUES (?, ?, ?, ?, 0, 0, ?, '', 50)",
                    [f"{n}{a}{b}", n, a, b, "left" if (gc[a] > gc[b]) == (luck != odd) else "right"],
                )
    return study


@pytest.fixture
def arms():
    return extended(study_of("3-receivers"), CONDITIONS)


@pytest.fixture
def experiment():
    conditions = re.sub(r'(name = ".*"\n)', rf"\1{PLAY}", CONDITIONS)
    return take_part(extended(study_of("3-receivers"), RATING + conditions), 32)


def test_every_exported_table_has_the_condition_and_the_runs_come_with_their_logs(experiment):
    execute("UPDATE participants SET excluded = 1 WHERE id = 2")
    *tables, logs = export_study(experiment, "out", metrics="envy")
    each, both = {"luck", "merit"}, {"luck | merit"}
    assert [{row["condition"] for row in rows_of(path)} for path in tables] == [each, both, both, each, each]
    runs = rows_of("out/runs.csv")
    assert len(runs) == 31 and sorted(logs.iterdir()) == sorted(Path("out", run["log"]) for run in runs)
    log = evenhand.load_log(Path("out", runs[0]["log"]))
    assert (log.player, log.answer, runs[0]["reason"]) == ("p1", REASON, f"'{REASON}")
    assert float(runs[0]["gc"]) == evenhand.score(log)["gc"] and "envy" in runs[0]
    assert votes_agree(*tables[:2], by="condition", within=0.01, on_warning=pytest.fail)[0]["condition"] == "luck"


def test_the_report_compares_the_conditions_as_the_export_does(experiment):
    analysis = Analysis(read_findings(experiment, (), simulated=False), 0)
    exported = {row["metric"]: row for row in votes_contrast(*export_study(experiment, "out")[:2])}
    (gc,) = (each for each in analysis.contrasts if each.metric == "gc")
    assert vars(gc) == exported["gc"] and gc.difference == 1 and gc.p < 0.05
    sections = {section.title: section for section in sections_of(analysis)}
    assert "pools the conditions" in sections["Agreement"].notes[0]
    assert [row["consented"] for row in sections["The conditions"].tables[1].rows] == [16, 16]
    (rating,) = sections["Ratings and closing questions"].tables[0].rows
    assert (rating["question"], rating["difference"], rating["p"]) == ("just", "3.94", "< 0.001")
    played = {table.caption: table.rows for table in sections[title_of(analysis.findings.runs[0].log.level)].tables}
    assert sorted(row["share"] for row in played["Every allocation"] if row["runs"]) == ["25%", "25%", "75%", "75%"]
    assert played["1 reason"][0]["reason"] == REASON
    scores = [row["gc"] for row in analysis.findings.run_scores]
    luck, merit = (row["gc"] for row in analysis.played.sections[0].folded[0].tables[0].rows)
    assert luck - merit == pytest.approx((max(scores) - min(scores)) / 2)
    assert sections["Do they play as they judge?"].paragraphs[0].startswith("People tend to call outcomes like their")


def test_a_report_with_too_many_conditions_to_test_says_so_and_still_shows_each(experiment):
    execute("UPDATE participants SET condition = 'c' || (id % 17)")
    analysis = Analysis(read_findings(experiment, (), simulated=False), 0)
    assert not analysis.contrasts and any("16 conditions at most" in warning for warning in analysis.warnings())
    sections = {section.title: section for section in sections_of(analysis)}
    assert len({row["condition"] for row in sections["The conditions"].tables[-1].rows}) == 17
    assert "Do the conditions differ?" not in sections


def test_people_who_play_against_their_votes_are_told_from_those_who_play_by_them(experiment):
    findings = read_findings(experiment, (), simulated=False)
    turned = replace(findings, records=[replace(vote, left=vote.right, right=vote.left) for vote in findings.records])
    for sign, some in ((1, findings), (-1, turned)):
        (gc,) = (each for each in correlations(some) if each.metric == "gc")
        assert sign * gc.rho > 0.7 and gc.people == 32 and sign * likeness(some).c > 0.5
        said = as_they_judge(some, 0, 0).paragraphs[1]
        assert re.search(rf"play {'better' if sign > 0 else 'worse'} by it, for [^.]*gc", said)


def test_only_a_persons_first_run_of_a_level_is_compared_with_their_votes(experiment):
    findings = read_findings(experiment, (), simulated=False)
    others = findings.runs[-3:] + findings.runs[:-3]
    again = [
        replace(run, trial=9, log=replace(other.log, player=run.participant, attempt=2, trial=9))
        for run, other in zip(findings.runs, others, strict=True)
    ]
    twice = replace(findings, runs=[*findings.runs, *again])
    assert (likeness(twice), correlations(twice)) == (likeness(findings), correlations(findings))


def test_the_researchers_page_gets_the_reports_figures(experiment):
    study, analysis = read_study(experiment), Analysis(read_findings(experiment, (), simulated=False), 0)
    board, reported = Scoreboard(study), {a.metric: a for a in analysis.agreement if a.level == TOTAL}
    learned, clear = reported.pop("learned (held out)"), analysis.votes.clear
    plain = participants_p(analysis.lesson.verdicts[clear], analysis.votes.participant[clear])
    assert learned.p_participants == min(2 * plain, 1)
    assert {a.metric: a for a in board.totals(read_votes(study))} == reported
    assert board.meanings.keys() >= reported.keys() and board.totals([]) == []


def test_a_study_with_play_and_no_videos_has_an_export_and_a_report(undrawn):
    path = Path(study_of(), SETTINGS)
    path.write_text(PLAY + re.sub(r"(?ms)^\[play\].*?(?=^\[)", "", path.read_text(encoding="utf-8")), encoding="utf-8")
    warnings = []
    export_study("study", "out", on_warning=warnings.append)
    assert warnings[0].startswith("The study has no runs yet") and rows_of("out/runs.csv") == []
    export_study(take_part(extended("study", CONDITIONS), 4), "out")
    assert len(rows_of("out/runs.csv")) == 4 and rows_of("out/items.csv") == []
    assert report_study("study", "r.html") == []
    assert "4 runs of 1 level, by 4 players." in Page("r.html").text and "no votes" not in Page("r.html").text
    with pytest.raises(InputError, match="no pairs of videos"):
        simulate_study("study", "gc")
    execute("UPDATE participants SET joined = 86400")  # as in another study
    with pytest.raises(InputError, match="would replace"):
        export_study("study", "out")


def test_columns_that_the_researcher_added_stay_with_their_rows(experiment):
    export_study(experiment, "out")
    for name in ("items", "features", "votes", "participants", "runs"):
        table = pd.read_csv(f"out/{name}.csv")
        table.assign(Mine=-table.index - 0.5)[::-1].to_csv(f"out/{name}.csv", index=False, sep=";")
    execute("DELETE FROM participants WHERE id = 1")
    warnings = []
    export_study(experiment, "out", neutral=True, on_warning=warnings.append)
    for name, first in {"items": 0, "features": 0, "votes": 4, "participants": 1, "runs": 1}.items():
        table = pd.read_csv(f"out/{name}.csv")
        assert list(table.Mine) == list(-table.index - first - 0.5) and "red_share" not in table
    assert "Mine. Not kept: the values in 4 rows" in warnings[0]
    assert not list(Path("out/logs").glob("p1-*")) and len(list(Path("out/logs").iterdir())) == 31


def test_a_deleted_participant_leaves_the_export_and_the_figures_also_after_a_rehearsal(experiment, write, undrawn):
    simulate_study(experiment, "gc", votes_per_pair=1)
    export_study(experiment, "out")
    report_study(experiment, figures="figures")
    own = write("figures/01-answers-by-level-edited.svg", "mine"), write("out/logs/mine.json", "{}")
    assert len({path.name[:2] for path in Path("figures").iterdir()}) == 10
    execute("DELETE FROM participants")
    export_study(experiment, "out")
    report_study(experiment, figures="figures")
    assert all(rows_of(f"out/{name}.csv") == [] for name in ("votes", "participants", "runs"))
    left = [*Path("out/logs").iterdir(), *(path for path in Path("figures").iterdir() if "simulated" not in path.name)]
    assert sorted(path.name for path in left) == sorted(path.name for path in own)


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S"])
def test_an_export_that_r_or_pandas_saved_again_is_still_brought_up_to_date(experiment, form):
    export_study(experiment, "out")
    people = pd.read_csv("out/participants.csv", parse_dates=["joined"])
    people.assign(paid="yes").to_csv("out/participants.csv", date_format=form, index=False)
    execute("DELETE FROM participants WHERE id > 1")
    export_study(experiment, "out")
    assert [(row["participant"], row["paid"]) for row in rows_of("out/participants.csv")] == [("p1", "yes")]
    execute("UPDATE participants SET joined = 1")
    with pytest.raises(InputError, match="would replace"):
        export_study(experiment, "out")


def test_each_condition_is_simulated_by_its_own_metric(arms):
    result = CliRunner().invoke(app, ["study", "simulate", arms, "--metric=gc", "--metric=merit=waste", "--noise=0"])
    assert "2 votes per person" in result.stderr and "The contrast of luck with merit, by gc, needs" in result.stdout
    rows = votes_agree(*export_study(arms, "out")[:2], by="condition")
    c = {(row["condition"], row["metric"]): row["c"] for row in rows if row["level"] == TOTAL}
    assert (c["luck", "gc"], c["merit", "waste"]) == (1, -1)
    people = rows_of("out/participants.csv")
    assert len({person["participant"] for person in people}) == len(people) == 60


@pytest.mark.usefixtures("all_rehearsals")
def test_the_contrast_succeeds_four_times_in_five_with_the_participants_that_it_was_said_to_need(arms, monkeypatch):
    made = []
    monkeypatch.setattr("evenhand.study.results.simulation.save_simulation", lambda _, votes: made.extend(votes.votes))
    needed = simulate_study(arms, {"luck": "gc", "merit": "near-nash"}, votes_per_pair=600)[0]["participants_needed"]
    scores = {"gc": read_findings(arms, (), simulated=False).scores["gc"]}
    votes = Votes.of(Vote(v.left, v.right, v.choice, v.participant, condition=v.condition) for v in made)
    verdicts, rng, shown = verdicts_of(votes, scores), np.random.default_rng(0), []
    people = {name: np.unique(votes.participant[at]) for name, at in votes.by_condition().items()}
    for _ in range(150):
        drawn = {name: rng.choice(some, needed // 2, replace=False) for name, some in people.items()}
        places = {name: np.flatnonzero(np.isin(votes.participant, some)) for name, some in drawn.items()}
        shown.append(contrasts(verdicts, votes.participant, places, shuffles=499)[0].p < 0.05)
    assert needed > 50 and np.mean(shown) == pytest.approx(0.8, abs=0.1)


@pytest.mark.parametrize(("size", "too_few"), [(1, True), (4, False)])
def test_the_forecast_promises_nothing_of_votes_that_the_report_calls_too_few(size, too_few):
    (row,) = (
        r for r in simulate_study(study_of("3-receivers"), "gc", noise=0, unclear=0, votes_per_pair=size) if r["kept"]
    )
    warnings = Analysis(read_findings("study", (), simulated=True), 0).warnings()
    assert any("Too few" in warning for warning in warnings) == too_few
    assert (row["beats_chance"], row["enough"], row["votes_per_person"]) == (not too_few, not too_few, 2)


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ({"luck": "gc"}, "the condition 'merit' has no metric"),
        (["gc", "luk=min"], "no condition 'luk' with pairs to judge. Did you mean 'luck'"),
        (["gc", "min"], "say which condition each metric is for"),
    ],
)
def test_metrics_that_do_not_match_the_conditions_are_refused(arms, metric, message):
    with pytest.raises(InputError, match=message):
        simulate_study(arms, metric)


def test_the_built_in_envy_is_turned_round_and_a_users_own_is_not():
    def envy(log):
        return log.final["blue-1"]

    study = study_of("3-receivers")
    for metric, name in (("envy", "less envy"), (envy, "envy")):
        simulate_study(study, metric, noise=0)
        assert Analysis(read_findings(study, metric, simulated=True), 0).ranking[name] == 1
