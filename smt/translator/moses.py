"""Phrase tables and n-best lists in the text formats of Moses."""

from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

import numpy as np

from smt.core.hashing import phrase_keys
from smt.core.numbering import Numbering
from smt.decode.features.orientation import AFTER_PREVIOUS, BEFORE_NEXT
from smt.phrases.bitext import UNLINKED
from smt.translator.engine import Engine
from smt.translator.translation import Translation

_ESCAPES = str.maketrans(
    {"|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;", "[": "&#91;"}
    | {"]": "&#93;", "&": "&amp;", "\r": "&#13;"}
)
_SCORE_ORDER = ["source_given_target", "lexical_source", "target_given_source", "lexical_target"]
_AFTER_SOURCE = "{} ||| {:.6g} {:.6g} {:.6g} {:.6g} ||| {} ||| {:.4g} {:.4g} {:.4g} ||| |||\n"
_GROUPS = {
    **dict.fromkeys(_SCORE_ORDER, "TranslationModel0"),
    **dict.fromkeys(AFTER_PREVIOUS + BEFORE_NEXT, "LexicalReordering0"),
    "word_model": "LM0",
    "class_model": "LM1",
    "distortion": "Distortion0",
    "words": "WordPenalty0",
    "phrases": "PhrasePenalty0",
}


def write_phrase_table(engine: Engine, file: TextIO) -> None:
    """Sorted by source phrase. Moses has no empty phrases, so deletions are left out."""
    table = engine.decoder.table
    source_words, target_words = (
        [word.translate(_ESCAPES) for word in side.vocabulary.words]
        for side in (engine.source, engine.target)
    )
    target_of, _ = Numbering().add(phrase_keys(table.target))
    counts = np.column_stack(
        [
            np.bincount(target_of, table.joint_count)[target_of],
            np.bincount(table.phrase_of_option, table.joint_count)[table.phrase_of_option],
            table.joint_count,
        ]
    )
    scores = np.exp(np.column_stack([*map(table.feature, _SCORE_ORDER)]))
    ids, links, starts = (
        table.target.ids.tolist(),
        table.links.tolist(),
        table.target.starts.tolist(),
    )

    def lines(phrase: int) -> Iterator[str]:
        for option in range(table.option_starts[phrase], table.option_starts[phrase + 1]):
            here = slice(starts[option], starts[option + 1])
            if target := " ".join([target_words[word] for word in ids[here]]):
                pairs = sorted((i, j) for j, i in enumerate(links[here]) if i != UNLINKED)
                yield _AFTER_SOURCE.format(
                    target,
                    *scores[option].tolist(),
                    " ".join([f"{i}-{j}" for i, j in pairs]),
                    *counts[option].tolist(),
                )

    sources = [
        " ".join([source_words[word] for word in table.source.row(n).tolist()]) + " ||| "
        for n in range(table.source.size)
    ]
    for phrase in sorted(range(len(sources)), key=sources.__getitem__):
        file.writelines(sources[phrase] + line for line in sorted(lines(phrase)))


def nbest_line(number: int, translation: Translation) -> str:
    """`id ||| text ||| Name0= v v ... ||| total`, with the features unweighted."""
    values = translation.features
    values["words"] *= -1  # Moses counts words as a penalty
    names = [name for name in _GROUPS | values if name in values]
    features = " ".join(
        f"{group}= " + " ".join(f"{values[name] + 0.0:.6g}" for name in members)
        for group, members in groupby(names, _group_of)
    )
    text = translation.text.replace("|", "&#124;")
    return f"{number} ||| {text} ||| {features} ||| {translation.score:.6g}"


def _group_of(name: str) -> str:
    return _GROUPS.get(name) or name.title().replace("_", "") + "0"
