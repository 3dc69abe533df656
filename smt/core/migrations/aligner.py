"""Earlier formats of aligners, alone or inside a translator."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smt.core.migrations.text import (
    pack_strings,
    tokenizer_from_format_1,
    unpack_strings,
    words_from_format_1,
)

_TEXTBOOK, _DIAGONAL, _HMM = range(3)


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    lines, model = unpack_strings(old["examples"]), old["model"]
    return {
        "source": _side(old["source"], lines[::2]),
        "target": _side(old["target"], lines[1::2]),
        "model": {_TEXTBOOK: _textbook, _DIAGONAL: _hmm, _HMM: _hmm}[model["kind"]](model),
        "source_language": old.get("source_language"),
        "target_language": old.get("target_language"),
    }


def pairs_from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Its examples are the only pairs that a model kept."""
    ends = np.flatnonzero(old["examples"] == ord("\n")) + 1
    return {"text": old["examples"], "starts": np.append(0, ends)}


def _side(old: dict[str, Any], lines: list[str]) -> dict[str, Any]:
    classes = old["classes"]
    words = words_from_format_1(classes["level0"])
    spellings = _spellings(unpack_strings(words), "\n".join(lines))
    return {
        "tokenizer": tokenizer_from_format_1(old["tokenizer"]),
        "words": words,
        "long_prefixes": classes["level1"],
        "short_prefixes": classes["level2"],
        "forms": classes["forms"],
        "spellings": pack_strings(list(spellings)),
        "spelling_shares": np.array(list(spellings.values()), np.float64),
    }


def _spellings(words: list[str], sample: str) -> dict[str, float]:
    """Format 1 kept no case. Take the sample's spellings, and let any word begin with a capital."""
    if sample == sample.lower():
        return {}
    counts = Counter([*sample.split(), *re.findall(r"\w+", sample)])
    firsts = [1 + word.startswith("▁") for word in words]  # SentencePiece's mark for a word's start
    counts.update(words + [w[:n].upper() + w[n:] for w, n in zip(words, firsts, strict=True)])
    totals = dict.fromkeys(words, 0)
    known = [
        (text, text.lower(), count) for text, count in counts.items() if text.lower() in totals
    ]
    for _, word, count in known:
        totals[word] += count
    return {text: count / totals[word] for text, word, count in known if text != word}


def _hmm(old: dict[str, Any]) -> dict[str, Any]:
    sides = {
        name: {"backoff": side["backoff"], "null_ratios": side["nulls"], "tokens": side["tokens"]}
        for name, side in (("source", old["source"]), ("target", old["target"]))
    }
    return sides | {
        "name": "hmm",
        "max_length": old["max_length"],
        "class_pairs": old["pairs"],
        "ratios": old["ratios"],
        "link_counts": old["counts"][:, 0].copy(),  # both directions had the same
        "lookalike_ratio": old["lookalike"],
        "jumps": old["jumps"],
        "diagonal_tension": old["tension"] if old["kind"] == _DIAGONAL else None,
    }


def _textbook(old: dict[str, Any]) -> dict[str, Any]:
    shapes, weights = old["position_table"]["shapes"], old["position_table"]["weights"]
    model = {"name": "ibm2" if len(shapes) else "ibm1", "max_length": old["max_length"]}
    for n, direction in enumerate(("forward", "reverse")):
        model[direction] = _t_table(old, n)
        if len(shapes):
            lengths = {"l": shapes[:, n].copy(), "m": shapes[:, 1 - n].copy()}
            model[direction] |= lengths | {"a": _a_table(shapes, weights[:, n], n)}
    return model


def _t_table(old: dict[str, Any], direction: int) -> dict[str, Any]:
    """Format 1 had the counts of word pairs, and t(e | the empty word) / p(e) by word."""
    sides = old["source"], old["target"]
    given_side, generated_side = sides[direction], sides[1 - direction]
    counts, tokens = old["counts"][:, direction].astype(np.float64), generated_side["tokens"]
    given, generated = (old["pairs"][: len(counts), n] for n in (direction, 1 - direction))
    totals, linked = np.zeros(len(given_side["tokens"]) + 1), np.zeros(len(tokens))
    np.add.at(totals, given, counts)
    np.add.at(linked, generated, counts)
    empty_word, seen = len(totals) - 2, np.flatnonzero(tokens[:-1])
    totals[empty_word] = np.maximum(tokens - linked, 0)[:-1].sum()
    from_empty = (generated_side["nulls"] * tokens / tokens.sum(dtype=np.float64))[seen]
    t = np.append(counts / np.maximum(totals[given], 1e-30), from_empty)
    return {
        "given_words": np.append(given, np.full(len(seen), empty_word)).astype(np.int32),
        "generated_words": np.append(generated, seen).astype(np.int32),
        "t": t.astype(np.float32),
        "given_totals": totals.astype(np.float32),
        "generated_tokens": tokens,
    }


def _a_table(shapes: NDArray[Any], weights: NDArray[Any], direction: int) -> NDArray[np.float32]:
    """Format 1 ran through j and then i in both directions, and left out the empty word."""
    blocks, start = [], 0
    for rows, columns in shapes.tolist():
        block = weights[start : start + rows * columns].reshape(rows, columns)
        block = block if direction else block.T
        empty = np.maximum(1 - block.sum(axis=1, dtype=np.float64), 1e-9)
        blocks.append(np.column_stack([empty, block]).astype(np.float32).ravel())
        start += rows * columns
    return np.concatenate(blocks)
