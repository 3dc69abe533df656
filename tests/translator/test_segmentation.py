import unicodedata
from itertools import product
from statistics import mean

import numpy as np
import pytest

import smt
from smt.corpus import open_corpus
from smt.evaluation import score_translations
from smt.text.segment.em import Lattice
from smt.text.segment.endings import learn_endings
from smt.text.segment.segmentation import Segmentation
from tests.translator.puzzles import Tongue


def scored(train, test):
    sources, references = zip(*test, strict=True)
    translations = smt.train(train).translate_many(sources)
    return score_translations(translations, references, lowercase=True, intervals=False)


@pytest.mark.parametrize("seed", [2, 5], ids=["spaced", "unspaced"])
@pytest.mark.parametrize("direction", [1, -1])
def test_pieces_beat_whole_words_on_a_puzzle(seed, direction):
    pairs = [pair[::direction] for pair in Tongue(seed).pairs(50)]
    # In a corpus that stands twice no word is rare, so none is cut.
    whole = scored(pairs[:20] * 2, pairs[20:])
    assert scored(pairs[:20], pairs[20:]).chrf.value > whole.chrf.value + 5


def test_arcturan_stays_whole(corpora):
    engine = smt.train(corpora / "arcturan").engine
    assert not engine.source.segmentation and not engine.target.segmentation


def test_the_saved_aligner_keeps_whole_words(pieces, puzzle):
    assert set(puzzle[0][1][:-1].split()) <= set(pieces.aligner.target.vocabulary.words)


def test_decomposed_accents_are_cut_like_composed_ones():
    pairs = [(source.replace("a", "á"), target) for source, target in Tongue(2).pairs(25)]
    translator = smt.train(pairs[:20])
    for line, _ in pairs[20:]:
        typed = unicodedata.normalize("NFD", line)
        (translation,) = translator.decode(typed)
        assert "".join(translation.source) == typed.replace(" ", "")
        assert unicodedata.normalize("NFC", translation.text) == translator.translate(line)


def test_a_new_word_is_cut_only_around_a_known_stem():
    known = {"re￭": 0, "read": 1, "￭ing": 2}
    divide = Segmentation({"reading": ["read", "￭ing"]}).segment
    assert divide("rereading", known) == [("re￭", 2), ("read", 6), ("￭ing", 9)]
    assert divide("resting", known) == [("resting", 7)]


def test_a_suffix_joins_any_stem_but_no_mark():
    joins = Segmentation().joins
    assert joins("किता", "￭ब") and joins("ta'", "￭ki")
    assert not joins(",", "￭ki") and not joins("ta", "ki")


def test_a_sparse_source_is_translated_through_its_stems():
    stems = ["".join(letters) for letters in product("ptkmn", "aiu", "lrs", "aiu")]
    endings = ["", "naka", "tayna"]
    pairs = [
        (stem + ending, f"w{n}x" + " many" * (ending == "naka") + " then" * (ending == "tayna"))
        for n, stem in enumerate(stems)
        for ending in endings
    ]
    translator = smt.train(pairs[:1] + pairs[2:], tune=False)
    assert not translator.engine.target.segmentation
    assert translator.translate(pairs[1][0]) == pairs[1][1]


def test_only_rare_words_lose_their_endings():
    stems = [f"{letter}ata" for letter in "bcdfghjklm"]
    counts = dict.fromkeys(stems, 5) | {stem + "naka": 1 for stem in stems} | {"batanaka": 9}
    assert learn_endings(counts).morphs == {stem + "naka": [stem, "￭naka"] for stem in stems[1:]}


def test_the_lattice_sums_over_every_cut():
    lattice = Lattice.of(["abcde"], np.array([0]))
    weights = np.random.RandomState(0).rand(len(lattice.start))
    edge = {span: n for n, span in enumerate(zip(lattice.start, lattice.end, strict=True))}
    expected, total = np.zeros_like(weights), 0
    for cuts in product([False, True], repeat=4):
        nodes = [0, *(np.flatnonzero(cuts) + 1), 5]
        path = [edge[nodes[n], nodes[n + 1]] for n in range(len(nodes) - 1)]
        expected[path] += weights[path].prod()
        total += weights[path].prod()
    assert lattice.posteriors(weights) == pytest.approx(expected / total)


@pytest.mark.accuracy
def test_olympiad_puzzles(shared_data):
    scores, written, expected = [], 0, 0
    for folder in sorted((shared_data / "puzzling").iterdir()):
        for source, target in ("xx", "en"), ("en", "xx"):
            train, test = (
                list(open_corpus(folder, split=split, source=source, target=target).pairs())
                for split in ("train", "test")
            )
            evaluation, letters = scored(train, test), sum(len(line) for _, line in test)
            scores.append(evaluation.chrf.value)
            written, expected = written + evaluation.length_ratio * letters, expected + letters
    assert len(scores) == 10 and mean(scores) >= 40
    assert written <= 1.1 * expected
