"""What the game says to a player before a run, and how it names the scores."""

from typing import NamedTuple

from game.view.kinds import worths_need_showing
from levels.level import Level, title_of
from levels.userfiles.wording import counted


class ScoreWords(NamedTuple):
    name: str
    meaning: str
    aim: str
    """It completes "Your stars depend on …"."""
    best: str
    """What its best plan is called."""


def _of_equality(name: str, meaning: str) -> ScoreWords:
    return ScoreWords(name, meaning, "how equal everybody ends", "most equal")


WORDS = {
    "sd": _of_equality("1 \u2212 SD", "How close everybody ended to the average."),
    "nh": _of_equality("Entropy (NH)", "How evenly all the satisfaction is shared out."),
    "gc": _of_equality("1 \u2212 Gini (GC)", "How small the gaps between receivers are."),
    "fi": _of_equality("Jain (FI)", "Roughly, the share of receivers treated fairly."),
    "tgb": ScoreWords(
        "Groups (TGB)",
        "How equal the groups were after each delivery.",
        "how equal the groups stay after each delivery",
        "most equal groups",
    ),
    "mean": ScoreWords("Mean", "The average satisfaction.", "the average satisfaction", "most in total"),
    "min": ScoreWords("Worst-off", "The lowest satisfaction.", "the worst-off receiver", "best for the worst-off"),
    "waste": ScoreWords("Waste", "What was given beyond full satisfaction.", "how little is wasted", "least waste"),
    "nash-welfare": ScoreWords(
        "Nash welfare",
        "An average that is 0 if anybody has nothing.",
        "the product of all satisfactions, so everybody counts",
        "best Nash welfare",
    ),
    "envy": ScoreWords(
        "Envy", "The most that anybody envies. 0 is best.", "how little anybody envies another", "least envy"
    ),
    "ef1": ScoreWords(
        "EF1",
        "1 if taking one ball away ends any envy.",
        "whether taking one ball away would end any envy",
        "best by EF1",
    ),
    "efx": ScoreWords(
        "EFX",
        "1 if taking any ball away ends any envy.",
        "whether taking any ball away would end any envy",
        "best by EFX",
    ),
    "proportional": ScoreWords(
        "Fair share",
        "1 if all feel that they got an equal share.",
        "how near everybody comes to an equal share, by their own taste",
        "best fair shares",
    ),
    "mms": ScoreWords(
        "Maximin",
        "1 if nobody would rather cut and choose last.",
        "how near everybody comes to what they would get by dividing, and choosing last",
        "best maximin shares",
    ),
    "mean-over-time": ScoreWords(
        "Mean over time",
        "The average satisfaction, over the whole time.",
        "the average satisfaction over the whole time",
        "most over time",
    ),
    "min-over-time": ScoreWords(
        "Worst-off over time",
        "The lowest satisfaction, over the whole time.",
        "the worst-off at each moment, over the whole time",
        "best over time",
    ),
}

_OPEN_TASK = "You are the robot. Hand out the balls as you think fair."


class Briefing(NamedTuple):
    title: str
    facts: str
    story: str
    """The level's description. It may be empty."""
    task: str
    """It says what the stars depend on, where there are stars."""
    rules: tuple[str, ...]
    """A short sentence for each rule that not every level has."""


def briefing_of(level: Level, *, stars: bool = True) -> Briefing:
    """An experiment has no `stars`, and its task names no principle."""
    task = _OPEN_TASK
    if stars and level.goal:
        task = f"You are the robot. Hand out all the balls that you can. Your stars depend on {WORDS[level.goal].aim}."
    elif stars:
        task = f"You are the robot. Hand out the balls fairly. Your stars depend on {WORDS['min'].aim}."
    return Briefing(title_of(level), facts_of(level), flowing(level.description), task, _rules(level))


def flowing(text: str) -> str:
    """Without the line breaks of a level's file. An empty line still starts a paragraph."""
    return "\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))


def facts_of(level: Level) -> str:
    people = f"{counted(len(level.receivers), 'receiver')} in {counted(len(level.groups), 'group')}"
    return f"{people}  ·  {counted(len(level.resources), 'ball')}  ·  {level.time_limit:g} seconds"


def _rules(level: Level) -> tuple[str, ...]:
    rates = set(level.decays.values())
    rules = {
        "A receiver's card shows what each ball adds for them.": worths_need_showing(level),
        "Satisfaction falls as time passes.": len(rates) == 1 and any(rates),
        "Satisfaction falls, and for some it falls faster.": len(rates) > 1,
        "More balls will land in the dashed rings.": any(resource.arrives for resource in level.resources),
        "The clock always runs to its end.": level.full_time,
    }
    return tuple(rule for rule, holds in rules.items() if holds)
