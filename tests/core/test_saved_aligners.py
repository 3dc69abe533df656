"""Aligners that release 0.1.0 saved, beside what they gave then."""

import io
import json
from pathlib import Path

import pytest

import smt

FORMAT_1 = Path(__file__).parent.parent / "models" / "format-1"
NAMES = ["aligner", "aligner-ibm1", "aligner-ibm2", "aligner-glossary"]
PAIRS = [
    ("wat nnat arrat mat zanzanat.", "lalok nok crrrok hihok yorok zanzanok."),
    ("totat dat arrat vat hilat.", "erok sprok izok hihok ghirok."),
    ("iat lat pippat eneat hilat oloat at-yurp.", "lalok brok anok ghirok enemok kantok ok-yurp."),
    ("wat dat quat cat uskrat at-drubel.", "lalok sprok izok stok vok ok-drubel."),
    ("Wat jjat Bichat .", "Lalok farok ororok ."),
    ("wat jjat bichat dat.", "anok plok nok stok."),
    ("krat blat", "blok jok"),
    ("", "lalok"),
]


def outputs(aligner):
    links = aligner.align_many(PAIRS, threshold=0.05)
    return {
        "links": {
            f"{n} {i}-{j}": round(probability, 4)
            for n, alignment in enumerate(links)
            for i, j, probability in alignment.links
        },
        "dictionary": {
            f"{entry.word} {entry.occurrences} {word}": round(probability, 4)
            for entry in aligner.dictionary
            for word, probability, _ in [("", entry.unlinked, 0), *entry.translations]
        },
        "scores": smt.score(PAIRS, model=aligner).tolist(),
    }


@pytest.mark.parametrize("name", NAMES)
def test_an_aligner_gives_what_it_gave(name):
    wanted = json.loads((FORMAT_1 / "aligner-outputs.json").read_bytes())[name]
    found = outputs(smt.load(FORMAT_1 / name))
    for part in ["links", "dictionary", *["scores"] * ("ibm" not in name)]:
        assert found[part] == pytest.approx(wanted[part], abs=1e-3), part
    # A textbook model's counts are now judged with the default model's jumps and spelling.
    assert min(found["scores"][n] for n in (0, 1, 4)) > 0.5 > found["scores"][5]


@pytest.mark.parametrize("name", NAMES)
def test_saving_it_again_drops_only_the_sentences(name, tmp_path):
    (old := smt.load(FORMAT_1 / name)).save(tmp_path)
    assert len(old.examples) == 12 and not smt.load(tmp_path).examples
    assert outputs(smt.load(tmp_path)) == outputs(old)


def test_its_shortlist_gains_capitals():
    smt.load(FORMAT_1 / "aligner-glossary").dictionary.write_marian(stream := io.StringIO())
    rows = {line.rpartition(" ")[0] for line in stream.getvalue().splitlines()}
    assert {"Lalok Wat", "lalok wat", "OK-Yurp at-yurp", "Vok Uskrat"} <= rows
