"""Respelling, and the choice between it, copying and borrowing."""

import random

import numpy as np
import pytest

import smt
from smt.text import graphones
from smt.translator.respelling import Respeller, spelled_alike

CYRILLIC = str.maketrans("abdeiklmnoprstux", "абдеиклмнопрстуx") | {ord("x"): "кс"}
FRAMES = {"I see {}.": "Вижу {}.", "We call {} now.": "Зовём {} сейчас.", "Ask {}.": "Спроси {}."}


def invented(count, seed=0):
    draw = random.Random(seed)

    def word():
        syllables = range(draw.randint(2, 4))
        return "".join(draw.choice("bdklmnprstx") + draw.choice("aeiou") for _ in syllables)

    return [*dict.fromkeys(word() for _ in range(count))]


def test_spellings_are_mined_from_among_translations():
    names, words, others = invented(120), invented(300, 1), invented(300, 2)
    pairs = [(name, name.translate(CYRILLIC)) for name in names]
    pairs += [(f, e.translate(CYRILLIC)) for f, e in zip(words, others, strict=False)]
    alike = spelled_alike(pairs)
    assert len(set(names) & set(alike)) > 0.95 * len(names) and len(alike) < 1.25 * len(names)
    respeller = Respeller.learn([*alike.values()])
    maxim, accented, foreign = respeller.spellings(["maxim", "máxim", "wax"])
    assert maxim[0][0] == accented[0][0] == "максим" and foreign == []


def paths(letters, left):
    if not letters:
        return [()] * (not left)
    return [(n, *rest) for n in range(min(4, left + 1)) for rest in paths(letters - 1, left - n)]


@pytest.mark.parametrize(("letters", "others"), [(1, 1), (3, 5), (4, 2), (1, 4)])
def test_the_kernel_agrees_with_listing_every_path(letters, others):
    width = others + 1
    ratios = np.random.RandomState(letters).random(letters * width * 4)
    counts, alike, steps = np.zeros_like(ratios), np.zeros(1), np.zeros(letters, np.int32)
    starts = np.array([0, letters]), np.array([0, width])
    cells = np.arange(len(ratios), dtype=np.int32)
    graphones._expect(*starts, cells, ratios, 2.0, counts, alike, steps)

    wanted, total = np.zeros_like(ratios), 0.0
    for path in paths(letters, others):
        used = [(i * width + sum(path[:i])) * 4 + run for i, run in enumerate(path)]
        wanted[used] += 2 * ratios[used].prod()
        total += 2 * ratios[used].prod()
    assert alike[0] == pytest.approx(total / (total + 1))
    assert counts == pytest.approx(wanted / (total + 1))
    assert not total or steps.sum() == others


def test_a_name_is_written_in_the_other_script(tmp_path):
    frames = [*FRAMES.items()] * 100
    pairs = [
        (f.format(name.title()), e.format(name.translate(CYRILLIC).title()))
        for name, (f, e) in zip(invented(150), frames, strict=False)
    ]
    smt.train(pairs, tune=False).save(tmp_path)
    model = smt.load(tmp_path)
    (found,) = model.decode("We call Roxana now.")
    assert found.text == "Зовём Роксана сейчас."
    assert "respelled" in [phrase.origin for phrase in found.phrases]
    assert model.translate("Ask NATO.") == "Спроси НАТО."


def test_a_dialect_gets_its_sound_changes():
    words, draw = invented(400), random.Random(0)
    lines = [" ".join([*draw.choices(words[:40], k=4), rare]) for rare in words[40:300]]
    model = smt.train([(line, line.replace("ti", "si").replace("r", "l")) for line in lines])
    assert model.translate(f"{words[0]} tiramo natu").endswith(" silamo natu")


def test_a_word_borrows_only_where_known_words_set_a_precedent():
    stems, meanings = invented(150), invented(200, 1)
    meaning = dict(zip(stems, (word[::-1] for word in meanings), strict=False))
    pairs = [(f"ya {stem}", f"yes {meaning[stem]}") for stem in stems] * 2
    pairs += [(f"ya {stem}w", f"yes {meaning[stem]}") for stem in stems[:60]]
    pairs += [
        (f"ya {stem}z", f"yes {e}g") for stem, e in zip(stems[60:120], meanings, strict=False)
    ]
    model, stem = smt.train(pairs, tune=False), max(stems[120:], key=len)
    assert model.translate(f"ya {stem}w") == f"yes {meaning[stem]}"
    assert model.translate(f"ya {stem}z") == f"yes {stem}z"
