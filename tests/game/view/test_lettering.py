import os
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import ImageFont
from scipy import ndimage

from assets import fonts
from evenhand.reports.drawing import plot_of
from game.view import lettering
from game.view.badges import TagStyle, tag
from game.view.captions import CAPTION, text_card
from game.view.lettering import lettered_in, text_width, wrapped


def needs_a_font_for(text):
    if fonts.note_on([text]) and "CI" not in os.environ:
        pytest.skip("this machine has no font for that script")


def ink(text, room=900):
    return np.asarray(text_card(text, CAPTION, (room, 200), 1))[..., 0] > 128


@pytest.mark.parametrize("letters", ["公平", "かな", "عك", "שם", "कह"])
def test_other_scripts_have_their_own_glyphs(letters):
    needs_a_font_for(letters)
    assert len({ink(letter).tobytes() for letter in [*letters, "\U0010ffff"]}) == 3


def test_letters_are_shaped():
    needs_a_font_for("ع क")
    assert ndimage.label(ink("ععع"))[1] == 1 < ndimage.label(ink("ع ع ع"))[1]  # joined
    assert text_width("क्ष", 40, 1) < 0.7 * (text_width("क", 40, 1) + text_width("ष", 40, 1))  # one conjunct


def test_hebrew_runs_from_right_to_left():
    tall_first = ink("לםםםם")
    top = np.nonzero(tall_first.any(1))[0][0]
    assert np.nonzero(tall_first[top + 1])[0].min() > tall_first.shape[1] / 2


@pytest.mark.parametrize("text", ["最も必要な人に、大きなボールを渡します。" * 3, "किताब" * 12, "a few words " * 9])
def test_wrapping_loses_nothing_and_starts_no_line_with_a_mark(text):
    lines = wrapped(text, 20, 150, 1)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(text_width(line.strip(), 20, 1) < 156 and line[0] not in "、。िा" for line in lines)


def test_a_hebrew_line_that_starts_with_a_latin_word_still_runs_from_right_to_left():
    needs_a_font_for("ם")
    second_line = ink("םםםםםםםםםםםםםם HHHH םםםם", room=300)[45:]
    top = np.nonzero(second_line.any(1))[0][0]
    assert np.nonzero(second_line[top + 1])[0].min() > second_line.shape[1] / 2 - 10  # the capitals are the tallest


def test_a_long_word_breaks_at_its_hyphens_and_a_tag_has_room_for_every_line_of_its_name():
    assert wrapped("student-seven-minority", 20, 150, 1) == ["student-seven-", "minority"]
    for unit in np.arange(0.62, 1.2, 0.02):
        style = TagStyle.fitting(["שרה לוי ברק"], "narrow", unit, 150)
        one, other = (tag(style, name, 0, "#ff0000", 50, "N", 0) for name in ("שרה לוי ברק", "a"))
        below_the_name = 0, round(27 * unit), *one.size
        assert one.crop(below_the_name) == other.crop(below_the_name)


def test_the_users_font_comes_first_and_only_within_its_block():
    usual = ink("Fair")
    with lettered_in(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf")):
        assert ink("Fair").shape[1] > usual.shape[1] + 10
    assert (ink("Fair") == usual).all()


def test_a_plot_takes_missing_letters_from_the_machine():
    needs_a_font_for("公平क")
    plot = plot_of("a", "", lambda figure: figure.subplots().set_title("公平 क"), (4, 3), [])
    assert b"LastResort" not in plot.files[".svg"]() and plot.files[".pdf"]().startswith(b"%PDF")


def test_a_separate_accent_stands_on_its_letter_without_fribidi(monkeypatch):
    def basic(pixels, bold):
        return ImageFont.truetype(fonts.OURS[bold], pixels, layout_engine=ImageFont.Layout.BASIC)

    monkeypatch.setattr(lettering, "_our_font", basic)
    assert np.array_equal(ink("Jose\u0301"), ink("Jos\u00e9"))


def test_the_note_on_emoji_recommends_no_font_for_letters(monkeypatch):
    monkeypatch.setattr(fonts, "_font_with", lambda letter, bold: None)
    assert "Symbola" in fonts.note_on(["\U0001f951"]) and "noto" not in fonts.note_on(["\U0001f951"]).lower()
    assert "Symbola" not in fonts.note_on(["公"]) and "noto" in fonts.note_on(["公\U0001f951"]).lower()
