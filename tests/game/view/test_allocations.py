from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

import evenhand
from game.allocation import Allocation
from game.view.allocations import picture_of
from game.view.picture import Bar, Dots, Text, width_of
from levels.files import SHELVES
from levels.level import Level

BUILT_IN = [name for shelf in SHELVES for name in shelf.names]
SVG = "{http://www.w3.org/2000/svg}"


def given(name, **gives):
    return Allocation.read(evenhand.load_level(name), gives)


def texts(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


def box_of(text):
    width = width_of(text.text, text.size, text.bold)
    left = text.x - width * "lmr".index(text.align) / 2
    return left, text.baseline - 0.66 * text.size, left + width, text.baseline


def test_it_names_counts_and_letters_the_balls():
    fruit = picture_of(given("grapefruit-and-avocado", Jones="8 grapefruit", Smith="3 grapefruit + 12 avocado"), 340)
    assert texts(fruit) == [
        *("Jones", "8 × grapefruit", "0.64"),
        *("Smith", "3 × grapefruit", "12 × avocado", "0.60"),
        *("Not given", "grapefruit"),
    ]
    things = picture_of(given("herreiner-puppe-5", Ann="B + C", Bo="A + D + E + F"), 340)
    assert texts(things) == ["Ann", "B", "C", "0.52", "Bo", "A", "D", "E", "F", "0.70", "Cy", "nothing", "0.00"]


@pytest.mark.parametrize("width", [150, 250, 340, 700])
def test_more_equal_balls_never_look_like_fewer(width):
    pictures = [picture_of(given("bonus-by-luck", Ann=n, Bo=6 - n), width, compact=True) for n in range(1, 7)]
    numbers = [[shape for shape in picture.shapes if isinstance(shape, Text)][1] for picture in pictures]
    assert [number.text for number in numbers] == list("123456")
    assert all(a.x <= b.x + 1e-9 for a, b in pairwise(numbers))
    assert {sum(isinstance(shape, Dots) for shape in picture.shapes) for picture in pictures} == {2 * 6}


def test_a_bar_is_as_long_as_the_satisfaction_at_the_end_of_the_run():
    run = evenhand.run("fast-decay", "neediest-first")
    bars = [shape for shape in picture_of(run, 340).shapes if isinstance(shape, Bar)]
    rows = [[bar.right - bar.left for bar in bars if bar.top == top] for top in sorted({bar.top for bar in bars})]
    assert [row[1] / row[0] if row[1:] else 0 for row in rows] == pytest.approx(list(run.final.values()))


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_words_overlap_or_leave_the_picture(name):
    run = evenhand.run(name, "random")
    for look in ({}, {"compact": True}, {"height": 130}):
        picture = picture_of(run, 330, **look)
        assert picture.width == pytest.approx(330) and picture.height <= look.get("height", 400)
        boxes = np.array([box_of(shape) for shape in picture.shapes if isinstance(shape, Text)])
        assert boxes.min() >= 0 and (boxes[:, 2:] <= np.add(picture.extent, 0.01)).all()
        overlaps = ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, :2] < boxes[:, None, 2:])).all(-1)
        assert overlaps.sum() == len(boxes)


def test_many_named_things_end_in_a_count():
    people = [{"name": name, "group": "red", "satisfaction": 0} for name in ("Ann", "Bo")]
    level = Level(receivers=people, resources=[{"name": f"painting {k}", "value": 0.01} for k in range(40)])
    shown = texts(picture_of(Allocation(level, (0,) * 40), 340))
    (more,) = (int(text) for text in shown if text.startswith("+"))
    assert more + sum(text.startswith("painting") for text in shown) == 40


def test_the_svg_keeps_names_as_text_and_needs_no_style():
    people = [{"name": name, "group": "red", "satisfaction": 0} for name in ('<b>"&', "李")]
    level = Level(receivers=people, resources=[{"name": "<car>", "value": 0.5}])
    svg = picture_of(Allocation(level, (0,)), 340).svg()
    drawing = ElementTree.fromstring(svg)
    assert [text.text for text in drawing.iter(f"{SVG}text")] == ['<b>"&', "<car>", "0.50", "李", "nothing", "0.00"]
    assert drawing.get("aria-label") == '<b>"& gets <car> and ends at 0.50. 李 gets nothing and ends at 0.00.'
    assert "style" not in svg


def test_without_numbers_it_tells_no_satisfaction_and_no_value():
    picture = picture_of(evenhand.run("3-receivers", "neediest-first"), 340, numbers=False)
    assert texts(picture) == ["red-1", "red-2", "blue-1"] and "0." not in picture.words


def test_pillow_draws_it_at_any_scale():
    picture = picture_of(given("need-or-merit", Ann=4, Bo=1), 340)
    pixels = np.asarray(picture.image(2)).astype(int)
    assert pixels.shape == (2 * picture.height, 680, 4)
    ann, bo = ((abs(half - (169, 92, 240, 255)).max(-1) < 4).sum() for half in np.array_split(pixels, 2))
    assert ann / bo == pytest.approx(4, rel=0.05)
