import itertools
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.errors import InputError, OutputError
from smt.viz import GoldLinks, Picture, Tree
from smt.viz.lettering import estimate_width, printable, visual_order
from smt.viz.scene import FONT_SIZE, Box

SVG = "{http://www.w3.org/2000/svg}"
words = st.lists(st.text(min_size=1, max_size=12), min_size=1, max_size=40)
labels = st.text("ab1×", min_size=1, max_size=14)
trees = st.recursive(
    st.builds(Tree, labels, text=labels),
    lambda children: st.builds(Tree, labels, st.lists(children, min_size=1, max_size=3)),
)


@st.composite
def pictures(draw):
    source, target = draw(words), draw(words)
    link = st.tuples(*(st.integers(0, len(side) - 1) for side in (source, target)), st.floats(0, 1))
    return Picture(source, target, draw(st.lists(link, max_size=40)))


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@given(pictures(), st.sampled_from(["links", "matrix"]))
def test_any_words_stay_text_in_well_formed_svg(picture, view):
    assert texts(picture.svg(view)) == [printable(w) for w in (*picture.source, *picture.target)]


@given(pictures())
def test_words_keep_their_order_and_their_distance(picture):
    layout = picture.layout("links", estimate_width)
    for sentence, row in ((picture.source, layout.source), (picture.target, layout.target)):
        halves = [9 if row.angle else estimate_width(word) * FONT_SIZE / 2 for word in sentence]
        spans = [
            (row.places[n] - halves[n], row.places[n] + halves[n]) for n in visual_order(sentence)
        ]
        edges = [0, *itertools.chain(*spans), layout.width]
        assert edges == sorted(edges)


def test_links_in_order_stand_upright():
    picture = Picture(
        ["a", "lengthy", "one"], ["enormous", "b", "c"], [(n, n, 1) for n in range(3)]
    )
    layout = picture.layout("links", estimate_width)
    assert layout.source.places == layout.target.places


def test_a_long_verse_is_slanted_to_fit_a_page():
    picture = Picture(["mulkupiyemo"] * 60, ["word"] * 30, [(0, 0, 1)])
    assert picture.layout("links", estimate_width).width < 1600


@pytest.mark.parametrize(
    ("sentence", "order"),
    [
        ("one two .", [0, 1, 2]),
        ("הילד נסע .", [2, 1, 0]),
        ("ذهب الولد إلى New York أمس .", [6, 5, 3, 4, 2, 1, 0]),
        ("he said שלום עולם to me", [0, 1, 3, 2, 4, 5]),
    ],
)
def test_words_run_the_way_their_script_does(sentence, order):
    assert visual_order(sentence.split()) == order


def test_the_matrix_is_shaded_by_probability():
    picture = Picture(["a", "b"], ["x", "y"], [(0, 0, 0.9)], candidates=[(1, 0, 0.2), (0, 0, 0.9)])
    cells = [s for s in picture.scene("matrix", estimate_width).shapes if isinstance(s, Box)]
    assert [cell.opacity for cell in sorted(cells, key=lambda cell: cell.y)] == [0.9, 0.2]


def test_gold_links_make_links_right_wrong_or_missed():
    gold = GoldLinks(sure={(0, 0), (2, 2)}, possible={(1, 1), (2, 0)})
    picture = Picture("abc", "xyz", [(0, 0, 1), (1, 1, 1), (1, 2, 1)], gold=gold)
    kinds = {(mark.i, mark.j): mark.kind for mark in picture.marks()}
    assert kinds == {(0, 0): "right", (1, 1): "right", (1, 2): "wrong", (2, 2): "missed"}
    assert texts(picture.svg())[-3:] == ["2 right", "1 wrong", "1 missed"]


@pytest.mark.parametrize("view", ["links", "matrix"])
def test_a_side_may_be_empty(view):
    assert texts(Picture([], ["x"], []).svg(view)) == ["x"]
    assert texts(Picture([], [], []).svg(view)) == []


def test_mistakes_are_named(tmp_path):
    with pytest.raises(InputError, match="0-1 does not fit"):
        Picture(["a"], ["x"], [(0, 1, 1)])
    with pytest.raises(InputError, match="no view 'grid'"):
        Picture(["a"], ["x"], []).svg("grid")
    with pytest.raises(OutputError, match=r"\.svg, \.png or \.pdf"):
        Picture(["a"], ["x"], []).save(tmp_path / "picture.jpg")


@given(trees)
def test_no_two_boxes_of_a_tree_overlap(tree):
    scene = tree.scene(estimate_width)
    boxes = [shape for shape in scene.shapes if isinstance(shape, Box)]
    assert all(
        0 <= b.x <= scene.width - b.width and 0 <= b.y <= scene.height - b.height for b in boxes
    )
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a.y - b.y) >= a.height or a.x + a.width <= b.x or b.x + b.width <= a.x


@pytest.mark.parametrize(("first", "second", "sign"), [("tokapu", "talu", 1), ("עשרים", "ושש", -1)])
def test_morphemes_follow_their_script(first, second, sign):
    tree = Tree("+", [Tree("20", text=first), Tree("6", text=second)])
    x = {e.text: float(e.get("x")) for e in ElementTree.fromstring(tree.svg()).iter(f"{SVG}text")}
    assert sign * x[first] < sign * x["+"] < sign * x[second]


def test_importing_loads_no_large_library(corpora):
    check = "import smt.viz, sys; assert not {'numpy', 'jinja2', 'matplotlib'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=corpora.parent)
