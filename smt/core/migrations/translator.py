"""Earlier formats of translators."""

from typing import Any

import numpy as np

Contents = dict[str, Any]

_COLUMNS_1 = [
    *("target_given_source", "source_given_target", "lexical_target", "lexical_source", "rare"),
    *("phrases", "words", "letters", "inserted", "dropped"),
    *("copied", "borrowed", "unlike", "compound", "stretch"),
    *("previous_monotone", "previous_swap", "previous_jump_forward", "previous_jump_back"),
    *("next_monotone", "next_swap", "next_jump_forward", "next_jump_back"),
]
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
    small, capitalised = engine["copy_rates"]
    return {
        "source": engine["source"],
        "target": engine["target"],
        **_decoder(engine["decoder"]),
        "copy_rates": {"small": small, "capitalised": capitalised},
        "orphans": engine["orphans"],
        "surface": old["surface"],
        "glossary": {
            side: np.frombuffer(b"\n".join([*terms[n::2], b""]), np.uint8)
            for n, side in enumerate(("source", "target"))
        },
        "arpa_vocabulary": old["arpa"],
    }


def _decoder(old: Contents) -> Contents:
    phrases, models = old["phrases"], old["models"]
    by_word, by_class, by_context = models["tokens"].T.copy()
    features = {
        "word_model": {"automaton": _automaton(models["words"]), "tokens": by_word},
        "class_model": {"automaton": _automaton(models["classes"]), "tokens": by_class},
        "context_model": {
            "source_vectors": models["context"]["source"],
            "target_vectors": models["context"]["target"],
            "tokens": by_context,
        },
    }
    table = phrases | {"options_per_phrase": phrases["options"], "feature_names": _COLUMNS_1}
    return {"weights": old["weights"], "phrase_table": table, "features": features}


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
