"""What the game says to a player before and during a run."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from evenhand.playing.score_words import WORDS
from game.view.kinds import looks_of, worths_need_showing
from levels.level import Level, title_of

PLAY_WORDS = {
    # The briefing
    "task": "You are the robot. Hand out the balls as you think fair.",
    "facts": "Receivers: {receivers}  ·  Balls: {balls}  ·  Seconds: {seconds}",
    "choose_first": "There is no clock: choose first, then deliver.",
    "bars": "The bars show satisfaction, from 0 to 1.",
    "tastes": "A receiver's card shows what each ball adds for them.",
    "decay": "Satisfaction falls as time passes.",
    "decay_differs": "For some it falls faster.",
    "arrivals": "Some balls arrive later.",
    "full_time": "The clock runs to its end, even if you finish early.",
    "clock_waits": "The clock waits for your first move.",
    "help": "How to play",
    "see": "What you see",
    "faint_hat": "A faint hat means low satisfaction.",
    "solid_hat": "A solid hat means high satisfaction.",
    "larger_ball": "A larger ball gives more.",
    "patterns": "Each kind has its pattern.",
    "groups": "Colours are groups.",
    "do": "What you do",
    "how": "Tap or click a ball, and then a receiver.",
    "how_queue": "While the robot walks, you can choose the next ball and receiver.",
    "how_more": "Each further tap on a receiver gives the next ball.",
    "how_back": "To take a ball back, tap it. When you are sure, press Deliver.",
    "how_keys": "With a keyboard, use Tab and Enter.",
    "start": "Start",
    "loading": "Loading…",
    # Every run
    "court": "The court",
    "balls": "Balls",
    "receivers": "Receivers",
    "delivered": "{done} of {all} delivered",
    "story": "Story",
    "pause": "Pause",
    "paused": "Paused",
    "resume": "Keep playing",
    "restart": "Restart",
    "restart_now": "Start again?",
    "sound": "Sound",
    "undelivered": "Balls that will stay undelivered: {count}",
    "delivered_all": "All delivered",
    "stopped": "Done",
    # Choosing first
    "who_gets": "Who gets it?",
    "all_promised": "Ready to deliver",
    "rest": "All the rest",
    "take_back": "Take back {ball} from {receiver}",
    "promised": "{receiver} will get {ball}",
    "deliver": "Deliver",
    "deliver_now": "Deliver now?",
    "keep_choosing": "Keep choosing",
    "skip": "Skip",
    # Against the clock
    "time_left": "Time left",
    "choose_ball": "Choose a ball",
    "choose_receiver": "Now choose who gets it",
    "choose_next": "You can choose the next ball",
    "ball_first": "Choose a ball first",
    "more_to_come": "More balls are coming",
    "cancel": "Cancel {ball} for {receiver}",
    "put_down": "Put down",
    "done": "I am done",
    "finish_now": "Finish now?",
    "queued": "Deliveries still waiting: {count}",
    "finish": "Finish",
    "finish_after": "Deliver them first",
    "finish_without": "Stop now",
    "time_up": "Time is up",
    # For screen readers. Without cues, `amounts` says in words what sizes, arrows and hats show, from least to most
    "seconds_left": "{seconds} seconds left",
    "got": "{receiver} got {ball}",
    "arrived": "Balls have arrived. Not yet delivered: {count}",
    "arrives": "arrives after {seconds} seconds",
    "satisfaction": "satisfaction {value}",
    "size": "size {value}",
    "would_gain": "would gain {value}",
    "amounts": "zero, very low, low, medium, high, very high",
    # Trouble
    "offline": "No connection. The clock waits. Trying again…",
    "no_picture": "The browser has taken the picture away. The game waits until it is back.",
    "reload": "Load the page again",
    "failed": "The game could not start. Load the page again, or try a newer browser.",
    "no_script": "This game needs JavaScript. Turn it on, or try another browser.",
    "no_webgl": (
        "This browser cannot draw the game, because WebGL is missing or turned off. Try a recent Chrome, Edge, Firefox "
        "or Safari, turn on graphics acceleration in the browser's settings, or use another device."
    ),
    # After the run
    "answer_label": "Your answer. You may leave it empty.",
    "send": "Continue",
    "saved": "Your run is saved",
    "scores_later": "Your teacher will show the scores. This page will change by itself.",
}
"""A study can replace each, to translate its pages. Stored studies hold these keys, so none may go away."""


class Briefing(NamedTuple):
    title: str
    facts: str
    """Empty if the player chooses first, as it would name a time limit."""
    story: str
    """The level's description. It may be empty."""
    task: str
    """It says what the stars depend on, where there are stars."""
    rules: tuple[str, ...]
    """A short sentence for each rule that not every level has."""
    how: tuple[str, ...]
    """How to play with a finger or a mouse."""
    balls: str
    """What a ball's look tells."""


def briefing_of(
    level: Level, *, stars: bool = True, choose_first: bool = False, words: Mapping[str, str] = PLAY_WORDS
) -> Briefing:
    """An experiment has no `stars`, and nor has a level with principles. The task then hints at no answer."""
    task = words["task"]
    if stars and not level.principles:
        how_many = "all the balls that you can" if level.goal else "the balls fairly"
        task = f"You are the robot. Hand out {how_many}. Your stars depend on {WORDS[level.goal or 'min'].aim}."
    rates = set(level.decays.values())
    rules = {
        "tastes": worths_need_showing(level),
        "decay": any(rates),
        "decay_differs": len(rates) > 1,
        "arrivals": any(resource.arrives for resource in level.resources),
        "full_time": level.full_time and not choose_first,
        "clock_waits": not choose_first and not all(resource.arrives for resource in level.resources),
        "choose_first": choose_first,
    }
    patterns = {look.pattern for look in looks_of(level).values()}
    return Briefing(
        title=title_of(level),
        facts="" if choose_first else facts_of(level, words),
        story=flowing(level.description),
        task=task,
        rules=tuple(words[key] for key, holds in rules.items() if holds),
        how=tuple(words[key] for key in (("how", "how_more", "how_back") if choose_first else ("how", "how_queue"))),
        balls=words["patterns" if len(patterns) > 1 or rules["tastes"] else "larger_ball"],
    )


def say(key: str, words: Mapping[str, str] = PLAY_WORDS, **values: object) -> str:
    """The words, with each name in braces filled in. A translation may have other braces, and they stay."""
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), words[key])


def facts_of(level: Level, words: Mapping[str, str] = PLAY_WORDS) -> str:
    seconds = f"{level.time_limit:g}"
    return say("facts", words, receivers=len(level.receivers), balls=len(level.resources), seconds=seconds)


def flowing(text: str) -> str:
    """Without the line breaks of a level's file. An empty line still starts a paragraph."""
    return "\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))
