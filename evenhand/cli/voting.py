"""`votes`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.arguments import Format, FormatOption
from evenhand.cli.printing import print_rows, say
from evenhand.cli.progress import progress_bar
from evenhand.preferences.voting import Ties, votes_agree, votes_contrast, votes_learn, votes_scale
from evenhand.tables import Row
from levels.userfiles.errors import InputError, brief

votes = typer.Typer(name="votes", help="Analyse votes on pairs, from any source.", no_args_is_help=True)

VotesArgument = Annotated[
    Path,
    typer.Argument(
        metavar="VOTES", help="A CSV with left, right, choice, and optionally participant, level and count."
    ),
]
_ITEMS_HELP = "A CSV with id, optionally level, and a numeric column for each "
ItemsArgument = Annotated[Path, typer.Argument(metavar="ITEMS", help=f"{_ITEMS_HELP}metric.")]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="OURS=YOURS", help="Your name for a column, like left=model_a. Repeat for more."),
]
ByOption = Annotated[str | None, typer.Option(metavar="COLUMN", help="Give the rows for each value of this column.")]
WithinOption = Annotated[float, typer.Option(metavar="X", help="Scores within X of each other tie.")]
_DIGITS = dict.fromkeys(("p", "p_holm", "p_participants"), ".2g") | dict.fromkeys(("match", "mismatch", "ties"), ".7g")


@votes.command()
def agree(
    votes: VotesArgument,
    items: ItemsArgument,
    by: ByOption = None,
    versus: Annotated[bool, typer.Option("--versus", help="Test each metric against each other instead.")] = False,
    within: WithinOption = 0,
    columns: ColumnsOption = None,
    seed: Annotated[int, typer.Option(help="The seed of the resampling for the intervals.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Show how often each metric agrees with the votes.

    Example: evenhand votes agree out/votes.csv out/items.csv
    """
    warnings, notes = list[str](), list[str]()
    rows = votes_agree(
        votes,
        items,
        by=by,
        versus=versus,
        within=within,
        columns=_renamed(columns),
        seed=seed,
        on_warning=warnings.append,
        on_summary=notes.append,
    )
    how = (
        "c runs from -1 (never agrees) to 1 (always). Quote p_participants: p takes one person's votes as independent."
        "\n--versus tests whether one metric really beats another."
    )
    hidden = () if any(row.get("tie_votes") for row in rows) else ("tie_votes",)
    _print(rows, form, notes or [how], warnings, hidden)


@votes.command()
def contrast(
    votes: VotesArgument,
    items: ItemsArgument,
    by: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column of the votes that names the conditions.")
    ] = "condition",
    within: WithinOption = 0,
    columns: ColumnsOption = None,
    seed: Annotated[int, typer.Option(help="The seed of the shuffles.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Test whether a metric agrees better with the votes of one condition than with another's.

    Example: evenhand votes contrast out/votes.csv out/items.csv --by condition
    """
    warnings: list[str] = []
    with progress_bar("Shuffling", after=1) as progress:
        rows = votes_contrast(
            votes,
            items,
            by=by,
            within=within,
            columns=_renamed(columns),
            seed=seed,
            on_warning=warnings.append,
            progress=progress,
        )
    how = "difference is c_a minus c_b. Quote p_holm, unless you chose the metric before you collected the votes."
    _print(rows, form, [how], warnings)


@votes.command()
def scale(
    votes: VotesArgument,
    ties: Annotated[Ties, typer.Option(help="Drop unclear votes, or count each as half a win for both.")] = "drop",
    by: ByOption = None,
    columns: ColumnsOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Put the items on a scale of fairness. The scores are Bradley-Terry log-odds.

    Example: evenhand votes scale out/votes.csv
    """
    warnings: list[str] = []
    with progress_bar("Scaling", after=1) as progress:
        rows = votes_scale(
            votes, ties=ties, by=by, columns=_renamed(columns), on_warning=warnings.append, progress=progress
        )
    _print(rows, form, [], warnings)


@votes.command()
def learn(
    votes: VotesArgument,
    features: Annotated[Path, typer.Argument(metavar="FEATURES", help=f"{_ITEMS_HELP}feature.")],
    c: Annotated[float, typer.Option("--c", help="The SVM's C. A higher C fits the votes more closely.")] = 0.001,
    gamma: Annotated[float, typer.Option(help="The Gaussian kernel's gamma. A higher one is less smooth.")] = 1.0,
    searches: Annotated[int, typer.Option(help="How many genetic searches select the features.")] = 10,
    columns: ColumnsOption = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Save the model to this .json file.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the folds and the searches.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Learn a metric from votes with a ranking SVM, and test it on votes that it never saw.

    Example: evenhand votes learn out/votes.csv out/features.csv -o learned.json
    """
    warnings, notes = list[str](), list[str]()
    with progress_bar("Learning") as bar:
        rows = votes_learn(
            votes,
            features,
            c=c,
            gamma=gamma,
            searches=searches,
            columns=_renamed(columns),
            seed=seed,
            out=out,
            on_warning=warnings.append,
            on_summary=notes.append,
            progress=bar,
        )
    _print(rows, form, [note for note in notes if note not in warnings], warnings, hidden=("chosen", "held_out"))
    if out:
        say(f"Wrote {out}")


def _renamed(columns: list[str] | None) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for given in columns or ():
        ours, _, theirs = given.partition("=")
        if not theirs or renamed.setdefault(ours, theirs) != theirs:
            raise InputError(f"--column should be like left=model_a, and name each column once, not {brief(given)}.")
    return renamed


def _print(rows: list[Row], form: Format, notes: list[str], warnings: list[str], hidden: tuple[str, ...] = ()) -> None:
    """The table form has `notes` under it, and lacks the `hidden` columns. Warnings come last: they qualify it."""
    columns = list(rows[0]) if rows else []
    if form is Format.table:
        if "simulated" in columns:
            print("SIMULATED VOTES: no person cast them.")
        shown = [column for column in columns if column not in (*hidden, "simulated")]
        text = [column for column in shown if isinstance(rows[0][column], str)]
        short = [row | {k: format(row[k], f) for k, f in _DIGITS.items() if row.get(k) is not None} for row in rows]
        print_rows(short, shown, form, text_columns=text)
        for note in notes:
            print(note)
    else:
        print_rows(rows, columns, form)
    for warning in warnings:
        say(warning)
