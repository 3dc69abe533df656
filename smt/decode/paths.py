"""The n best distinct translations of a finished search.

A path is a hypothesis and its ancestors. Every other path comes from a better one by putting a
rival in place of one hypothesis, no later in the sentence than that path's own change. So paths
leave a heap in order of score, and each only once (Eppstein 1998).
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, int64
from smt.core.jit import inline, step
from smt.decode.chart import LEARNED
from smt.decode.heap import best_item, entry, push, replace_best
from smt.decode.search import NONE, Scorer
from smt.decode.weights import CLASS_MODEL, CONTEXT_MODEL, DISTORTION, WEIGHTS, WORD_MODEL
from smt.phrases.extract import EMPTY_PHRASE, MONOTONE, extend_key
from smt.phrases.table import AFTER_PREVIOUS, BEFORE_NEXT, FEATURE_UNIT

START, END, TABLE, OPTION = range(4)
_PATHS_PER_TRANSLATION = 20  # many paths spell the same words
_DETOUR = np.dtype([("path", "i4"), ("depth", "i4"), ("score", "f8")], align=True)


class Paths(NamedTuple):
    nodes: I32
    """[path, depth]: hypotheses from the last phrase back."""
    detours: Any
    heap: I64
    spellings: I64
    """A hash of each translation given so far."""

    @classmethod
    def sized(cls, words: int, nbest: int) -> "Paths":
        paths = 1 + (nbest - 1) * _PATHS_PER_TRANSLATION
        return cls(
            np.empty((paths, words), np.int32),
            np.empty(paths * words + 1, _DETOUR),
            np.empty(paths * words + 1, np.int64),
            np.empty(nbest, np.int64),
        )


class Derivations(NamedTuple):
    """Translations in order of sentence, and best first."""

    sentence: I32
    score: F32
    features: F32
    step_starts: I64
    steps: I32
    """[phrase, 4] in target order: the START and END of its source span, its TABLE and OPTION."""

    @classmethod
    def sized(cls, translations: int, steps: int) -> "Derivations":
        return cls(
            np.empty(translations, np.int32),
            np.empty(translations, np.float32),
            np.zeros((translations, WEIGHTS), np.float32),
            np.zeros(translations + 1, np.int64),
            np.empty((steps, 4), np.int32),
        )

    def first(self, count: int) -> "Derivations":
        starts = self.step_starts[: count + 1]
        rows = self.sentence[:count], self.score[:count], self.features[:count]
        return Derivations(*rows, starts, self.steps[: starts[-1]])


@step
def write_best(
    hypotheses: Any, best: int, paths: Paths, scorer: Scorer, out: Derivations, row: int
) -> int:
    """Write the best translations from that row of `out` on, and give how many there are."""
    written = waiting = detours = int64(0)
    depth, node, score = 0, best, np.float64(hypotheses[best].score)
    for path in range(len(paths.nodes)):
        length = depth
        while node != 0:
            paths.nodes[path, length] = node
            length, node = length + 1, hypotheses[node].parent
        nodes = paths.nodes[path, :length]

        paths.spellings[written] = _spelling(hypotheses, nodes, scorer)
        earliest = 0
        while paths.spellings[earliest] != paths.spellings[written]:
            earliest += 1
        if earliest == written:
            out.score[row + written] = score
            _write(hypotheses, nodes, scorer, out, row + written)
            written += 1
        if written == len(paths.spellings) or path + 1 == len(paths.nodes):
            break

        for place in range(depth, length):
            taken = hypotheses[nodes[place]]
            if taken.rival != NONE:
                detour = paths.detours[detours]
                detour.path, detour.depth = path, place
                detour.score = score - taken.score + hypotheses[taken.rival].score
                push(paths.heap, waiting, entry(detour.score, detours))
                waiting, detours = waiting + 1, detours + 1
        if waiting == 0:
            break
        detour = paths.detours[best_item(paths.heap)]
        waiting -= 1
        replace_best(paths.heap, waiting, paths.heap[waiting])
        depth, score = detour.depth, detour.score
        for place in range(depth):
            paths.nodes[path + 1, place] = paths.nodes[detour.path, place]
        node = hypotheses[paths.nodes[detour.path, depth]].rival
    return written


@inline
def _spelling(hypotheses: Any, nodes: I32, scorer: Scorer) -> int:
    key = int64(EMPTY_PHRASE)
    for depth in range(len(nodes) - 1, -1, -1):
        node = hypotheses[nodes[depth]]
        options = scorer.learned if node.table == LEARNED else scorer.extra
        for at in range(options.target.starts[node.option], options.target.starts[node.option + 1]):
            key = extend_key(key, options.target.ids[at])
    return key


@inline
def _write(hypotheses: Any, nodes: I32, scorer: Scorer, out: Derivations, row: int) -> None:
    place = out.step_starts[row]
    out.step_starts[row + 1] = place + len(nodes)
    for depth in range(len(nodes) - 1, -1, -1):
        node = hypotheses[nodes[depth]]
        out.steps[place, START], out.steps[place, END] = node.start, node.end
        out.steps[place, TABLE], out.steps[place, OPTION] = node.table, node.option
        place += 1

        own = (scorer.learned if node.table == LEARNED else scorer.extra).features
        onward = hypotheses[nodes[depth - 1]].orientation if depth else MONOTONE
        for feature in range(AFTER_PREVIOUS):
            out.features[row, feature] += own[node.option, feature] * FEATURE_UNIT
        for feature in (AFTER_PREVIOUS + node.orientation, BEFORE_NEXT + onward):
            out.features[row, feature] += own[node.option, feature] * FEATURE_UNIT
        out.features[row, WORD_MODEL] += node.word_score
        out.features[row, CLASS_MODEL] += node.class_score
        out.features[row, CONTEXT_MODEL] += node.context_score
        out.features[row, DISTORTION] -= abs(node.start - hypotheses[node.parent].end)
