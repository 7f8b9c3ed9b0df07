"""study.toml: its keys and limits, reading it, and the commented one that a new study gets."""

import functools
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from evenhand.playing.words import PLAY_WORDS
from levels.userfiles.checking import Name, Number, Schema, SchemaT, Text, check
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.reading import folded, reading
from levels.userfiles.versions import toml_keys
from recorder.log_schema import Cueing
from recorder.options import CameraName, Options

MAX_VIDEOS = 1_000
MAX_PLAYED = 50
_TEMPLATE = Path(__file__).with_name("study.toml.jinja")
PROLIFIC = ("prolific_pid", "study_id", "session_id")
_COLUMNS = ("participant", "id", "status", "excluded", "votes", "joined", *PROLIFIC)
_OF_THE_FORMS = (
    *("again", "choice", "comment", "condition", "consent", "failed", "least", "left_plays", "most", "next", "notice"),
    *("right_plays", "ticket", "why"),
)
_RIGHT_TO_LEFT = (
    *("ar", "arc", "ary", "arz", "azb", "ckb", "dv", "fa", "he", "iw", "ks", "nqo", "pnb", "prs", "ps", "sd", "syr"),
    *("ug", "ur", "yi", "adlm", "arab", "aran", "hebr", "nkoo", "rohg", "syrc", "thaa"),
)
# Stored studies hold these keys, so none may go away.
_PLAY_WORDS = {key: text for key, text in PLAY_WORDS.items() if key not in ("task", "saved", "scores_later")}
_BEFORE_A_CONDITION = ("consent", "no_consent", "full", "on_hold")


def _matching(pattern: str, rule: str) -> AfterValidator:
    def matching(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {rule}")
        return text

    return AfterValidator(matching)


def _three_entries(given: object) -> object:
    if not isinstance(given, list) or len(given) != 3:
        raise ValueError('should be two ends and a number of points, like ["very unfair", "very fair", 7]')
    return given


_Whole = Annotated[int, Field(strict=True, ge=-(10**9), le=10**9)]
_Lines = Annotated[str, Field(strict=True), AfterValidator(lambda text: unicodedata.normalize("NFC", text.strip()))]
_Prose = Annotated[_Lines, _matching(r"(?s).+", "some text")]
_Link = Annotated[Text, _matching(r"(https?://[\w.:-]+([/?#]\S*)?)?", "empty, or an address that begins with https://")]
_VideoId = Annotated[Text, _matching(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", "letters, digits and hyphens")]
_Parameter = Annotated[Text, _matching(r"(?!q-|q\d+$)[A-Za-z][A-Za-z0-9_.-]{0,63}", 'a name in a link, such as "id"')]
_Scale = Annotated[tuple[Name, Name, Annotated[int, Field(strict=True, ge=2, le=11)]], BeforeValidator(_three_entries)]
When = Literal["before", "after"]


class Question(Schema):
    name: Name
    text: _Prose
    choices: Annotated[list[Name], Field(min_length=2, max_length=300)] | None = None
    range: tuple[_Whole, _Whole] | None = None
    scale: _Scale | None = None
    """A rating: the words for its two ends, and its number of points. The answer is 1 for the first end."""
    required: StrictBool = True
    when: When = "before"


class Play(Schema):
    levels: Annotated[list[Name], Field(max_length=MAX_PLAYED)] = Field(default_factory=list)
    when: When = "before"
    practice: Name | None = None
    cues: Cueing = "plain"
    ask_why: StrictBool = True
    choose_first: StrictBool = False
    players: Annotated[int, Field(strict=True, ge=0, le=100_000)] = 0
    """Where there are no pairs to fill, a condition is full with this many people. 0 is no limit."""


class ConditionKeys(Schema):
    """What a condition sets. conditions.Condition adds the rest from the study."""

    name: Name
    levels: list[Name] | None = None
    texts: dict[str, _Prose] = Field(default_factory=dict)
    stories: dict[Name, _Lines] = Field(default_factory=dict)
    play: Play = Field(default_factory=Play)
    open: StrictBool = True


class Recording(Schema):
    size: tuple[_Whole, _Whole]
    fps: _Whole
    camera: CameraName
    draft: StrictBool
    ids: Annotated[list[_VideoId], Field(max_length=MAX_VIDEOS)]

    def options(self) -> Options:
        return Options(self.size, self.fps, plain=True, draft=self.draft, camera=self.camera)


class Settings(Schema):
    version: Literal[1]
    title: Name
    language: Annotated[Text, _matching(r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*", 'a language code such as "en" or "pt-BR"')]
    contact: _Lines
    votes_per_pair: Annotated[int, Field(strict=True, ge=1, le=100_000)]
    pairs_per_person: Annotated[int, Field(strict=True, ge=0, le=100_000)]
    hold_minutes: Annotated[Number, Field(gt=0, le=10_080)]
    hat_check: StrictBool
    require_id: StrictBool
    id_parameters: Annotated[list[_Parameter], Field(max_length=20)]
    exits: dict[str, _Link]
    texts: dict[str, _Prose]
    words: dict[str, _Prose]
    play_words: dict[str, _Prose]
    questions: Annotated[list[Question], Field(max_length=50)]
    stories: dict[Name, _Lines]
    play: Play
    conditions: Annotated[list[ConditionKeys], Field(max_length=50)]
    videos: Recording

    @property
    def direction(self) -> Literal["ltr", "rtl"]:
        """Of the writing. A script in the language's code, as in "pa-Arab", decides."""
        language, *tags = self.language.lower().split("-")
        script = next((tag for tag in tags if len(tag) == 4), language)
        return "rtl" if script in _RIGHT_TO_LEFT else "ltr"

    def asked(self, when: When) -> list[Question]:
        return [question for question in self.questions if question.when == when]


def read_settings(path: Path) -> Settings:
    with reading(path, kind="study's settings", megabytes=1) as text:
        settings = check(Settings, _with_defaults(toml_keys(text, "study")))
        _check_questions(settings.questions)
        _check_conditions(settings)
        _check_parameters(settings)
        _refuse_repeats("videos, ids", settings.videos.ids)
        return settings


def new_settings(options: Options, notes: Mapping[str, str], play: Sequence[str] = ()) -> str:
    """The text of a study.toml for the videos in `notes`, which says what each id shows, and the levels to `play`."""
    import jinja2

    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters["toml"] = functools.partial(json.dumps, ensure_ascii=False)
    template = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    return template.render(vars(options), notes=notes, played=list(play), play_words=_PLAY_WORDS)


def untranslated(settings: Settings) -> list[str]:
    """In a study in another language, the texts and words that are still the English ones."""
    if settings.language.lower().partition("-")[0] == "en":
        return []
    tables = {"texts": settings.texts, "words": settings.words}
    if settings.play.levels or any(condition.play.levels for condition in settings.conditions):
        tables["play_words"] = settings.play_words
    return [key for name, table in tables.items() for key in table if table[key] == _defaults()[name][key]]


@functools.cache
def _defaults() -> dict[str, Any]:
    keys = toml_keys(new_settings(Options(), {}), "study")
    return keys | {"questions": [], "stories": {}, "play": {}, "play_words": _PLAY_WORDS, "conditions": []}


def _with_defaults(keys: dict[str, Any]) -> dict[str, Any]:
    filled = _defaults() | keys
    for table in ("exits", "texts", "words", "play_words"):
        if isinstance(given := filled[table], dict):
            _refuse_unknown(table, given, _defaults()[table])
            filled[table] = _defaults()[table] | given
    filled["videos"] = _table("videos", Recording, filled["videos"])
    filled["play"] = _table("play", Play, filled["play"])
    if isinstance(filled["conditions"], list):
        for number, condition in enumerate(filled["conditions"], 1):
            if isinstance(condition, dict):
                _table(f"conditions #{number}, play", Play, condition.get("play", {}))
    return filled


def _refuse_unknown(place: str, given: Iterable[str], known: Mapping[str, str]) -> None:
    for key in (key for key in given if key not in known):
        mend = "Move it above the first [table]." if key in Settings.model_fields else suggest(key, known)
        raise InputError(f"{place}: unknown key {brief(key)}. {mend}")


def _table(name: str, schema: type[SchemaT], keys: object) -> SchemaT:
    try:
        return check(schema, keys)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _check_questions(questions: list[Question]) -> None:
    _refuse_repeats("questions", [question.name for question in questions])
    for number, question in enumerate(questions, 1):
        place = f"questions #{number}"
        _refuse_repeats(f"{place}, choices", question.choices or ())
        if folded(question.name) in _COLUMNS:
            raise InputError(f"{place}: participants.csv already has a column {question.name!r}. Choose another name.")
        forms = {"choices": question.choices, "a range": question.range, "a scale": question.scale}
        if len(given := [name for name, form in forms.items() if form]) > 1:
            raise InputError(f"{place}: it has both {given[0]} and {given[1]}. Remove one.")
        if question.range and question.range[0] > question.range[1]:
            raise InputError(f"{place}: the range should be [lowest, highest], not {list(question.range)}.")


def _check_parameters(settings: Settings) -> None:
    _refuse_repeats("id_parameters", settings.id_parameters)
    for name in (name for name in settings.id_parameters if name.lower() in _OF_THE_FORMS):
        raise InputError(
            f"id_parameters: the survey itself uses {name!r}. Give it another name in your link, and here."
        )
    if settings.require_id and not settings.id_parameters:
        raise InputError(
            'require_id is true, but id_parameters is empty, so nobody could begin. Name one, like ["id"].'
        )


def _check_conditions(settings: Settings) -> None:
    _refuse_repeats("conditions", [condition.name for condition in settings.conditions])
    if settings.conditions and any(folded(question.name) == "condition" for question in settings.questions):
        raise InputError("questions: participants.csv already has a column 'condition'. Choose another name.")
    for number, condition in enumerate(settings.conditions, 1):
        if condition.name == "NA":
            raise InputError(f"conditions #{number}: R, pandas and `votes` read NA as an empty cell. Use another name.")
        place = f"conditions #{number}, texts"
        _refuse_unknown(place, condition.texts, settings.texts)
        for key in (key for key in _BEFORE_A_CONDITION if key in condition.texts):
            raise InputError(f"{place}: people read {key!r} before they get a condition. Set it in [texts].")


def _refuse_repeats(place: str, names: Iterable[str]) -> None:
    for name, count in Counter(map(folded, names)).items():
        if count > 1:
            raise InputError(f"{place}: {name!r} is there twice. Remove or rename one.")
