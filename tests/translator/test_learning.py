import pickle
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smt
from smt.core.arrays import Sentences
from smt.core.errors import InputError, ModelError, OutputError
from smt.translator.memory.adaptation import last_checkpoint
from smt.translator.memory.retrieval import NONE, RUNS_OF_A_SPAN, Concordance, Query, find_runs
from tests.test_saved_models import FORMAT_1

FOX = "The fox sees the cat.", "El Zorro ve el gato."


@pytest.fixture(scope="module")
def saved(pairs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    more = [
        ("The dog sees 3 %s.", "El perro ve 3 %s."),
        ("The cat bites %s.", "El gato muerde."),
        ("The dog sees the cat, the bird bites.", "Capítulo segundo, parte primera."),
    ]
    smt.train([*pairs * 2, *more]).save(folder)
    return folder


@pytest.fixture
def model(saved):
    return smt.load(saved)


@pytest.mark.parametrize(
    ("line", "translation"),
    [
        (" The dog  sees 3 %s. ", " El perro ve 3 %s. "),
        ("The dog sees 41 {name}.", "El perro ve 41 {name}."),
    ],
)
def test_a_stored_line_gets_its_translation_with_its_own_numbers_and_codes(
    model, line, translation
):
    (found,) = model.decode(line)
    assert found.text == translation and not found.doubtful
    assert [phrase.origin for phrase in found.phrases] == ["memory"]
    assert (found.source[1], found.target[1]) == ("dog", "perro") and (1, 1) in found.links


@pytest.mark.parametrize("line", ["The cat bites %s.", "The dog sees the cat, the bird bites."])
def test_a_pair_that_loses_a_code_or_is_no_translation_is_not_served(model, line):
    assert all(phrase.origin != "memory" for phrase in model.decode(line)[0].phrases)


@pytest.mark.parametrize(
    ("line", "translation"),
    [
        ("Hello <1>dog</1>!", "¡Hola, <1>perro</1>!"),
        ("The <b>cat</b> sees the dog. ", "Pues el <b>gato</b> ve al perro. "),
        ("<1>The cat sees the dog.</1>", "<1>Pues el gato ve al perro.</1>"),
        ("The cat sees the d&og.", "Pues el gato ve al perr&o."),
    ],
)
def test_a_line_is_served_whatever_tags_it_was_stored_with(model, line, translation):
    model.learn('Hello <a href="x">dog</a>!', '¡Hola, <a href="x">perro</a>!')
    model.learn("The cat sees the dog.", "Pues el gato ve al perro.")
    (found,) = model.decode(line)
    assert found.text == translation and found.confidence == 1


def test_a_stored_sign_is_not_made_an_accelerator(model):
    model.learn("dog and cat", "perro & gato")
    assert model.translate("&dog and cat").replace("&&", "").count("&") == 1


def test_a_number_that_follows_from_another_is_not_carried_over(model):
    model.learn("5 miles to {a}", "5 millas (8 km) a {a}")
    assert model.translate("5 miles to {b}") == "5 millas (8 km) a {b}"
    assert "8" not in model.translate("20 miles to {a}")


def test_a_pair_that_looks_like_tags_is_kept(pairs):
    assert smt.train([*pairs, ("<Empty>", "<Vacío>")]).translate("<Empty>") == "<Vacío>"


def test_the_newest_correction_wins(model):
    for target in ("El can.", "El chucho.", "El can."):
        model.learn("The dog.", target)
        assert model.translate("The dog.") == model.complete("The dog.", "El c").text == target
    texts = [found.text for found in model.decode("The dog.", 4)]
    assert texts[:3] == ["El can.", "El chucho.", "El perro."] and len(set(texts)) == len(texts)


def test_a_new_word_serves_other_sentences_until_it_is_forgotten(model):
    line, before = "The dog bites the fox.", model.translate("The dog bites the fox.")
    model.learn(*FOX)
    assert model.translate(line) == "El perro muerde el Zorro." != before
    assert model.forget(*FOX) and not model.forget(*FOX)
    assert model.translate(line) == before


def test_a_substitution_serves_other_sentences(model):
    model.learn("The dog sees the cat.", "El chucho ve el gato.")
    assert model.translate("The bird bites the dog bites.").count("chucho") == 1


def test_a_stored_sentence_is_served_inside_a_paragraph(model):
    model.learn("Hello there!", "¡Buenas!")
    (found,) = model.decode("The cat sees. Hello there! ")
    assert found.text == model.translate("The cat sees.") + " ¡Buenas! "
    assert model.complete("The cat sees. Hello there! ", "").text == found.text
    assert found.target[-2:] == ["Buenas", "!"] and found.phrases[-1].source == range(4, 7)


def test_the_glossary_overrules_what_is_stored_and_learned(model):
    model.learn(*FOX)
    strict = model.with_glossary({"fox": "raposa", "dog": "can"})
    assert strict.translate_many([FOX[0], "The dog.", "The fox."]) == [
        "El raposa ve el gato.",
        "El can.",
        "El raposa.",
    ]


def test_a_correction_may_inflect_a_glossary_term(model):
    strict = model.with_glossary({"fox": "рыжая лисица"})
    strict.learn("See the fox.", "Смотри на рыжую лисицу.")
    assert strict.translate("See the fox.") == "Смотри на рыжую лисицу."


@pytest.fixture(scope="module")
def mistaught(saved):
    model = smt.load(saved)
    model.learn("the fox sees %s", "%s 9 zorro (ve) %d")
    model.learn("{a} the fox 7 sees", "siete zorro ve")
    return model


@given(st.lists(st.sampled_from(["the", "fox", "sees", "7", "%s", "{a}", "(", "<1>fox</1>"])))
def test_learned_phrases_keep_numbers_and_codes(mistaught, words):
    text = mistaught.translate(line := " ".join(["fox", *words]))
    for kept in ("7", "9", "%s", "%d", "{a}", "(", "<1>"):
        assert text.count(kept) == line.count(kept)


def test_pairs_that_predict_the_next_ones_gain_trust(model, pairs):
    def trust():
        return model.adapted_engine.offers.trust.in_user

    trusts = []
    for n, (source, target) in enumerate(pairs[:16]):
        model.learn(f"{source[:-1]} {n}.", f"{target[:-1].replace('l ', 'l buen ')} {n}.")
        trusts.append(trust())
    assert trusts[-1] > trusts[-2] == trusts[0]
    assert model.translate("The bird bites.") == "El buen ave muerde."
    assert [last_checkpoint(n) for n in (15, 16, 31, 100, 1000)] == [0, 16, 24, 96, 896]


@pytest.mark.parametrize("pair", [("a", " "), ("", "b"), ("a", None), ("a", "\ud800")])
def test_half_a_pair_is_refused(model, pair):
    with pytest.raises(InputError):
        model.learn(*pair)


def test_two_writers_and_a_new_training_lose_nothing(model, pairs, tmp_path):
    model.learn("a", "b")
    model.save(tmp_path)
    one, other = smt.load(tmp_path), smt.load(tmp_path)
    one.forget("a", "b")
    one.learn("c\nd", "e\r\nf")
    other.learn(*FOX)
    for writer in (one, other, smt.train(pairs)):
        writer.save(tmp_path)
    assert smt.load(tmp_path).memory.taught == (("c", "e"), ("d", "f"), FOX)


def test_pairs_of_the_other_direction_are_set_aside(tmp_path):
    model = smt.train("arcturan")
    model.learn("a", "b")
    model.save(tmp_path)
    smt.train("arcturan", source="centauri", target="arcturan").save(tmp_path)
    assert not smt.load(tmp_path).memory.taught and (tmp_path / "learned-1.jsonl").exists()
    with pytest.raises(OutputError, match="other languages"):
        model.learn("c", "d", keep_in=tmp_path)
    model.save(tmp_path)
    assert smt.load(tmp_path).memory.taught == (("a", "b"),)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_be_edited(model, tmp_path, encoding):
    model.save(tmp_path)
    text = '\r\n{"source": "Hi", "target": "¡Hola!"}'
    (tmp_path / "learned.jsonl").write_bytes(text.encode(encoding))
    assert smt.load(tmp_path).translate("Hi") == "¡Hola!"
    (tmp_path / "learned.jsonl").write_bytes(f"{text}\nHi\tHola".encode(encoding))
    with pytest.raises(ModelError, match=r"learned\.jsonl, line 3"):
        smt.load(tmp_path)


def test_a_writer_leaves_the_lines_that_a_person_typed(model, tmp_path):
    model.save(tmp_path)
    typed = [
        '{"source": "Hi", "target": "Hola", "note": "informal"}',
        '{"source": "Hi", "target": "Buenas"}',
        '{ "target": "Hola", "source": "Hi" }',
        '{"source": "Still\tto do", "target": ""}',
    ]
    (file := tmp_path / "learned.jsonl").write_text("\n".join(typed))
    model.learn(*FOX, keep_in=tmp_path)
    assert file.read_text().split("\n")[:-2] == typed
    assert smt.load(tmp_path).translate("Hi") == "Hola"


def test_a_save_does_not_bring_back_what_another_has_forgotten(model, tmp_path):
    model.save(tmp_path)
    model.learn(*FOX, keep_in=tmp_path)
    other = smt.load(tmp_path)
    other.forget(*FOX)
    other.save(tmp_path)
    model.save(tmp_path)
    assert not smt.load(tmp_path).memory.taught


def test_a_copy_translates_alike_and_learns_apart(model, tmp_path):
    model.learn(*FOX)
    model.save(tmp_path)
    lines = ["The fox bites the bird.", "The wolf."]
    copies = [pickle.loads(pickle.dumps(model)), smt.load(tmp_path)]
    expected = model.translate_many(lines)
    for copy in copies:
        assert copy.translate_many(lines) == expected
        copy.learn("The wolf sees.", "El lobo ve.")
        assert copy.translate(lines[1]) == "El lobo."
    assert model.translate_many(lines) == expected


def test_a_cluster_has_the_learned_pairs(model, cluster):
    model.learn(*FOX)
    assert model.translate_many(["The fox.", FOX[0]], cluster=cluster) == ["El Zorro.", FOX[1]]


def test_threads_see_all_of_a_pair_or_none(model):
    names = [f"zu{a}{b}" for a in "bcdfg" for b in "aeiou"]

    def teach():
        for name in names:
            model.learn(f"The {name} sees the cat.", f"El {name[::-1]} ve el gato.")

    teacher = threading.Thread(target=teach)
    teacher.start()
    while teacher.is_alive():
        name = names[min(len(model.memory.taught), len(names) - 1)]
        stored, other = model.decode_many([f"The {name} sees the cat.", f"The {name}."])
        assert (stored[0].phrases[0].origin == "memory") == (name[::-1] in other[0].text)
    assert len(model.memory.taught) == len(names)


def test_a_model_of_format_1_learns():
    model = smt.load(FORMAT_1 / "translator")
    model.learn("at-voon zorp dat.", "ok-voon blick sprok.")
    assert "blick" in model.translate("wat zorp.")


def test_a_model_of_morphs_learns(pieces, puzzle, tmp_path):
    model = replace(pieces, learner=pieces.learner.untaught())
    source, target = puzzle[0]
    model.learn(f"{source} zorp", f"{target} blick")
    assert "blick" in model.translate(f"{puzzle[1][0]} zorp").lower()


@pytest.mark.parametrize("hold_out_dev", [False, True])
def test_training_learns_dev_unless_it_is_held_out(pairs, tmp_path, hold_out_dev):
    for name, rows in (
        ("train", pairs),
        ("dev", [FOX, *pairs[:1], ("The cat sees.", "El gato ve.")]),
    ):
        (tmp_path / f"{name}.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in rows))
    smt.train(tmp_path, hold_out_dev=hold_out_dev).save(tmp_path / "model")
    model = smt.load(tmp_path / "model")
    assert ("Zorro" in model.translate("The fox.")) == (FOX in model.memory) != hold_out_dev
    assert not (tmp_path / "model" / "learned.jsonl").exists()


ROWS = st.lists(
    st.lists(st.integers(0, 3), min_size=1, max_size=6), min_size=1, max_size=RUNS_OF_A_SPAN
)


@given(ROWS, ROWS)
def test_runs_are_the_longest_that_each_example_shares(examples, sentences):
    source, asked = Sentences.of(examples), Sentences.of(sentences)
    latest, earlier = np.full(4, NONE, np.int32), np.empty_like(source.ids)
    for at, word in enumerate(source.ids):
        earlier[at], latest[word] = latest[word], at
    owners = np.arange(source.size, dtype=np.int32).repeat(source.lengths)
    known = Concordance(source, owners, earlier, latest, source.lengths.astype(np.float32))
    ones, seen = np.ones(len(asked.ids), np.float32), np.full(asked.size, source.size)
    runs = find_runs(known, Query(asked, ones, ones == 0, seen, 0))

    def longest(rest, example):
        lengths = range(len(rest) + 1)
        return max(
            n for n in lengths for at in range(len(example)) if example[at : at + n] == rest[:n]
        )

    expected = {
        (first + i, n, length)
        for first, row in zip(asked.starts, sentences, strict=False)
        for i in range(len(row))
        for n, example in enumerate(examples)
        if (length := longest(row[i:], example))
    }
    assert set(runs[["start", "example", "length"]].tolist()) == expected


def test_the_cache_changes_nothing_and_never_outlives_an_edit(model, tmp_path):
    for a in "bcdfghjklmnpqrstvw":
        model.learn(f"The zu{a} sees the cat.", f"El {a}uz ve el gato.")
    model.save(tmp_path)
    lines = ["The zub.", "The dog bites the zuc."]
    assert (tmp_path / "learned-cache").is_dir()
    assert smt.load(tmp_path).translate_many(lines) == model.translate_many(lines)
    file = tmp_path / "learned.jsonl"
    file.write_text(file.read_text().replace("buz", "lobo"))
    assert smt.load(tmp_path).translate(lines[0]) == "El lobo."
    (tmp_path / "learned-cache" / "model.json").write_text("{")
    assert smt.load(tmp_path).translate(lines[0]) == "El lobo."
    file.unlink()
    smt.load(tmp_path).save(tmp_path)
    assert not (tmp_path / "learned-cache").exists()


@pytest.mark.parametrize("text", ["dog " * 300, "<b></b>", "\u200b", "0", "%", "_a_"], ids=len)
def test_any_text_is_learned_and_given_back(mistaught, text):
    model = replace(mistaught, learner=mistaught.learner.untaught())
    line = " ".join(text.split())
    for source, target in ((line, "El gato."), ("The cat.", line), (line, line)):
        model.learn(source, target)
        (found,) = model.decode(source)
        assert found.text == target and found.explain() and found.as_json()
        assert model.translate(f"dog {source} cat")


def test_a_message_with_branches_on_several_lines_is_learned_whole(model):
    source = "{n, plural,\n  one {# dog}\n  other {# dogs}\n}"
    target = "{n, plural,\n  one {# pies}\n  few {# psy}\n  other {# psów}\n}"
    model.learn(source, target)
    assert model.translate(source) == target
