"""How the game names the scores to a newcomer."""

from typing import NamedTuple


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
    "sd": _of_equality("Closeness", "How close everybody ended to the average."),
    "nh": _of_equality("Evenness", "How evenly all the satisfaction is shared out."),
    "gc": _of_equality("Equality", "How small the gaps between receivers are."),
    "fi": _of_equality("Fair to many", "Roughly, the share of receivers treated fairly."),
    "tgb": ScoreWords(
        "Equal groups",
        "How equal the groups were after each delivery.",
        "how equal the groups stay after each delivery",
        "most equal groups",
    ),
    "mean": ScoreWords("Average", "The average satisfaction.", "the average satisfaction", "most in total"),
    "min": ScoreWords("Worst-off", "The lowest satisfaction.", "the worst-off receiver", "best for the worst-off"),
    "waste": ScoreWords("Waste", "What was given beyond full satisfaction.", "how little is wasted", "least waste"),
    "nash-welfare": ScoreWords(
        "Good for all",
        "An average that is low if anybody has little.",
        "how well off everybody ends. Help counts most for those who have little",
        "good for all",
    ),
    "envy": ScoreWords(
        "Envy", "The most that anybody envies. 0 is none.", "how little anybody envies another", "least envy"
    ),
    "ef1": ScoreWords(
        "Little envy",
        "1 if nobody envies by more than one ball.",
        "whether taking one ball away would end any envy",
        "little envy",
    ),
    "efx": ScoreWords(
        "Hardly any envy",
        "1 if taking any wanted ball away ends any envy.",
        "whether taking any wanted ball away would end any envy",
        "hardly any envy",
    ),
    "proportional": ScoreWords(
        "Fair share",
        "1 if all feel that they got an equal share.",
        "how near everybody comes to an equal share, by their own taste",
        "best fair shares",
    ),
    "mms": ScoreWords(
        "Smallest pile",
        "1 if nobody gets less than the smallest pile of an even split.",
        "whether everybody gets at least the smallest pile of the most even split, by their own taste",
        "at least the smallest pile",
    ),
    "pareto": ScoreWords(
        "No better swap",
        "1 if nobody can gain unless another loses.",
        "whether a swap could still help somebody and hurt nobody",
        "no better swap",
    ),
    "mean-over-time": ScoreWords(
        "Average over time",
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
