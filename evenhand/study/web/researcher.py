"""The researcher's page: progress, the agreement so far, and who is in the study."""

import re
import statistics
from collections.abc import Sequence
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request
from werkzeug import Response

from evenhand.preferences.agreement import Agreement, enough
from evenhand.reports.cells import p_value
from evenhand.study.folder import Study
from evenhand.study.making.runs import deliveries_in_words, provider_in_words
from evenhand.study.records import Participant, Vote, read_participants, read_reasons, read_votes
from evenhand.study.results.findings import Scoreboard
from evenhand.study.web.filling import filling_of
from evenhand.study.web.notices import notices
from evenhand.study.web.visits import Visits

_COMMENTS = 30
_PEOPLE = 200
_PERSON = "p<int(max=1000000000):participant>"


def researcher_pages(visits: Visits) -> Blueprint:
    pages, study = Blueprint("researcher", __name__), visits.study
    board = Scoreboard(study)

    @pages.get("/")
    def overview() -> str:
        everybodys, people = read_votes(study, excluded=True), read_participants(study)
        votes = [vote for vote in everybodys if not vote.excluded]
        found = [person for person in reversed(people) if _is_sought(person, request.args.get("find", "").strip())]
        return render_template(
            "researcher.html",
            done=_confirmation(people, request.args.get("changed", "")),
            notices=notices(study, votes),
            votes=votes,
            any_cast=bool(everybodys),
            progress=filling_of(visits),
            conditions=[name for name in study.conditions if name],
            plays=any(condition.played for condition in study.conditions.values()),
            agreements=_agreements(study, board, votes),
            board=board,
            participants=people,
            found=len(found),
            listed=found[:_PEOPLE],
            pace=_pace(everybodys),
            comments=[vote for vote in reversed(votes) if vote.comment][:_COMMENTS],
            reasons=read_reasons(study, _COMMENTS),
            p_value=p_value,
            provider_in_words=provider_in_words,
            deliveries_in_words=deliveries_in_words,
        )

    @pages.get(f"/deleting/{_PERSON}")
    def deleting(participant: int) -> str:
        person = next((each for each in read_participants(study) if each.id == f"p{participant}"), None)
        return render_template("deleting.html", person=person or abort(404))

    @pages.post(f"/<any(exclude, include, delete):action>/{_PERSON}")
    def change(action: str, participant: int) -> Response:
        if action == "delete":
            visits.delete(participant)
        else:
            visits.exclude(participant, excluded=action == "exclude")
        query = urlencode({"changed": f"p{participant}", "find": request.args.get("find", "")})
        return redirect(f"../?{query}#participants", 303)

    return pages


def _is_sought(person: Participant, words: str) -> bool:
    return words.lower() == person.id or words.lower() in " ".join(person.parameters.values()).lower()


def _confirmation(people: Sequence[Participant], changed: str) -> str:
    """The message after a change. It says what is stored now, whatever was asked for."""
    if not re.fullmatch("p[0-9]+", changed):
        return ""
    person = next((each for each in people if each.id == changed), None)
    if not person:
        return f"{changed} is deleted. Also delete them from your exports and copies."
    if person.excluded:
        return f"{changed} is excluded: their answers do not count. “Include” undoes that."
    return f"{changed} is included: their answers count."


def _agreements(study: Study, board: Scoreboard, votes: Sequence[Vote]) -> dict[str, tuple[list[Agreement], bool]]:
    """The agreement of all votes (under "") and of each condition, and whether there are enough votes."""
    groups = {name: [vote for vote in votes if vote.condition == name] for name in study.conditions} | {"": list(votes)}
    return {name: (rows, _are_enough(theirs)) for name, theirs in groups.items() if (rows := board.totals(theirs))}


def _are_enough(votes: Sequence[Vote]) -> bool:
    return bool(enough(sum(vote.choice in ("left", "right") for vote in votes), len({v.participant for v in votes})))


def _pace(votes: Sequence[Vote]) -> dict[str, float]:
    """Each participant's median seconds for a pair."""
    seconds: dict[str, list[float]] = {}
    for vote in votes:
        seconds.setdefault(vote.participant, []).append(vote.seconds or 0)
    return {participant: statistics.median(each) for participant, each in seconds.items()}
