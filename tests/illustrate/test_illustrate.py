import pytest

from smt.align import Aligner
from smt.core.errors import InputError, OutputError
from smt.corpus import open_corpus
from smt.illustrate import illustrate

PAIRS = [("a b", "x y"), ("b, c", "z y"), ("c", "z")]
LINKS = ["0-0 1-1", "0-1 1-0", ""]


def links_of(picture):
    return [(i, j) for i, j, _ in picture.links]


def test_another_aligners_links_count_space_separated_tokens():
    pictures = illustrate(PAIRS, links=LINKS).pictures
    assert pictures[2].source == ["b,", "c"]
    assert [links_of(picture) for picture in pictures.values()] == [
        [(0, 0), (1, 1)],
        [(0, 1), (1, 0)],
        [],
    ]


@pytest.mark.parametrize("links", [LINKS, LINKS[1:]])
def test_links_may_cover_the_corpus_or_the_chosen_lines(links):
    pictures = illustrate(PAIRS, links=links, lines=(2, None)).pictures
    assert list(pictures) == [2, 3]
    assert links_of(pictures[2]) == [(0, 1), (1, 0)]


def test_gold_gives_the_error_rate():
    # 3 of 4 links are possible and 2 of 3 sure links are found: 1 - (3 + 2) / (4 + 3).
    figures = illustrate(PAIRS, links=LINKS, gold=["0-0 1?1", "0-1", "0-0"]).figures
    assert figures == {"AER": "28.6%", "precision": "75.0%", "recall": "66.7%"}
    dialect = {"gold": ["1-1 2p2", "2-1", "1-1"], "gold_one_based": True, "gold_reversed": True}
    assert illustrate(PAIRS, links=LINKS, **dialect).figures == figures


def test_learned_links_meet_gold_on_its_own_tokens():
    picture = illustrate(PAIRS, gold=LINKS).pictures[2]
    assert (picture.source, picture.gold.sure) == (["b,", "c"], {(0, 1), (1, 0)})
    assert illustrate(PAIRS).pictures[2].source == ["b", ",", "c"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"links": LINKS[:2]}, "links for 2 pairs.* has 3.*--lines 2-3"),
        ({"links": ["0-0", "0-2", ""]}, "pair 2: the link 0-2 does not fit 2 source and 2 target"),
        ({"links": LINKS, "lines": 4}, "within 1-3"),
        ({"links": LINKS, "lines": (0, 2)}, "within 1-3"),
        ({"links": LINKS, "model": "m"}, "leave out -m"),
        ({"links": LINKS, "lines": 1, "max_length": 1}, "pair 1: a side has over 1 tokens"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        illustrate(PAIRS, **arguments)


def test_a_large_corpus_is_sampled_but_measured_whole(tmp_path):
    gold = ["0-0", "0-1"] * 1000
    drawn = illustrate([("a", "x y")] * 2000, links=["0-0"] * 2000, gold=gold)
    assert list(drawn.pictures) == list(range(1, 2000, 2))
    assert drawn.figures["AER"] == "50.0%"
    assert "A sample of 1,000 from 2,000" in drawn.html()
    with pytest.raises(OutputError, match="up to 50 pairs"):
        drawn.save(tmp_path / "all.svg")


@pytest.mark.parametrize(("kind", "passes"), [("hmm", None), ("ibm1", None), ("ibm2", 3)])
def test_a_small_model_shows_the_passes_that_trained_it(kind, passes, tmp_path):
    aligner = Aligner.train("arcturan", aligner=kind, passes=passes)
    aligner.save(tmp_path / "model")
    with pytest.raises(InputError, match="Name a corpus"):
        illustrate(model=tmp_path / "model")
    remembered = illustrate("arcturan", model=tmp_path / "model")
    afresh = illustrate("arcturan", aligner=kind, passes=passes)
    assert len(remembered.passes) > 5
    assert remembered.passes == afresh.passes
    assert remembered.passes[-1].pictures == list(remembered.pictures.values())
    pairs = open_corpus("arcturan").pairs()
    assert [p.links for p in remembered.pictures.values()] == [
        a.links for a in aligner.align_many(pairs)
    ]


def test_a_model_is_frozen_on_other_text():
    aligner = Aligner.train("arcturan")
    drawn = illustrate([("wat dat", "sprok lalok")], model=aligner)
    assert drawn.pictures[1].links == aligner.align("wat dat", "sprok lalok").links
    assert not drawn.passes


def test_a_corpus_is_read_in_a_translators_own_direction():
    import smt

    backwards = smt.train("arcturan", source="centauri")
    for drawn in (illustrate("arcturan", model=backwards), illustrate(model=backwards)):
        assert drawn.languages == ("centauri", "arcturan")
        assert drawn.pictures[1].source[0] == "ok-voon"


def test_numerals_are_cut_into_morphemes_under_their_arithmetic(tmp_path):
    from smt.numerals import NumeralModel, numeral_examples

    model = NumeralModel.train(numeral_examples(open_corpus("umbu-ungu").pairs()))
    model.save(tmp_path / "model")
    remembered = illustrate(model=tmp_path / "model").numerals
    assert sorted(remembered) == sorted(illustrate("umbu-ungu").numerals)
    pairs = [("48", "tokapu talu"), ("", ""), ("tokapu talu", "49"), ("48", ""), ("qqq", "1")]
    right, wrong, written, unknown = illustrate(pairs, model=model).numerals
    assert [leaf.text for leaf in right.tree.leaves()] == ["tokapu", "talu"]
    assert (right.caption, written) == ("= 24×2 = 48", right)
    assert "the corpus has 49" in wrong.caption
    assert unknown.tree is None
