import io
import json
import random
import string
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.align import Aligner
from smt.align.hmm import agreement
from smt.align.job import open_job
from smt.align.options import ALIGNERS
from smt.align.symmetrize import METHODS
from smt.core import store
from smt.core.errors import InputError, ModelError
from smt.core.workers import Workers
from smt.corpus import blocks
from smt.score import score
from smt.text.encode import encode
from smt.text.tokenizer import CHUNK

ARCTURAN = """
    at-voon/ok-voon bichat/ororok dat/sprok at-drubel/ok-drubel pippat/anok rrat/plok totat/erok
    totat/wiwok arrat/hihok vat/izok quat/izok hilat/ghirok krat/jok sat/drok lat/brok jjat/farok
    cat/stok wat/lalok eneat/enemok iat/lalok nnat/nok oloat/kantok gat/mok mat/yorok bat/clok
    zanzanat/zanzanok forat/rarok at-yurp/ok-yurp ./.
"""


def lines_of(corpus, method="posterior", **options):
    with open_job(corpus, **options) as job:
        return b"".join(job.pharaoh(method)).decode().split("\n")[:-1]


def right_share(aligner, pairs):
    found = aligner.align_many(pairs)
    right = sum(
        a.source_words[i][1:] == a.target_words[j][:-1] for a in found for i, j, _ in a.links
    )
    return right / max(sum(len(a.links) for a in found), sum(len(a.source_words) for a in found))


@pytest.mark.parametrize("seed", range(6))
def test_arcturan_in_any_cipher_and_order(arcturan, seed):
    chance, letters = random.Random(seed), string.ascii_lowercase
    ciphers = [
        str.maketrans(letters, "".join(chance.sample(letters, 26)) if seed else letters)
        for _ in "st"
    ]

    def enciphered(pair):
        return tuple(side.translate(cipher) for side, cipher in zip(pair, ciphers, strict=True))

    pairs = chance.sample([enciphered(pair) for pair in arcturan], len(arcturan))
    found = Aligner.train(pairs).align_many(pairs)
    linked = [(a.source_words[i], a.target_words[j]) for a in found for i, j, _ in a.links]
    assert set(linked) == {enciphered(entry.split("/")) for entry in ARCTURAN.split()}
    assert len(linked) == sum(len(a.source_words) for a in found)


def test_arcturan_dictionary(arcturan):
    dictionary = Aligner.train(arcturan).dictionary
    assert [t.word for t in dictionary.get("totat").translations] == ["wiwok", "erok"]
    assert [entry.word for entry in dictionary.sourceless()] == ["crrrok"]
    assert [entry.word for entry in dictionary][:2] == [".", "wat"]
    assert dictionary.get("uskrat") is None


def test_a_target_word_that_often_has_no_link_still_names_its_source():
    pairs = [(f"s{n}", f"{n}t") for n in range(40)] * 3
    pairs = [(f"{s} s{n % 7}", f"{t} pulu {n % 7}t") for n, (s, t) in enumerate(pairs)]
    dictionary = Aligner.train([*pairs, *[("god", "pulu")] * 9]).dictionary
    entry = dictionary.get_target("pulu")
    assert entry.unlinked > 0.7 and entry.translations[0].word == "god"
    assert dictionary.sourceless() == []


def shortlist(aligner):
    aligner.dictionary.write_marian(stream := io.StringIO())
    return stream.getvalue()


def test_marian_rows_are_triples():
    pairs = [("a", "x"), ("b\u00a0c", "y"), ("NULL", "z"), ("null", "z")]
    assert shortlist(Aligner.train(pairs, tokenized=True)) == "z null 1.0000000\nx a 1.0000000\n"


@pytest.mark.parametrize("learn", [Aligner.train, lambda pairs: smt.train(pairs).aligner])
def test_the_shortlist_spells_words_as_the_corpus_does(learn, tmp_path):
    learn([("Hund", "Dog"), *[("hund", "dog")] * 3, ("Uno!", "UN!"), ("!", "!")]).save(tmp_path)
    rows = [line.split() for line in shortlist(Aligner.load(tmp_path)).splitlines()]
    found = {f"{source} {target}": float(p) for target, source, p in rows if float(p) > 0.1}
    wanted = {"Hund Dog": 0.25, "Hund dog": 0.75, "hund Dog": 0.25, "hund dog": 0.75}
    assert found == pytest.approx(wanted | {"Uno UN": 1, "! !": 1}, abs=0.05)


@pytest.mark.parametrize("saved", [False, True])
def test_skipped_pairs_are_named_by_their_places(trained, caplog, monkeypatch, saved):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 100)
    pairs = [("s1 s2", "" if n % 50 == 0 else "1t 2t") for n in range(1, 301)]
    pairs[76] = ("s1 s2 s3", "1t")
    lines_of(pairs, max_length=2, model=trained if saved else None)
    assert "an empty side: 6 (pair 50, pair 100, pair 150 and more)." in caplog.text
    assert "over 2 tokens: 1 (pair 77)." in caplog.text


@pytest.mark.parametrize(("source", "is_told"), [("我爱你", True), ("我 爱 你", False)])
def test_unspaced_text_is_pointed_to_json(caplog, source, is_told):
    lines_of([(source, "I love you"), ("", "")])
    assert caplog.text.count("--json") == is_told


def test_learns_an_invented_language(trained, invented):
    assert right_share(trained, invented) > 0.97


def test_words_outside_the_early_sample_are_learned(invented, monkeypatch):
    monkeypatch.setattr(agreement, "_SAMPLE_CELLS", range(10_000, 20_000))
    assert right_share(Aligner.train(invented), invented) > 0.97


@pytest.mark.parametrize("kind", ALIGNERS)
def test_thread_count_changes_no_byte(invented, tmp_path, kind):
    for threads in (1, 7):
        Aligner.train(invented, aligner=kind, threads=threads).save(tmp_path / str(threads))
    assert len({path.read_bytes() for path in tmp_path.glob("*/model.json")}) == 1


@pytest.mark.parametrize("kind", ALIGNERS)
def test_saved_model_gives_the_links_of_training(invented, tmp_path, kind):
    pairs = invented[:200]
    with open_job(pairs, aligner=kind) as job:
        job.aligner.save(tmp_path / "model")
        wanted = b"".join(job.json_lines())
    with open_job(pairs, model=tmp_path / "model") as job:
        assert b"".join(job.json_lines()) == wanted


@pytest.mark.parametrize("kind", ALIGNERS)
def test_a_saved_aligner_holds_no_sentence_and_scores_as_before(invented, tmp_path, kind):
    pairs = invented[:200]
    aligner = Aligner.train(pairs, aligner=kind)
    aligner.save(tmp_path)
    saved = b"".join(file.read_bytes() for file in tmp_path.rglob("*.*"))
    assert not any(line.encode() in saved for pair in pairs for line in pair if len(line) > 8)
    loaded, others = Aligner.load(tmp_path), [*pairs, (pairs[0][0], pairs[1][1])]
    assert not loaded.examples
    assert (scores := score(others, model=loaded)).tolist() == score(others, model=aligner).tolist()
    assert scores[:-1].mean() > 0.9 and scores[-1] < 0.5


@pytest.mark.parametrize("kind", ALIGNERS)
@pytest.mark.parametrize("learn", [Aligner.train, lambda *a, **k: smt.train(*a, **k).aligner])
def test_a_saved_aligner_does_not_keep_the_order_of_the_text(tmp_path, kind, learn):
    pairs = [
        ("Patient Zygmunt Has Measles", "Chory Zygmunt Ma Odrę"),
        ("Nurse Anna", "Siostra Anna"),
    ]
    learn(pairs, aligner=kind).save(tmp_path)
    saved = Aligner.load(tmp_path)
    for side in saved.sides:
        lists = [*(list(level.words) for level in side.classes.levels), list(side.spellings)]
        assert all(len(words) > 4 and words == sorted(words) for words in lists)
    entries = saved.model.link_counts()
    assert (np.diff(entries.f * 100 + entries.e) > 0).all()


@pytest.mark.parametrize("kind", ALIGNERS)
def test_an_unspaced_sentence_is_not_saved_as_a_word(invented, tmp_path, kind):
    secrets = [("他得了麻疹。", "he has measles"), ("ผู้ป่วยคนนี้เป็นโรคหัดมาสามวันแล้ว", "so has he")]
    pairs = [*secrets * 30, *invented[:200], ("麻疹", "measles")]
    aligner = Aligner.train(pairs, aligner=kind, tokenized=True)
    aligner.save(tmp_path)
    saved = b"".join(file.read_bytes() for file in tmp_path.rglob("*.*"))
    assert not any(source[:4].encode() in saved for source, _ in secrets)
    assert lines_of(pairs[60:], model=tmp_path) == lines_of(pairs[60:], model=aligner)
    with pytest.raises(InputError, match="Leave out --tokenized"):
        Aligner.train(secrets, aligner=kind, tokenized=True).save(tmp_path)


@pytest.mark.parametrize("method", ["posterior", *METHODS])
def test_a_pair_has_the_same_links_alone_and_in_a_batch(trained, invented, method):
    pairs = [(invented[n][0], invented[n - n % 2][1]) for n in range(60)]
    alone = [trained.align(*pair, method) for pair in pairs]
    assert alone == trained.align_many(pairs, method)
    assert [one.pharaoh() for one in alone] == lines_of(pairs, method, model=trained)


line = st.lists(
    st.sampled_from(["s1", "1t", "s2,s3", "(2t)", " ", " ", "\t", "\u00a0", "\u2028", "|||", "語"])
    | st.text(st.characters(codec="utf-8", exclude_characters="\n\r\0\ufeff"), max_size=3)
).map("".join)


@given(st.lists(st.tuples(line, line), min_size=1, max_size=5), st.sampled_from([None, *ALIGNERS]))
def test_any_text_gives_one_line_with_indices_in_range(trained, pairs, kind):
    pairs = [*pairs, ("s1", "1t")]
    with open_job(pairs, aligner=kind, model=None if kind else trained) as job:
        lines = b"".join(job.pharaoh()).decode().split("\n")[:-1]
        objects = list(map(json.loads, b"".join(job.json_lines()).decode().splitlines()))
        assert lines == [one.pharaoh() for one in job.aligner.align_many(pairs)]
    for (source, target), text, found in zip(pairs, lines, objects, strict=True):
        for i, j in (map(int, link.split("-")) for link in text.split()):
            assert i < len(CHUNK.findall(source)) and j < len(CHUNK.findall(target))
        for link in found["links"]:
            assert source[slice(*link["source"])] == found["source_tokens"][link["i"]]
            assert 0.5 <= link["probability"] <= 1


def test_unknown_words_link_by_spelling_and_position(trained):
    assert trained.align("s1 s2 qqq s3", "1t 2t zzz 3t").pharaoh() == "0-0 1-1 2-2 3-3"
    assert trained.align("s1 Oslo Lima s2", "1t Lima Oslo 2t").pharaoh() == "0-0 1-2 2-1 3-3"
    assert "qqq" not in trained.source.vocabulary


def test_a_thousand_tokens(trained, caplog):
    words = [n * n % 89 + 1 for n in range(1000)]
    pair = " ".join(f"s{w}" for w in words), " ".join(f"{w}t" for w in words)
    assert trained.align(*pair).links == []
    assert "over 250 tokens: 1" in caplog.text
    links = trained.reading(max_length=1000).align(*pair).links
    assert [(i, j) for i, j, _ in links] == [(n, n) for n in range(1000)]


def test_spans_project_both_ways(trained):
    found = trained.align("s1  s8 s9 s4", "1t 9t 8t 4t")
    assert found.target[slice(*found.project(4, 9))] == "9t 8t"
    assert found.source[slice(*found.project(3, 4, reverse=True))] == "s9"
    assert found.project(2, 4) is None
    assert found._repr_svg_().startswith("<svg")


@pytest.mark.parametrize("kind", ALIGNERS)
@pytest.mark.parametrize("glossary", [{"A": "y"}, [("a", "y"), ("never seen", "nor this")]])
def test_glossary_settles_what_the_corpus_leaves_open(glossary, kind):
    pairs = [("a b", "x y"), ("c", "z")]
    assert Aligner.train(pairs).align(*pairs[0]).pharaoh() == "0-0 1-1"
    aligner = Aligner.train(pairs, aligner=kind, glossary=glossary)
    assert aligner.align(*pairs[0], "intersect").links[0][:2] == (0, 1)


def test_ids_give_the_links_of_text(invented):
    pairs = [*invented[:100], ("", "1t"), ("s1", "")]
    source = encode([pair[0] for pair in pairs])
    target = encode([*(pair[1] for pair in pairs), "only monolingual"])
    parallel = target.sentences.take(np.arange(len(pairs)))
    aligner = Aligner.fit(source, type(target)(target.tokenizer, target.vocabulary, parallel))
    links = aligner.link_ids(source.sentences, parallel, threshold=0.1, workers=Workers(2))
    wanted = aligner.align_many(pairs, threshold=0.1)
    assert [links.row(n) for n in range(len(pairs))] == [one.links for one in wanted]
    assert aligner.dictionary.sourceless() == []


def test_examples_are_bounded(trained, invented):
    assert trained.examples == invented[::2]


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([("", "x"), ("a b", "y")], {"max_length": 1}, "1 have an empty side and 1 are too long"),
        ([("a", "x")], {"aligner": "ibm4"}, "no aligner"),
        ([("a", "x")], {"memory": "lots"}, "not a size"),
        ([("a", "x")], {"memory": "512"}, "too little"),
        ([("a " * 5000, "x")], {"memory": "400M", "max_length": 5000}, "more memory"),
    ],
)
def test_mistakes_are_named(pairs, options, message):
    with pytest.raises(InputError, match=message):
        Aligner.train(pairs, **options)


@pytest.mark.parametrize(
    ("kind", "part", "name", "damage"),
    [
        ("hmm", ["model"], "class_pairs", lambda array: array + 10_000),
        ("hmm", ["model"], "ratios", lambda array: array[:-1]),
        ("hmm", ["model"], "jumps", lambda array: array[:, :, :5]),
        ("hmm", ["model"], "name", lambda _: "ibm4"),
        ("hmm", ["model", "source"], "null_ratios", lambda array: array * np.nan),
        ("hmm", ["model", "target"], "backoff", lambda array: array[:-1]),
        ("hmm", ["source"], "forms", lambda array: array - 5),
        ("hmm", ["source"], "spelling_shares", lambda _: np.ones(3)),
        ("hmm", ["pair_classifier", "weights", "mismatched"], "bias", lambda _: np.nan),
        ("ibm1", ["model", "forward"], "given_words", lambda array: array + 1),
        ("ibm1", ["model", "reverse"], "generated_words", lambda array: array + 1),
        ("ibm1", ["model", "forward"], "t", lambda array: array[:-1]),
        ("ibm1", ["model", "forward"], "given_totals", lambda array: array[:-1]),
        ("ibm1", ["model", "reverse"], "generated_tokens", lambda array: 0 * array),
        ("ibm1", ["model"], "name", lambda _: "ibm2"),
        ("ibm2", ["model", "forward"], "l", lambda array: array + 1),
        ("ibm2", ["model", "reverse"], "a", lambda array: array[:-1]),
    ],
)
def test_loading_checks_every_array(arcturan, tmp_path, kind, part, name, damage):
    aligner = Aligner.train(arcturan, aligner=kind)
    contents = inner = replace(
        aligner, pair_classifier=aligner.scoring().pair_classifier
    ).contents()
    for key in part:
        inner = inner[key]
    inner[name] = damage(inner[name])
    store.save(tmp_path / "model", "aligner", {"aligner": contents})
    with pytest.raises(ModelError, match="damaged"):
        Aligner.load(tmp_path / "model")
