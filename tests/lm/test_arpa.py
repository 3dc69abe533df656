import io
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt import LanguageModel
from smt.core.errors import InputError

ARPA = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.3
-0.8\t</s>
-0.5\ta\t-0.2
-0.6\tb\t-0.1

\\2-grams:
-0.25\t<s> a\t-0.05
-0.35\ta b\t-0.15
-0.45\tb </s>

\\3-grams:
-0.125\t<s> a b

\\end\\
"""
SCORES = {
    "a b": -0.25 - 0.125 + (-0.15 - 0.45),
    "b a": (-0.3 - 0.6) + (-0.1 - 0.5) + (-0.2 - 0.8),
    "a z": -0.25 + (-0.05 - 0.2 - 2) - 0.8,
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("arpa") / "model.arpa"

    def read_text(text):
        path.write_bytes(text.encode())
        return LanguageModel.from_arpa(path, tokenized=True)

    return read_text


def written(model):
    model.write_arpa(text := io.StringIO(newline=""))
    return text.getvalue()


def without(line, order, count):
    return ARPA.replace(line + "\n", "").replace(f"{order}={count}", f"{order}={count - 1}")


EMPTY_TOP = ARPA.replace("3=1\n", "3=1\nngram 4=0\n")
VARIANTS = {
    "clean": ARPA,
    "windows": "\ufeff" + ARPA.replace("\n", "\r\n").rstrip(),
    "odd spacing": ARPA.replace("\t", "  ").replace("=", " = ").replace("\n", " \t\n "),
    "no blank lines": ARPA.replace("\n\n", "\n"),
    "a preamble": "Made by some toolkit\n\n" + ARPA,
    "an empty top order": EMPTY_TOP.replace("\\end", "\\4-grams:\n\n\\end"),
    "an absent top order": EMPTY_TOP,
    "capitals": ARPA.replace("\ta", "\tA").replace(" a", " A"),
    "other numbers": ARPA.replace("-99", "-inf").replace("-0.125", "-1.25E-01"),
    "a capital unknown": ARPA.replace("<unk>", "<UNK>"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_score_as_worked_by_hand(read, name):
    model = read(VARIANTS[name])
    assert model.order == 3
    assert model.score_many(SCORES) == pytest.approx(list(SCORES.values()), abs=1e-4)


def test_without_unk_an_unknown_word_costs_what_it_does_in_kenlm(read):
    assert read(without("-2\t<unk>", 1, 5)).score("a z") == pytest.approx(SCORES["a z"] - 98)


@pytest.mark.parametrize(
    ("line", "score"),
    [
        ("-0.35\ta b\t-0.15", -0.25 - 0.125 - 0.45),
        ("-0.25\t<s> a\t-0.05", (-0.3 - 0.5) - 0.125 + (-0.15 - 0.45)),
    ],
)
def test_a_trigram_counts_though_its_suffix_or_context_was_pruned(read, line, score):
    assert read(without(line, 2, 3)).score("a b") == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no .data. line"),
        (ARPA[: ARPA.index("\\end")], "cut short"),
        (ARPA.replace("2=3", "2=4"), "declares 4 2-grams and has 3"),
        (ARPA.replace("-0.35", "0.35"), "line 15"),
        (ARPA.replace("-0.35", "-0,35"), "line 15"),
        (ARPA.replace("-0.15", "nan"), "line 15"),
        (ARPA.replace("\ta b", "\ta c"), "line 15: a word"),
        (ARPA.replace("\\2-", "\\3-"), "line 13"),
        (without("-0.8\t</s>", 1, 5), "lacks"),
    ],
)
def test_a_fault_is_named(read, text, said):
    with pytest.raises(InputError, match=said):
        read(text)


AWKWARD = ["a", "b", "<s>", "</s>", "<unk>", "<UNK>", "&lt;s&gt;", "&#13;", "c\rd", "\0", "\\end\\"]
AWKWARD += ["e\u2028f", "g\xa0h", "-1", "&amp;", "&amp;lt;s&gt;", "&#38;#13;", "\x0c"]
lines = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6).map(" ".join)


@given(st.lists(lines, min_size=1, max_size=8), lines, st.integers(1, 5))
def test_writing_and_reading_changes_no_score(read, text, query, order):
    model = LanguageModel.train(text, order=order, tokenized=True)
    again = read(written(model))
    assert again.vocabulary.words == model.vocabulary.words
    queries = [*text, query]
    assert again.score_many(queries) == pytest.approx(model.score_many(queries), abs=1e-3)


@pytest.mark.parametrize("order", [2, 3, 5])
def test_kenlm_reads_our_file_and_agrees(tmp_path, order):
    kenlm, chance = pytest.importorskip("kenlm"), random.Random(order)
    text = [" ".join(chance.choices("abcdefgh", k=chance.randint(1, 9))) for _ in range(300)]
    model = LanguageModel.train([*text[50:], " ".join(AWKWARD)], order=order, tokenized=True)
    (tmp_path / "ours.arpa").write_bytes(written(model).encode())
    theirs, queries = kenlm.Model(str(tmp_path / "ours.arpa")), [*text[:100], "a z b"]
    assert model.score_many(queries) == pytest.approx([*map(theirs.score, queries)], abs=1e-3)


def test_fuzzed_files_load_or_get_a_message(read, fuzzed):
    loaded = 0
    for text in fuzzed([ARPA, VARIANTS["an empty top order"]]):
        try:
            model = read(text)
        except InputError:
            continue
        loaded += 1
        assert all(map(math.isfinite, model.score_many(SCORES))), text
        assert written(model).endswith("\\end\\\n")
    assert loaded
