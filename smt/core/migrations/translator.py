"""Earlier formats of translators."""

import re
import unicodedata
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.core.migrations.text import tokenizer_from_format_1, unpack_strings, words_from_format_1

Contents = dict[str, Any]

_COLUMNS_1 = [
    *("target_given_source", "source_given_target", "lexical_target", "lexical_source", "rare"),
    *("phrases", "words", "letters", "inserted", "dropped"),
    *("copied", "borrowed", "unlike", "compound", "stretch"),
    *("previous_monotone", "previous_swap", "previous_jump_forward", "previous_jump_back"),
    *("next_monotone", "next_swap", "next_jump_forward", "next_jump_back"),
]
_NUMBER_MARKS = "%％٪‰‱°℃℉′″#№§±∓+−×÷"
_NUMERAL_OR_SYMBOL = re.compile(r"&#?\w+;|(\d+|[^\w'’.,-])")
_DIGIT_IN_WORD = re.compile(r"[^\W\d]\d|\d[^\W\d]")
_LOG_UNIT_1 = 2.0**-20
_ARC_2 = [("word", "<i4"), ("next_state", "<i4"), ("log_probability", "<f4")]
_STATE_2 = [
    ("first_arc", "<i4"),
    ("shorter", "<i4"),
    ("log_backoff", "<f4"),
    ("word_filter", "<i4"),
]


def from_format_1(old: Contents) -> Contents:
    engine, terms = old["engine"], old["terms"].tobytes().split(b"\n")[:-1]
    words = [engine[side]["vocabulary"]["words"] for side in ("source", "target")]
    source = _language(engine["source"], words_from_format_1(words[0]))
    target = _language(engine["target"], words[1])
    return {
        "source": source,
        "target": target,
        "weights": engine["decoder"]["weights"],
        "phrase_table": _phrase_table(engine["decoder"]["phrases"], *map(unpack_strings, words)),
        "features": _features(engine["decoder"]["models"]),
        "unknown_words": _unknown_words(*engine["copy_rates"]),
        "orphans": engine["orphans"],
        "surface": old["surface"] | {"tokenizer": target["tokenizer"], "possessive_letters": ""},
        "glossary": {
            side: np.frombuffer(b"\n".join([*terms[n::2], b""]), np.uint8)
            for n, side in enumerate(("source", "target"))
        },
        "arpa_vocabulary": old["arpa"],
    }


def _unknown_words(small: float, capitalised: float) -> Contents:
    """Format 1 had two rates of copying, and offered every borrowing."""
    rates = np.array([small, small, capitalised])
    return {
        "clues": np.frombuffer(b"copied small\ncopied initial\ncopied capital\n", np.uint8),
        "weights": np.log(rates / (1 - rates)),
        "least_credit": {},
    }


def _language(old: Contents, words: NDArray[np.uint8]) -> Contents:
    return {
        "tokenizer": tokenizer_from_format_1(old["tokenizer"]),
        "vocabulary": {"words": words},
        "segmentation": {
            "morphs": old["subwords"]["cuts"],
            "unspaced": old["subwords"]["unspaced"],
        },
    }


def _phrase_table(old: Contents, source_words: list[str], target_words: list[str]) -> Contents:
    """Without the pairs that drop, change or invent a number or its mark."""
    source, target = old["source"], old["target"]
    phrase_of = np.repeat(np.arange(len(old["options"])), old["options"])
    source_prints, target_prints = _fingerprints(source_words), _fingerprints(target_words)
    had, has = _totals(source, source_prints), _totals(target, target_prints)

    # A word whose first option is a mark spells it, as `euros` does `€`, and may go on giving it.
    marks = target_prints[[len(word) == 1 and _is_number_mark(word) for word in target_words]]
    usual = has[_starts(old["options"])[:-1]]
    spells = (source["lengths"] == 1) & (had == 0) & np.isin(usual, marks)
    spelled = np.zeros_like(source_prints)
    spelled[source["ids"][np.repeat(spells, source["lengths"])]] = usual[spells]

    is_kept = (has == had[phrase_of]) | (has == (had + _totals(source, spelled))[phrase_of])
    options = np.bincount(phrase_of[is_kept], minlength=len(had))
    return {
        "source": _only(source, options > 0),
        "target": _only(target, is_kept),
        "options_per_phrase": options[options > 0].astype(np.uint8),
        "links": old["links"][np.repeat(is_kept, target["lengths"])],
        "feature_names": _COLUMNS_1,
        "features": old["features"][is_kept],
        "joint_count": old["joint_count"][is_kept],
    }


def _fingerprints(words: list[str]) -> NDArray[np.int64]:
    """For each word, a sum that stands for its numerals and their marks."""
    parts = {
        n: _NUMERAL_OR_SYMBOL.findall(word) for n, word in enumerate(words) if not word.isalpha()
    }
    mixed = sum(bool(_DIGIT_IN_WORD.search(words[n])) for n in parts)
    digits_are_letters = mixed >= 10 and 5 * mixed > len(words)
    prints = np.zeros(len(words), np.int64)
    for n, found in parts.items():
        for part in filter(None, found):
            if _is_number_mark(part[0]) or (part.isdecimal() and not digits_are_letters):
                prints[n] += zlib.crc32(part.encode())
    return prints


def _is_number_mark(character: str) -> bool:
    return character in _NUMBER_MARKS or unicodedata.category(character) == "Sc"


def _starts(lengths: NDArray[Any]) -> NDArray[np.int64]:
    return np.append(0, np.cumsum(lengths, dtype=np.int64))


def _totals(rows: Contents, of_words: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.diff(_starts(of_words[rows["ids"]])[_starts(rows["lengths"])])


def _only(rows: Contents, kept: NDArray[np.bool_]) -> Contents:
    return {"ids": rows["ids"][np.repeat(kept, rows["lengths"])], "lengths": rows["lengths"][kept]}


def _features(models: Contents) -> Contents:
    by_word, by_class, by_context = models["tokens"].T.copy()
    return {
        "word_model": {"automaton": _automaton(models["words"]), "tokens": by_word},
        "class_model": {"automaton": _automaton(models["classes"]), "tokens": by_class},
        "context_model": {
            "source_vectors": models["context"]["source"],
            "target_vectors": models["context"]["target"],
            "tokens": by_context,
        },
    }


def _automaton(old: Contents) -> Contents:
    """Format 1 had a hash table of (state << 32 | word, next state << 32 | fixed-point log)."""
    keys, values = old["arcs"][old["arcs"][:, 0] >= 0].T
    in_order = np.argsort(keys)
    keys = np.append(np.arange(len(old["unigrams"])), keys[in_order])
    values = np.append(old["unigrams"], values[in_order])
    arcs = np.empty(len(keys), _ARC_2)
    arcs["word"], arcs["next_state"] = keys.astype(np.int32), values >> 32
    arcs["log_probability"] = values.astype(np.int32) * _LOG_UNIT_1

    states = np.zeros(len(old["states"]) + 1, _STATE_2)
    states["first_arc"] = np.searchsorted(keys, np.arange(len(states)) << 32)
    shorter, backoff, word_filter = old["states"].T
    states["shorter"][:-1], states["word_filter"][:-1] = shorter, word_filter
    states["log_backoff"][:-1] = backoff * _LOG_UNIT_1
    return {"arcs": arcs, "states": states, "order_starts": old["order_starts"]}
