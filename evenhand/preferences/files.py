"""Reading anyone's table of votes, alone or with its items."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from evenhand.preferences.answers import answers_in
from evenhand.preferences.items import Items, levels_in, near_twins, read_items
from evenhand.preferences.sheets import NA, Sheet, TableLike, read_sheet, unless_na
from evenhand.preferences.votes import Votes
from levels.userfiles.errors import InputError, brief, log_note, suggest
from levels.userfiles.reading import folded
from levels.userfiles.wording import in_words

Tell = Callable[[str], object]

MOST_VOTES = 5_000_000
_REQUIRED = {
    "left": ("left", "model_a", "model a"),
    "right": ("right", "model_b", "model b"),
    "choice": ("choice", "winner"),
}
_OPTIONAL = ("participant", "level", "count", "family", "simulated")
_OF_A_STUDY = ("comment", "time", "seconds", "left_plays", "right_plays", "replaced", "condition")
_WHOLE = re.compile(r"\d{1,15}([.,]00?)?|\d(\.\d+)?e\+?\d\d?", re.IGNORECASE)  # R writes 1e+05; 1.000 may be a thousand
# Excel saves true and false in its own language.
_YES = ("yes", "1", "true", "wahr", "vrai", "waar", "vero", "verdadero", "verdadeiro")
_NO = ("no", "0", "", "na", "false", "falsch", "faux", "onwaar", "falso")


def read_tables(
    votes: TableLike,
    items: TableLike,
    on_warning: Tell | None,
    columns: Mapping[str, str] | None = None,
    by: str | None = None,
) -> tuple[Votes, Items]:
    """Every id must be among the items, and a vote without a level takes the one that its two items share.

    `columns` has the tables' own names for ours. The values of the column `by` become the votes' conditions.
    """
    renamed = _renamed(columns)
    sheet = _read(votes, renamed)
    # A study's items say in which conditions they were shown. In other tables, condition may be a metric.
    table = read_items(items, renamed, ["condition"] if any(sheet.cells.get("condition", ())) else [])
    return _votes(sheet, renamed, table, by, on_warning), table


def read_votes(
    votes: TableLike, on_warning: Tell | None, columns: Mapping[str, str] | None = None, by: str | None = None
) -> Votes:
    renamed = _renamed(columns)
    return _votes(_read(votes, renamed), renamed, None, by, on_warning)


def _renamed(columns: Mapping[str, str] | None) -> dict[str, str]:
    columns, known = columns or {}, (*_REQUIRED, *_OPTIONAL, "id")
    if not isinstance(columns, Mapping) or not all(isinstance(name, str) for pair in columns.items() for name in pair):
        raise InputError(f'columns should be like {{"left": "model_a"}}, not {brief(columns)}.')
    for ours, theirs in columns.items():
        if folded(ours) not in known:
            mend = f"Did you mean {theirs}={ours}?" if folded(theirs) in known else suggest(ours, known)
            raise InputError(f"--column: {brief(ours)} is not one of Evenhand's columns. {mend}")
    return {folded(ours): folded(theirs) for ours, theirs in columns.items()}


def _read(votes: TableLike, renamed: Mapping[str, str]) -> Sheet:
    required = [renamed.get(ours, names) for ours, names in _REQUIRED.items()]
    optional = [name for name in ("participant", "level") if name not in renamed]
    return read_sheet(votes, "votes", required, optional, "To use your own names, give them like --column left=NAME.")


def _columns(sheet: Sheet, renamed: Mapping[str, str], items: Items | None) -> dict[str, str]:
    """The sheet's name for each of ours."""
    for ours, theirs in renamed.items():
        if ours != "id" and not (ours == "level" and items and theirs in items.sheet.cells):
            _require(sheet, theirs, f"--column {ours}")
    names = {name: name for name in _OPTIONAL}
    names |= {ours: next(filter(sheet.cells.__contains__, usual), "") for ours, usual in _REQUIRED.items()}
    if "participant" not in sheet.cells and names["choice"] == "winner":
        names["participant"] = "judge"
    names |= renamed
    if len({names[ours] for ours in _REQUIRED}) < len(_REQUIRED):
        raise InputError("--column: left, right and choice should be three different columns.")
    return names


def _require(sheet: Sheet, column: str, flag: str) -> None:
    if column not in sheet.cells:
        raise InputError(f"{sheet.name}: {flag}: there is no column {brief(column)}. {suggest(column, sheet.cells)}")


def _votes(whole: Sheet, renamed: Mapping[str, str], items: Items | None, by: str | None, tell: Tell | None) -> Votes:
    names = _columns(whole, renamed, items)
    empty = {""} if items and NA in items.rows else {"", NA}
    answers = answers_in(whole, (names["left"], names["right"], names["choice"]), empty)
    sheet = whole.only(answers)
    counts = sheet.converted(names["count"], _count) if names["count"] in sheet.cells else [1] * len(sheet.numbers)
    if not any(counts):
        raise InputError(f"{sheet.name}: there are no votes under the header.")
    if sum(counts) > MOST_VOTES:
        raise InputError(f"{sheet.name}: the counts may add up to {MOST_VOTES:,} votes at most, not {sum(counts):,}.")
    sheet = sheet.only(counts)
    choices = [answer for answer, count in zip(filter(None, answers), counts, strict=True) if count]

    def item(cell: str) -> str:
        if cell in empty:
            mend = f" If {NA} is an item's id, list it in the table of items or rename it." if cell else ""
            raise InputError(f"the id is empty. Fill it in, or remove the row.{mend}")
        return items.find(cell) if items else cell

    left, right = (sheet.converted(names[side], item) for side in ("left", "right"))
    levels = levels_in(sheet, names["level"])
    if items and not all(levels):
        of = items.levels
        levels = [own or (of[a] if of[a] == of[b] else "") for own, a, b in zip(levels, left, right, strict=True)]
    people, families = (sheet.converted(names[ours], unless_na) for ours in ("participant", "family"))
    conditions = [""] * len(left)
    if by is not None:
        by = names.get(folded(by), folded(by))
        if by != names["level"]:
            _require(sheet, by, "--by")
        conditions = levels if by == names["level"] else sheet.converted(by, unless_na)
        if not any(conditions):
            raise InputError(f"{sheet.name}: --by: no vote has a value in the column {brief(by)}.")
    columns = left, right, choices, people, levels, families, conditions
    votes = Votes.of_columns(
        *columns, counts=list(filter(None, counts)), simulated=_simulated(sheet, names["simulated"])
    )
    notes = [*_skipped(whole, answers), *_unused(sheet, names, by), *_oddities(sheet, votes, by)]
    for note in [*notes, *(_gaps(sheet, votes, items) if items else ())]:
        (tell or log_note)(note)
    return votes


def _count(cell: str) -> int:
    if not _WHOLE.fullmatch(cell) or (count := float(cell.replace(",", "."))) % 1:
        raise InputError(f"should be a whole number of votes, like 1 or 1200, not {brief(cell)}.")
    return int(count)


def _simulated(sheet: Sheet, column: str) -> bool:
    def truth(cell: str) -> bool:
        if cell.casefold() not in _YES + _NO:
            raise InputError(f"should be yes or no, not {brief(cell)}.")
        return cell.casefold() in _YES

    marks = sheet.converted(column, truth)
    if len(set(marks)) > 1:
        raise sheet.fault(marks.index(not marks[0]), "simulated and real votes are mixed. Keep them in separate files.")
    return marks[0]


def _skipped(sheet: Sheet, answers: Sequence[str]) -> Iterator[str]:
    if lines := [str(number) for number, answer in zip(sheet.numbers, answers, strict=True) if not answer]:
        rows = (
            f"{len(lines):,} rows that hold no vote ({sheet.unit}s"
            if lines[1:]
            else f"1 row that holds no vote ({sheet.unit}"
        )
        yield f"{sheet.name}: skipped {rows} {in_words(lines, 5)})."


def _unused(sheet: Sheet, names: Mapping[str, str], by: str | None) -> Iterator[str]:
    """Columns that are ignored, and may change what the votes mean."""
    known = {*names.values(), by, *(_OF_A_STUDY if sheet.cells.keys() >= set(_OF_A_STUDY) else ())}
    conditions = sorted({*sheet.cells.get("condition", ())} - {"", NA})
    if conditions[1:] and by != "condition":
        known.add("condition")
        yield (
            f"{sheet.name}: the conditions {in_words(conditions)} are pooled here, so their differences may cancel "
            "out. To keep them apart, use `votes agree`, `votes contrast` or `votes scale` with --by condition."
        )
    if ignored := [heading for name, heading in sheet.headings.items() if name not in known]:
        uses = {"count": "how many votes a row stands for", "participant": "who voted"}
        mends = (
            f" If one says {use}, add --column {ours}=NAME."
            for ours, use in uses.items()
            if names[ours] not in sheet.cells
        )
        which = "these columns are" if ignored[1:] else "this column is"
        yield f"{sheet.name}: {which} ignored: {in_words(ignored, len(ignored))}.{''.join(mends)}"


def _oddities(sheet: Sheet, votes: Votes, by: str | None) -> Iterator[str]:
    if votes.simulated:
        yield f"{sheet.name}: these votes are simulated. No person cast them."
    for what, names in (("items", votes.ids), (f"values of {by}", votes.conditions)):
        if twins := [" / ".join(near) for near in near_twins(names).values() if near[1:]]:
            yield f"{sheet.name}: taken as different {what}: {in_words(twins)}. If they are one, write them alike."
    if by is not None and "" in votes.conditions:
        yield f"{sheet.name}: left out for having no {by}: {int((votes.condition == 0).sum()):,} of the votes."


def _gaps(sheet: Sheet, votes: Votes, items: Items) -> Iterator[str]:
    if items.ignored:
        names = in_words(items.ignored, len(items.ignored))
        yield f"{items.sheet.name}: left out for not holding plain numbers: {names}."
    for name, values in items.columns.items():
        if empty := [item for item in votes.ids if values[item] is None]:
            without = f"without the votes on {in_words(empty)}, for which it has no value"
            yield f"{items.sheet.name}: {name} is judged {without}."
    known = {level.casefold() for level in items.levels.values() if level}
    if strays := [level for level in votes.levels if known and level and level.casefold() not in known]:
        yield f"{sheet.name}: the votes name a level that no item is on: {in_words(strays)}. Check the spelling."
