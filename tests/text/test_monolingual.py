import unicodedata

import pytest

import smt
from smt.text.monolingual import learn_target
from smt.text.surface import TargetToken

HOSTS = ["man", "dog", "cat", "vet", "boy"]
PARALLEL = [f"The {host} saw the {host}'s T-shirt, didn't he?" for host in HOSTS] + 2 * ["I see."]
RAW = ["A girl's T-shirt, \"Zoë\", didn't fit.", "It isn't the boys' hat."]


def learned(monolingual, parallel=PARALLEL):
    text, surface = learn_target(parallel, monolingual, tokenized=False)
    return [text.vocabulary.words[n] for n in text.sentences.ids], surface


@pytest.mark.parametrize(
    "tokenized",
    [
        ["a girl 's t-shirt , \" zoë \" , didn 't fit .", "it isn 't the boys ' hat ."],
        [
            "a girl &apos;s t @-@ shirt , &quot; zoë &quot; , didn &apos;t fit .",
            "it isn &apos;t the boys &apos; hat .",
        ],
        ["a girl ' s t - shirt , \" zoë \" , did n't fit .", "it isn't the boys ' hat ."],
        [line.lower() for line in RAW],
        [line.upper() for line in RAW],
    ],
)
def test_prepared_text_gives_the_same_words_and_spoils_no_writing(tokenized):
    words, surface = learned(50 * tokenized)
    assert words == learned(50 * RAW)[0]
    assert surface == learned([])[1]


def test_headlines_teach_no_capitals():
    assert learned(50 * ["The Man Saw the Dog", "A Boy and His Cat Saw It"])[1] == learned([])[1]


def test_an_elided_article_is_joined_again():
    parallel = [f"Un {noun} et l'{noun}." for noun in ["ami", "arbre", "homme", "os", "air"]]
    assert learned(["l' eau est là ."], parallel)[0][-5:] == ["l'", "eau", "est", "là", "."]


@pytest.mark.parametrize("line", ["We met Zoë there.", "We met Zoë there ."])
def test_cased_text_teaches_the_case_of_new_words(line):
    _, surface = learned([line, *50 * ["we met zoë ."]])
    assert surface.render([*map(TargetToken, ["i", "see", "zoë", "."])], "A")[0] == "I see Zoë."


def test_the_way_that_a_file_was_saved_changes_no_byte(tmp_path):
    clean = "We met Zoë in Málaga. She saw 5 cafés.\nThe café is Zoë's.\n"
    saved = unicodedata.normalize("NFD", clean).replace(" ", "\u00a0").replace("\n", "\r\n")
    models = []
    for name, text in ("clean", clean), ("saved", saved):
        (tmp_path / f"{name}.txt").write_bytes(text.encode())
        pairs = [(line[::-1], line) for line in PARALLEL]
        smt.train(pairs, mono=tmp_path / f"{name}.txt").save(tmp_path / name)
        files = sorted(path for path in (tmp_path / name).rglob("*") if path.is_file())
        models.append([path.read_bytes() for path in files])
    assert models[0] == models[1]
