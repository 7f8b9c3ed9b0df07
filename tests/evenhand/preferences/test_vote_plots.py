import re

from evenhand.preferences import plots

LONG = "my_strategies/a_very_long_name_for_one_of_them.py:careful"


def test_long_names_are_wrapped_and_lose_no_letter():
    estimate = {"low": 1, "high": 3}
    scale = plots.scale("", f"level-{LONG}", [{"provider": LONG, "plan": "0.5 to Bo", "score": 2, "set": 1} | estimate])
    rating = plots.rating(f"how-{LONG}", "", (LONG, "fair", 7), [{"condition": "luck", "mean": 2} | estimate])
    for plot, names in ((scale, [f"level-{LONG}", f"{LONG}0.5"]), (rating, [f"how-{LONG}", f"1is{LONG}"])):
        text = "".join(re.findall("<!-- (.*?) -->", plot.narrow().decode())).replace(" ", "")
        assert all(name in text for name in names)
