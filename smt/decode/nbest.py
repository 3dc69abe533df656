"""The n best distinct translations of a finished search.

A path is a hypothesis and its ancestors. Every other path comes from a better one by putting a
recombined hypothesis in place of one, no later in the sentence than that path's own change. So
paths leave a heap in order of score, and each only once (Eppstein 1998).
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, I32, I64, int64
from smt.core.hashing import EMPTY_PHRASE, extend_key
from smt.core.jit import inline, step
from smt.decode.chart import NONE
from smt.decode.features import AFTER_PREVIOUS, BEFORE_NEXT, DISTORTION, FIRST_STATEFUL, NAMES
from smt.decode.features.distortion import distortion
from smt.decode.heap import best_item, entry, push, replace_best
from smt.decode.options import Options
from smt.phrases.extract import MONOTONE
from smt.phrases.table import FEATURE_UNIT

STEP = np.dtype([("start", "i4"), ("end", "i4"), ("option", "i4")])
"""One phrase of a translation: its source span, and the option that translates it."""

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


class Found(NamedTuple):
    """Room for what the search finds: see `Derivations`."""

    sentence: I32
    score: F32
    features: F32
    step_starts: I64
    steps: Any

    @classmethod
    def sized(cls, translations: int, steps: int) -> "Found":
        return cls(
            np.empty(translations, np.int32),
            np.empty(translations, np.float32),
            np.zeros((translations, len(NAMES)), np.float32),
            np.zeros(translations + 1, np.int64),
            np.empty(steps, STEP),
        )


@step
def write_best(
    hypotheses: Any, best: int, paths: Paths, options: Options, out: Found, row: int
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

        paths.spellings[written] = _spelling(hypotheses, nodes, options)
        earliest = 0
        while paths.spellings[earliest] != paths.spellings[written]:
            earliest += 1
        if earliest == written:
            out.score[row + written] = score
            _write(hypotheses, nodes, options, out, row + written)
            written += 1
        if written == len(paths.spellings) or path + 1 == len(paths.nodes):
            break

        for place in range(depth, length):
            taken = hypotheses[nodes[place]]
            if taken.recombined != NONE:
                detour = paths.detours[detours]
                detour.path, detour.depth = path, place
                detour.score = score - taken.score + hypotheses[taken.recombined].score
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
        node = hypotheses[paths.nodes[detour.path, depth]].recombined
    return written


@inline
def _spelling(hypotheses: Any, nodes: I32, options: Options) -> int:
    key = int64(EMPTY_PHRASE)
    for depth in range(len(nodes) - 1, -1, -1):
        node = hypotheses[nodes[depth]]
        for at in range(options.target.starts[node.option], options.target.starts[node.option + 1]):
            key = extend_key(key, options.target.ids[at])
    return key


@inline
def _write(hypotheses: Any, nodes: I32, options: Options, out: Found, row: int) -> None:
    place = out.step_starts[row]
    out.step_starts[row + 1] = place + len(nodes)
    for depth in range(len(nodes) - 1, -1, -1):
        node = hypotheses[nodes[depth]]
        written = out.steps[place]
        written.start, written.end, written.option = node.start, node.end, node.option
        place += 1

        onward = hypotheses[nodes[depth - 1]].orientation if depth else MONOTONE
        for feature in range(AFTER_PREVIOUS):
            out.features[row, feature] += options.features[node.option, feature] * FEATURE_UNIT
        for feature in (AFTER_PREVIOUS + node.orientation, BEFORE_NEXT + onward):
            out.features[row, feature] += options.features[node.option, feature] * FEATURE_UNIT
        for n in range(len(node.values)):
            out.features[row, FIRST_STATEFUL + n] += node.values[n]
        out.features[row, DISTORTION] += distortion(hypotheses[node.parent].end, node.start)
