"""Which font files a text needs: our own, and the machine's for the letters that ours lacks."""

import functools
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import font_source_sans_pro

from levels.userfiles.errors import InputError, log_note

OURS = {
    bold: str(font_source_sans_pro.font_files_ttf[face])
    for bold, face in ((False, "SourceSansProSemibold"), (True, "SourceSansProBold"))
}
"""Our font's files: True is the bold one. It has Latin, Greek and Cyrillic."""

_NEED_NO_GLYPH = ("Cc", "Cf", "Zs", "Zl", "Zp")
_WHAT_TO_INSTALL = {"linux": "Debian: fonts-noto-core and fonts-noto-cjk"}.get(sys.platform, "Noto Sans has most")


def foreign_letters(text: str) -> list[str]:
    """The letters of the text that our own font lacks, each listed once."""
    if text.isascii():
        return []
    return [letter for letter in dict.fromkeys(text) if ord(letter) not in _our_letters() and _needs_a_glyph(letter)]


def fonts_for(text: str, *, bold: bool = False) -> list[str]:
    """The files of the machine's fonts that have the letters which ours lacks."""
    return list(dict.fromkeys(filter(None, (_font_with(letter, bold) for letter in foreign_letters(text)))))


def note_on(texts: Iterable[str], font: Path | None = None) -> str | None:
    """What to tell the user, if there are letters that neither the machine nor their `font` has."""
    letters = foreign_letters("".join(texts))
    missing = [letter for letter in letters if not (font and has(str(font), letter)) and not _font_with(letter, False)]
    if not missing:
        return None
    emoji = [letter for letter in missing if _is_emoji(letter)]
    notes = []
    if others := [letter for letter in missing if letter not in emoji]:
        notes.append(
            f"no font on this machine has some of the letters, such as {_examples(others)}, so they show as boxes. "
            f"Install a font that has them ({_WHAT_TO_INSTALL}), or give its file to `record --font`."
        )
    if emoji:
        notes.append(
            f"{'Also, ' * bool(others)}emoji such as {_examples(emoji)} show as boxes, because coloured fonts cannot "
            "be used. Leave them out, or install a plain emoji font, such as Symbola (Debian: fonts-symbola)."
        )
    return " ".join(notes)


def _examples(letters: list[str]) -> str:
    return ", ".join(f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip() for letter in letters[:2])


def _is_emoji(letter: str) -> bool:
    return "\U0001f000" <= letter <= "\U0001faff" or "\u2600" <= letter <= "\u27bf" or "\u2b00" <= letter <= "\u2bff"


def warn_of(text: str) -> None:
    """Print a note if no font has some of its letters. Each script gets only one note."""
    for letter in foreign_letters(text):
        script = "EMOJI" if _is_emoji(letter) else unicodedata.name(letter, "?").split()[0]
        if script not in _warned and (note := note_on([letter])):
            _warned.add(script)
            log_note(note)


_warned: set[str] = set()


def check_font(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: there is no such font file.")
    if not _traits(str(path)):
        raise InputError(f"{path}: this is not a font with outlines. Give a .ttf, .otf or .ttc file.")


def has(font: str, letter: str) -> bool:
    from matplotlib.ft2font import FT2Font

    return bool(FT2Font(font).get_char_index(ord(letter)))


def _needs_a_glyph(letter: str) -> bool:
    return unicodedata.category(letter) not in _NEED_NO_GLYPH and not "\ufe00" <= letter <= "\ufe0f"


@functools.cache
def _our_letters() -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(OURS[False], lazy=True) as font:
        return frozenset(font.getBestCmap())


@functools.cache
def _font_with(letter: str, bold: bool) -> str | None:
    """A font of the machine that has the letter. For a large script, its usual font is tried before all the others."""
    script = unicodedata.name(letter, "?").split()[0]
    usual = _first_with(_SAMPLES[script], bold) if script in _SAMPLES else None
    return usual if usual and has(usual, letter) else _first_with(letter, bold)


_SAMPLES = {"CJK": "\u4e00", "HIRAGANA": "\u4e00", "KATAKANA": "\u4e00", "HANGUL": "\uac00"}  # a common letter of each


@functools.cache
def _first_with(letter: str, bold: bool) -> str | None:
    return next((font for font in _machines_fonts(bold) if has(font, letter)), None)


@functools.cache
def _machines_fonts(bold: bool) -> list[str]:
    """The fonts most like ours come first. Matplotlib's own list would miss newly installed fonts."""
    import matplotlib
    from matplotlib.font_manager import findSystemFonts

    everywhere = map(str, Path(matplotlib.get_data_path(), "fonts", "ttf").glob("DejaVuSans*.ttf"))
    traits = {font: found for font in (*findSystemFonts(), *everywhere) if (found := _traits(font))}

    def unlikeness(font: str) -> tuple[object, ...]:
        family, style = traits[font]
        ornate = any(word in family for word in ("serif", "mono", "math", "nastaliq", "kufi", "rashi"))
        wanted = ("bold",) if bold else ("regular", "book", "normal", "medium")
        return (
            ornate,
            style not in wanted,
            "italic" in style or "oblique" in style,
            "noto sans" not in family,
            family,
            font,
        )

    return sorted((font for font in traits if "lastresort" not in traits[font][0].replace(" ", "")), key=unlikeness)


@functools.cache
def _traits(font: str) -> tuple[str, str] | None:
    """The font's family and style. None if it is not a font that can be drawn at any size."""
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):
        if (face := FT2Font(font)).scalable:
            return face.family_name.lower(), face.style_name.lower()
    return None
