"""Is one really better than another? Student's paired test for each pair, and what the tests say about a leader."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evenhand.reports.estimates import SIGNIFICANT, Estimate, estimate_of, holm
from game.metrics import TIE, Floats
from levels.userfiles.wording import counted, in_words

_MOST_NAMED = 4
_ONE_SIZE = 0.1  # leads this near to the largest differ only by walking time


class Contest(NamedTuple):
    better: str
    rival: str
    lead: Estimate | None
    """Never negative. None where the two have no observation in common."""
    pairs: int
    """How many observations, such as levels or seeds, the test is over."""
    p: float | None
    p_holm: float | None = None

    @property
    def is_clear(self) -> bool:
        """Whether the lead is unlikely to be luck, or does not vary at all."""
        return self.pairs > 1 and (self.p_holm or 0) < SIGNIFICANT

    def verdict(self, unit: str, *, of_rival: bool = False) -> str:
        """In words, about the better one. `unit` names an observation."""
        if not self.lead:
            return "no runs in common"
        if not self.lead.mean:
            return "a tie"
        ahead, better = ("behind", "worse") if of_rival else ("ahead", "better")
        if self.pairs < 2:
            return f"{ahead}, but one {unit} is too few to tell"
        if self.p is None:
            return f"{ahead} by the same for every {unit}"
        return f"{better}, unlikely to be luck" if self.is_clear else f"{ahead}, but it may be luck"


def contests_among(leads: Mapping[tuple[str, str], Floats], reach: float = math.inf) -> list[Contest]:
    """`leads` has the first one's lead in each observation, or NaN. No lead can be greater than `reach`."""
    found = [_contest(one, other, some[~np.isnan(some)], reach) for (one, other), some in leads.items()]
    raised = holm([contest.p for contest in found])
    return [contest._replace(p_holm=p_holm) for contest, p_holm in zip(found, raised, strict=True)]


def sureness(leaders: Sequence[str], rivals: Sequence[str], contests: Sequence[Contest], unit: str, wanted: str) -> str:
    """A sentence on the leaders' lead. `unit` names an observation, and `wanted` how to get more than one."""
    pairs = {frozenset((leader, rival)) for leader in leaders for rival in rivals}
    contests = [contest for contest in contests if frozenset((contest.better, contest.rival)) in pairs]
    most = max(contest.pairs for contest in contests)
    if most < 2:
        return f"It takes {wanted} to tell whether the lead is luck."
    doubts = [c for c in contests if c.better not in leaders or not c.is_clear]
    doubted = [name for name in rivals if any(name in (c.better, c.rival) for c in doubts)]
    meant = doubted or rivals
    if len(meant) <= _MOST_NAMED:
        over = in_words(meant)
    else:
        over = f"{'each' if len(meant) == len(rivals) else len(meant)} of the other {len(rivals)}"
    lead, sample = f"{'Their' if len(leaders) > 1 else 'Its'} lead over {over}", counted(most, unit)
    if not doubted and all(contest.p is None for contest in contests):
        return f"{lead} is the same for all {sample}."
    if any(contest.pairs < most for contest in contests):
        sample = f"up to {sample}"
    if doubted:
        return f"{lead} may be luck, with {sample} to go by."
    steady = f", or is the same for every {unit}" if any(contest.p is None for contest in contests) else ""
    return f"{lead} is unlikely to be luck (p < {SIGNIFICANT} over {sample}){steady}."


def _contest(one: str, other: str, leads: Floats, reach: float) -> Contest:
    if not leads.size:
        return Contest(one, other, None, 0, None)
    leads = np.where(abs(leads) < TIE, 0.0, leads)
    if leads.mean() <= -TIE:
        one, other, leads = other, one, -leads
    lead = estimate_of([leads], (-reach, reach))
    return Contest(one, other, lead if lead.mean >= TIE else replace(lead, mean=0.0), len(leads), _paired_p(leads))


def _paired_p(differences: Floats) -> float | None:
    """Student's test, two-sided. It needs two differences that are not the same; where all are ties, p is 1.

    Leads of one size, as from a score with two values, say only who won. Student's test then gives up to 12.5% false
    alarms, so a small p must also hold by the exact sign test. That is not asked where one side wins every time, since
    a steady lead would then count for less than an unsteady one.
    """
    from scipy.special import bdtr, stdtr

    count = len(differences)
    if count < 2:
        return None
    if abs(differences).max() < TIE:
        return 1.0
    if np.ptp(differences) < TIE:
        return None
    p = float(2 * stdtr(count - 1, -abs(differences.mean()) * math.sqrt(count) / differences.std(ddof=1)))
    wins, losses, sizes = (differences > 0).sum(), (differences < 0).sum(), abs(differences[differences != 0])
    if p < SIGNIFICANT and max(wins, losses) < count and np.ptp(sizes) <= _ONE_SIZE * sizes.max():
        return max(p, float(2 * bdtr(min(wins, losses), wins + losses, 0.5)))
    return p
