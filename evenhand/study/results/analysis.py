"""The figures of a study's report, and what can be said from them."""

from functools import cached_property
from typing import cast

from evenhand.choices.contrasts import MOST_CONDITIONS
from evenhand.choices.report import Report, report_of
from evenhand.preferences.agreement import (
    ENOUGH_PEOPLE,
    ENOUGH_VOTES,
    agreement,
    beaten_by,
    contests,
    enough,
    near_ties,
    split,
)
from evenhand.preferences.contrast import contrasts
from evenhand.preferences.learning import HELD_OUT_TRIES, Lesson, learn
from evenhand.preferences.selection import Search
from evenhand.preferences.svm import Svm
from evenhand.preferences.votes import TOTAL
from evenhand.reports.cells import holm_in_words
from evenhand.reports.estimates import SIGNIFICANT, holm
from evenhand.study.results.cells import clearest
from evenhand.study.results.findings import Findings, places_to_compare, verdicts_in
from evenhand.study.results.people import Ratings, ratings
from game.metrics import TIE
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted, in_words


class Analysis:
    def __init__(self, findings: Findings, seed: int, within: float = 0) -> None:
        self.findings, self.votes, self.within = findings, findings.votes, within
        self.clear = int(self.votes.clear.sum())
        self.lesson = self._learn(seed)
        self.seed, self.verdicts = seed, verdicts_in(self.votes, findings.scores, findings.metrics, within)
        """Without the learned metric."""
        parts = list(split(self.votes, self.verdicts))
        self.by_condition = {name: agreement(votes, verdicts, seed=seed) for name, votes, verdicts in parts}
        self.thin = [name for name, votes, _ in parts if not enough(votes.clear.sum(), votes.people)]
        """The conditions with too few votes or people for a conclusion."""
        places = places_to_compare([self.votes.conditions[number] for number in self.votes.condition])
        self.contrasts = contrasts(self.verdicts, self.votes.participant, places, seed=seed)
        learned = {"learned (held out)": self.lesson.verdicts} if isinstance(self.lesson, Lesson) else {}
        self.agreement = agreement(self.votes, self.verdicts, seed=seed)
        self.agreement += agreement(self.votes, learned, seed=seed, tries=HELD_OUT_TRIES)
        self.contests = contests(self.votes, {**self.verdicts, **learned})
        totals = [each for each in self.agreement if each.level == TOTAL and each.c is not None]
        self.ranking = dict(sorted(((each.metric, each.c or 0.0) for each in totals), key=lambda item: -item[1]))
        """Each metric's c(z) on all the votes, the best first."""
        raised = cast(list[float], holm([each.p_participants for each in totals]))
        self.p_holm = {each.metric: p for each, p in zip(totals, raised, strict=True)}
        """Each metric's against chance: the best of many needs a stricter test."""

    @cached_property
    def played(self) -> Report | None:
        """Of each person's first run of each level."""
        entries = [self.findings.entries[place] for place in self.findings.firsts]
        return report_of(entries, self.findings.asked, seed=self.seed) if entries else None

    @cached_property
    def ratings(self) -> Ratings:
        return ratings(self.findings, self.seed)

    def headline(self) -> str:
        """Each line is a paragraph: on play, on the votes, and on the closing questions."""
        study, said = self.findings.study, [self.played.headline] if self.played else []
        if study.pairs:
            kind = "simulated " if self.votes.simulated else ""
            said.append(
                f"{counted(len(self.votes), kind + 'vote')} by {counted(self.votes.people, kind + 'participant')} on "
                f"{counted(len(study.videos), 'video')} of {counted(len(study.levels), 'level')}. {self._verdict()}"
            )
        if self.ratings.verdict:
            said.append(self.ratings.verdict)
        return "\n".join(said) or "There are no runs yet."

    def _verdict(self) -> str:
        """Where the conditions differ, no one metric is named for all of them."""
        if self.clear < ENOUGH_VOTES:
            return "That is too few to say which metric agrees with them."
        if not self.contrasts:
            return self.leader()
        return self.difference() if clearest(self.contrasts) else f"{self.difference()} {self.leader()}"

    def difference(self) -> str:
        """Whether the conditions' votes differ."""
        sound = [each for each in self.contrasts if each.a not in self.thin and each.b not in self.thin]
        if not sound:
            return "The votes or participants are too few to compare the conditions."
        if not (best := clearest(sound)):
            without = f" That leaves out {in_words(self.thin)}, with too few votes or people." if self.thin else ""
            return f"These votes do not show that the conditions differ in what people find fair.{without}"
        return (
            f"The conditions differ, most clearly in the agreement with {best.metric}: c(z) is {best.c_a:z.2f} in "
            f"{best.a} and {best.c_b:z.2f} in {best.b} ({holm_in_words(best.p_holm)})."
        )

    def leader(self) -> str:
        """Which metric agrees best with the votes."""
        shown = [name for name, c in self.ranking.items() if c > 0 and self.p_holm[name] < SIGNIFICANT]
        if not shown:
            return "No metric agrees with them clearly better than chance."
        c = max(self.ranking.values())
        tied = [name for name, other in self.ranking.items() if c - other < TIE]
        if not set(tied) <= set(shown):
            return (
                f"The agreement is highest for {in_words(tied, 20)}, with c(z) = {c:.2f}, but it is clearly better "
                f"than chance only for {in_words(shown, 20)}."
            )
        rest = self.ranking.keys() - tied
        close = len(rest.difference(set.intersection(*(set(beaten_by(name, self.contests)) for name in tied))))
        which, their = (", which tie at", "their") if tied[1:] else (", with", "its")
        doubt = f", but {their} lead over {close} of the other {len(rest)} may be luck" if close else ""
        return f"The agreement is highest for {in_words(tied, 20)}{which} c(z) = {c:.2f}{doubt}."

    def warnings(self) -> list[str]:
        warnings = [*self.findings.warnings(), *near_ties(self.votes, self.findings.scores, self.within)]
        if len(self.votes) and self.clear < ENOUGH_VOTES:
            warnings.append(
                f"Too few votes: it takes about {ENOUGH_VOTES} clear ones to detect even a strong agreement, and the "
                f"study has {self.clear}. Draw no conclusions yet. To see how many it needs: evenhand study simulate."
            )
        elif len(self.votes) and self.votes.people < ENOUGH_PEOPLE:
            warnings.append(
                f"Too few participants: with {self.votes.people}, the intervals are too narrow, and the tests "
                "can show only the strongest effects."
            )
        elif self.thin:
            warnings.append(
                f"Too few votes or participants in {in_words(self.thin)}: a condition takes {ENOUGH_VOTES} clear votes "
                f"by {ENOUGH_PEOPLE} people. Draw no conclusions about it yet."
            )
        if self.by_condition and (early := sum(not vote.condition for vote in self.findings.records)):
            warnings.append(
                f"The conditions are compared without {counted(early, 'vote')} from before they were added."
            )
        if later := len(self.findings.entries) - len(self.findings.firsts):
            warnings.append(
                f"Only each person's first run of a level is counted, which leaves out {counted(later, 'run')}. To see "
                "the others, export the study and use `choices` with --attempt."
            )
        if len({*self.votes.conditions, *(run.condition for run in self.findings.runs)} - {""}) > MOST_CONDITIONS:
            warnings.append(
                f"The report tests the differences between {MOST_CONDITIONS} conditions at most. Export the study, "
                "keep the conditions that you want to compare, and use `votes contrast`."
            )
        return warnings

    def _learn(self, seed: int) -> Lesson | str:
        """The lesson, or the reason why there is none."""
        if self.clear < ENOUGH_VOTES:
            return f"Too few votes to learn from: it takes {ENOUGH_VOTES} clear ones, and the study has {self.clear}."
        try:
            return learn(self.votes, self.findings.features, Svm(), Search(), seed=seed)
        except InputError as error:
            return f"Nothing was learned: {error}"
