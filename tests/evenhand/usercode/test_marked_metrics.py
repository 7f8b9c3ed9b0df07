import pytest

import evenhand
from evenhand import InputError


def spread(log):
    """The distance from the best-off to the worst-off."""
    return max(log.final.values()) - min(log.final.values())


def test_lower_is_better_turns_the_search_and_the_ranking_round():
    marked = evenhand.metric(lower_is_better=True)(spread)
    least, most = (evenhand.best("2-receivers", one)["spread"] for one in (marked, spread))
    assert least == evenhand.best("2-receivers", spread, worst=True)["spread"] < most
    rows = evenhand.compare("2-receivers", ["all-to-one", "neediest-first"], metrics=marked, summary=True, jobs=1)
    assert (rows[0]["provider"], rows[0]["gap"]) == ("neediest-first", pytest.approx(rows[0]["mean"] - least))


def test_a_report_plays_no_run_again_and_only_best_searches_by_a_costly_metric():
    calls, starts = [], []

    def quits(now):
        starts.append(now.time)

    @evenhand.metric(costly=True)
    def judged(log):
        calls.append(log.provider)
        return min(log.final.values())

    rows = evenhand.compare("2-receivers", quits, metrics=judged, repeats=2, summary=True, jobs=1, out="a.html")
    assert starts == [0, 0]
    assert calls == ["quits"] * 2 and (rows[0]["metric"], rows[0]["gap"]) == ("judged", None)
    assert evenhand.best("2-receivers", judged)["judged"] == evenhand.best("2-receivers", "min")["min"]


def test_marks_work_in_a_file_and_a_mistake_keeps_its_line(write):
    write("mine.py", "import evenhand\n@evenhand.metric(lower_is_better=True)\ndef late(log):\n    return log.duration")
    assert (
        evenhand.best("2-receivers", "mine.py:late")["late"]
        < evenhand.best("2-receivers", "mine.py:late", worst=True)["late"]
    )
    write("mine.py", "import evenhand\n@evenhand.metric\ndef late(log):\n    return 10**5000")
    with pytest.raises(InputError, match=r"mine.py, line 4, .*over 300 digits, not a finite number"):
        evenhand.best("2-receivers", "mine.py:late")


@pytest.mark.parametrize("mark", [lambda: evenhand.metric(True), lambda: evenhand.metric(costly="no")])
def test_a_wrong_mark_is_refused(mark):
    with pytest.raises(InputError, match="True"):
        mark()
