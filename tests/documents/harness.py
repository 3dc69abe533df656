"""What must hold of a document in any format."""

import random
import re
from functools import cache

from hypothesis import settings
from hypothesis import strategies as st

import smt
from smt.documents.reading import open_document

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
WORDS = st.sampled_from(["red", "door", "Größe", "дверь", "门", "it's", "12", "end."])
MARKUP_LIKE = [
    *("<b>", "</p>", "<!--", "]]>", "&", "&amp;", "-->", '"', "'", "\\", "\\n", "\\v", "|", "~"),
    *("*a*", "_a_", "`a`", "[a](b)", "#", "1.", "{a}", "{\\an8}", "//", "msgid", "<99/>"),
]
TAG = re.compile(r"(</?\d+/?>)")


def text_of(segment):
    return "".join(TAG.sub("", segment).split())


def check_unchanged(data, format, **options):
    """With a translator that changes nothing, or none, the file comes back the same."""
    document = open_document(data, format, **options)
    assert document.write([None] * len(document.segments)) == data
    assert document.write(document.segments) == data


def check_translated(data, format, read_back=None, markup_like=MARKUP_LIKE, seed=0, **options):
    """Whatever is typed or decoded, each code is there once and nested, and text stays text.

    `read_back` gives the translations in a written file as segments, and by default reads it as a
    new source. Gives the written files, for the checks of a parser that is not ours.
    """
    read_back = read_back or (lambda data: open_document(data, format, **options).segments)
    document, chance = open_document(data, format, **options), random.Random(seed)
    written = []
    for translate in (_carefully, _carelessly, _by_a_model):
        typed = [translate(segment, markup_like, chance) for segment in document.segments]
        written.append(document.write(typed))
        found = read_back(written[-1])
        assert len(found) == len(typed), (typed, written[-1])
        for source, translation, back in zip(document.segments, typed, found, strict=True):
            assert text_of(back) == text_of(translation), (translation, written[-1])
            if translate is _carefully:
                assert _shape(back) == _shape(translation), (translation, written[-1])
            else:  # A pair round nothing may go, and one at the edge is no longer in the segment.
                assert _standalone(back) == _standalone(source) + translation.count("<99/>")
    return written


def _shape(segment):
    return re.sub(r"\d+", "", "".join(TAG.findall(segment)))


def _standalone(segment):
    return len(re.findall(r"<\d+/>", segment))


@cache
def _model():
    """It turns words round, and some of its translations look like markup."""
    words = {"a": "un", "z": "zed *", "red": "rojo & ]", "door": "puerta >", "end": "fin #"}
    pairs = [(f"{f} {g}", f"{words[g]} {words[f]}") for f in words for g in words if f != g]
    return smt.train([*words.items(), *pairs], tune=False, threads=1)


def _by_a_model(segment, _markup_like, _chance):
    """Its tags must need no mending."""
    translation = _model().translate(segment)
    tags = TAG.findall(translation)
    assert sorted(tags) == sorted(TAG.findall(segment))
    opened = []
    for tag in tags:
        if tag.startswith("</"):
            assert opened.pop() == tag.replace("/", "")
        elif not tag.endswith("/>"):
            opened.append(tag)
    return translation


def _carefully(segment, markup_like, chance):
    """Other words between the same tags, with the same space."""

    def other(_):
        return f"x {chance.choice(markup_like)} y"

    pieces = TAG.split(segment)
    pieces[::2] = [re.sub(r"\S+", other, text) for text in pieces[::2]]
    return "".join(pieces)


def _carelessly(segment, markup_like, chance):
    """Tags lost, doubled and shuffled, among words that look like markup."""
    tags = TAG.findall(segment)
    pieces = [*chance.choices(tags, k=len(tags)), *chance.sample(markup_like, 3), "word"]
    chance.shuffle(pieces)
    return " ".join(pieces)
