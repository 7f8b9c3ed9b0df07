"""What a researcher should know before more people come."""

from collections import Counter
from collections.abc import Sequence

from evenhand.study.folder import SETTINGS, Study
from evenhand.study.records import Vote, read_participants, replaced_videos
from evenhand.study.settings import untranslated
from evenhand.study.web.recruits import unfilled
from game.timeless import limit_needed
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted, in_words


def notices(study: Study, votes: Sequence[Vote]) -> list[str]:
    settings = study.settings
    found = [
        f"The video {name} has changed after {counted(count, 'vote')} on it. Put its file and its log back, or "
        "remove it from study.toml."
        for name, count in replaced_videos(votes).items()
    ]
    if not settings.contact:
        found.append("The pages do not say who runs the study. Fill in “contact” in study.toml.")
    if settings.pairs_per_person and not settings.exits["finished"]:
        found.append("Those who finish get no completion link. For paid work, fill in [exits] in study.toml.")
    if settings.exits["finished"] and not settings.require_id:
        found.append(
            "People who come without an ID also get the completion link. To prevent that, put “require_id = true” "
            "at the top of study.toml."
        )
    for way_out, link in settings.exits.items():
        if placeholders := unfilled(link, settings.id_parameters):
            found.append(
                f"In [exits], the link “{way_out}” has {in_words(placeholders)}, which cannot be filled. Write {{id}} "
                "for the first of id_parameters, or the name of another of them in braces."
            )
    found += study.untold()
    chosen_first = (level for each in study.conditions.values() if each.play.choose_first for level in each.played)
    found += [
        f"{level.name} is played against the clock, only because of its time limit. For people to choose first, set "
        f"time_limit = {limit} in the level."
        for level in dict.fromkeys(chosen_first)
        if (limit := limit_needed(level))
    ]
    judged = {level for condition in study.conditions.values() for level in condition.levels}
    if unseen := [level for level in study.unconditioned.levels if level not in judged]:
        found.append(f"No condition shows the videos of {in_words(unseen)}. Add them to a condition's “levels”.")
    if english := untranslated(settings):
        found.append(f"These texts and words are still in English: {in_words(english)}. Translate them in study.toml.")
    return found


def refuse_lost_conditions(study: Study) -> None:
    """People keep their condition, so it must still be there when they come back."""
    people = Counter(person.condition for person in read_participants(study))
    for name, count in people.items():
        if name and name not in study.conditions:
            raise InputError(
                f"{study.folder / SETTINGS}: the condition {name!r} is gone, but {counted(count, 'participant')} "
                "got it. Put it back. To give it to nobody else, add `open = false` to it."
            )
