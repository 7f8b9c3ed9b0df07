"""Who got what in a study: its report and its export. The players are simulated."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pages import Page
from voters import rows_of

import evenhand
from evenhand.study.folder import DATABASE, SETTINGS
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.findings import read_findings
from evenhand.study.settings import new_settings
from evenhand.study.store import Store
from recorder.log import as_json
from recorder.options import Options

ALL_TO_BO, TWO_TO_ANN = {"Bo": 5}, {"Ann": 2, "Bo": 3}


def study_of(arms, people=16):
    """`arms` has what everybody in each condition gives on each level, in order."""
    text = new_settings(Options(), {}, ["need-or-merit"])
    for name, rounds in arms.items():
        text += f"\n[[conditions]]\nname = {name!r}\nplay = {{ levels = {[level for level, _ in rounds]} }}\n"
    Path("study").mkdir()
    Path("study", SETTINGS).write_text(text, encoding="utf-8")
    with Store(Path("study", DATABASE)) as store, store.transaction() as db:
        for name, rounds in arms.items():
            logs = [evenhand.run(level, gives or (lambda now: None)) for level, gives in rounds]
            for _ in range(people):
                person = db.execute(
                    "INSERT INTO participants (cookie, joined, active, stage, condition) "
                    "VALUES (hex(randomblob(8)), 0, 0, 'finished', ?)",
                    [name],
                ).lastrowid
                for trial, log in enumerate(logs, 1):
                    own = replace(log, provider="human", player=f"p{person}", attempt=1, trial=trial, seed=None)
                    db.execute(
                        "INSERT INTO plays (ticket, participant, trial, level, layout, ended, reason, log) "
                        "VALUES (hex(randomblob(8)), ?, ?, ?, '', 9, '', ?)",
                        [person, trial, log.level.name, as_json(own)],
                    )
    return "study"


def analysis_of(study):
    return Analysis(read_findings(study, (), simulated=False), 0)


def test_two_conditions_with_equal_scores_and_opposite_choices_differ_in_the_first_sentence(undrawn):
    study, warnings = study_of({"need": [("need-or-merit", ALL_TO_BO)], "merit": [("need-or-merit", TWO_TO_ANN)]}), []
    evenhand.report_study(study, "r.html", on_warning=warnings.append)
    first = analysis_of(study).headline().partition("). ")[0].partition("\n")[0]
    assert first.startswith("The conditions differ") and "p < 0.001" in first and first in Page("r.html").text
    assert "Participants play need-or-merit without a story" in " ".join(warnings) and "told apart" in " ".join(
        warnings
    )
    assert evenhand.load_level("need-or-merit").description not in Page("r.html").text


def test_twins_are_compared_also_where_the_conditions_share_a_level():
    shared = ("flute", {"Bob": "flute"})
    analysis = analysis_of(
        study_of({"merit": [shared, ("need-or-merit", TWO_TO_ANN)], "luck": [shared, ("need-or-luck", ALL_TO_BO)]})
    )
    (section,) = (section for section in analysis.played.sections if section.title == "Do the conditions differ?")
    assert "The conditions differ" in analysis.headline() and "p < 0.001" in analysis.headline()
    assert any("Ann" in str(row) and row["p"] == "< 0.001" for table in section.tables for row in table.rows)


def test_runs_that_gave_nothing_are_counted_and_enter_no_mean():
    analysis = analysis_of(study_of({"a": [("need-or-merit", ALL_TO_BO)], "b": [("need-or-merit", None)]}, 2))
    means = analysis.played.sections[0].folded[0].tables[0].rows
    assert [(row["runs"], row["mean"] is None) for row in means] == [(2, False), (0, True)]
    assert "4 runs" in analysis.headline() and any("nothing" in caveat for caveat in analysis.played.caveats)


def test_the_export_has_who_got_what_and_its_runs_are_a_table_of_choices():
    again = [("need-or-merit", TWO_TO_ANN), ("need-or-merit", None)]
    study = study_of({"need": [("need-or-merit", ALL_TO_BO)], "merit": again}, 6)
    evenhand.export_study(study, "out")
    runs, receivers = rows_of("out/runs.csv"), rows_of("out/receivers.csv")
    assert [(run["allocation"], run["attempt"], run["delivered"]) for run in (runs[0], *runs[-2:])] == [
        ("Ann: nothing; Bo: 5 basket", "1", "5"),
        ("Ann: 2 basket; Bo: 3 basket", "1", "5"),
        ("Ann: nothing; Bo: nothing", "2", "0"),
    ]
    people = evenhand.choices_principles("out/runs.csv", people=True)
    firsts = {run["participant"]: (run["principle"], float(run["distance"])) for run in runs if run["trial"] == "1"}
    assert {row["participant"]: (row["principle"], row["distance"]) for row in people} == firsts
    assert runs[-1]["principle"] == "" and any("leaves out 6 runs" in note for note in analysis_of(study).warnings())
    scored = evenhand.score_logs(Path("out", runs[0]["log"]), receivers=True)
    shared = ("receiver", "group", "got", "count", "share", "worth", "start", "final")
    assert [[row[key] for key in shared] for row in receivers[:2]] == [[str(row[k]) for k in shared] for row in scored]
    (ann,) = (row for row in evenhand.choices_contrast("out/runs.csv", by="condition") if row["measure"] == "share:Ann")
    assert abs(ann["difference"]) == pytest.approx(0.4) and len(receivers) == 2 * len(runs) == 36


def test_a_researchers_column_or_metric_keeps_a_name_that_the_export_now_has_too():
    def distance(log):
        return 7.0

    study, warnings = study_of({"a": [("need-or-merit", ALL_TO_BO)]}, 2), []
    evenhand.export_study(study, "out")
    old = pd.read_csv("out/runs.csv").drop(columns=["attempt", "delivered", "allocation", "principle", "distance"])
    old.insert(2, "Principle", ["mine", "too"])
    old.drop(columns="thinking_seconds").to_csv("out/runs.csv", index=False)
    for _ in range(2):
        evenhand.export_study(study, "out", metrics=distance, on_warning=warnings.append)
        assert [(run["Principle"], run["distance"], "principle" in run) for run in rows_of("out/runs.csv")] == [
            ("mine", "7.0", False),
            ("too", "7.0", False),
        ]
    assert sum("'principle' is yours" in note or "'distance' is yours" in note for note in warnings) == 4
