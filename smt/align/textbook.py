"""An aligner made of IBM Model 1 or 2: one for each direction, and each trained by itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from smt.align import ibm1, ibm2
from smt.align.data import TrainingData
from smt.align.dictionary import LinkCounts
from smt.align.forms import Forms
from smt.align.ibm1 import TranslationTable
from smt.align.ibm2 import AlignmentTable, Model2
from smt.align.links import Posteriors
from smt.align.options import MOST_TOKENS
from smt.align.side import Sides
from smt.align.stream.shards import Shard, usable
from smt.core.arrays import F32, F64, I32, I64, Bools
from smt.core.hashing import EMPTY
from smt.core.jit import kernel
from smt.core.numbering import find_all, pair_keys
from smt.core.report import log
from smt.core.store import Contents, Stored

_PASSES, _MOST_REPEATS = 5, 3

Direction = TranslationTable | Model2


@dataclass(frozen=True)
class TextbookModel:
    forward: Direction
    reverse: Direction
    tokens: tuple[F32, F32]
    """By side and word: how often training saw it. The last is UNKNOWN."""
    max_length: int

    @property
    def name(self) -> str:
        return "ibm2" if isinstance(self.forward, Model2) else "ibm1"

    def with_max_length(self, max_length: int) -> Self:
        return replace(self, max_length=max_length)

    def posteriors(self, source: Forms, target: Forms, faintest: float) -> Posteriors:
        pairs, words = self._usable(source, target)
        both = _posteriors(self.forward, words), _posteriors(self.reverse, words.reversed())
        size = int(words.cells().sum())
        cells = Posteriors(*np.empty((3, size), np.int32), *np.empty((2, size), np.float32))
        _pair_up(pairs, words.source.lengths, words.target.lengths, *both, cells)
        return cells

    def best_links(self, cells: Posteriors, source: Forms, target: Forms) -> tuple[Bools, Bools]:
        pairs, words = self._usable(source, target)
        forward, reverse = _viterbi(self.forward, words), _viterbi(self.reverse, words.reversed())
        pair = np.searchsorted(pairs, cells.pair)
        return (
            forward[words.target.starts[pair] + cells.j] == cells.i + 1,
            reverse[words.source.starts[pair] + cells.i] == cells.j + 1,
        )

    def _usable(self, source: Forms, target: Forms) -> tuple[I64, Shard]:
        pairs = np.flatnonzero(usable(source.lengths, target.lengths, self.max_length))
        return pairs, Shard(source.words(), target.words()).take(pairs)

    def link_counts(self) -> LinkCounts:
        forward, reverse = _t(self.forward), _t(self.reverse)
        f, e, links, target_unlinked = _counts(forward)
        entries = find_all(reverse.entries, pair_keys(e, f))
        back = reverse.probability[entries] * reverse.totals[e] * (entries != EMPTY)
        return LinkCounts(f, e, links, back, (_counts(reverse)[3], target_unlinked))

    def contents(self) -> Contents:
        return {
            "name": self.name,
            "max_length": self.max_length,
            "forward": _contents(self.forward, self.tokens[1]),
            "reverse": _contents(self.reverse, self.tokens[0]),
        }

    @classmethod
    def restore(cls, stored: Stored, sides: Sides) -> Self:
        sizes = [len(side.vocabulary) for side in sides]
        has_positions = stored.value("name", str) == "ibm2"
        forward, target_tokens = _restore(stored.part("forward"), sizes, has_positions)
        reverse, source_tokens = _restore(stored.part("reverse"), sizes[::-1], has_positions)
        max_length = stored.value("max_length", int)
        stored.require(0 < max_length <= MOST_TOKENS, "max_length is out of range")
        return cls(forward, reverse, (source_tokens, target_tokens), max_length)


def pass_names(data: TrainingData) -> list[str]:
    passes = data.options.passes or _PASSES * min(data.repeats, _MOST_REPEATS)
    return ["IBM 1"] * passes + ["IBM 2"] * passes * (data.options.aligner == "ibm2")


def train(
    data: TrainingData, done: int, model: TextbookModel | None
) -> Iterator[tuple[TextbookModel, float]]:
    """The passes after the first `done`, which gave `model`, each with its log-likelihood."""
    ways, (source_tokens, target_tokens) = (data, data.reversed()), data.corpus.tokens
    tokens = source_tokens.astype(np.float32), target_tokens.astype(np.float32)
    # The tables of positions come first, as they may be refused.
    positions = [ibm2.uniform(way) for way in ways if data.options.aligner == "ibm2"]
    both: list[Direction] = [model.forward, model.reverse] if model else [*map(ibm1.uniform, ways)]
    for n, name in enumerate(pass_names(data)[done:], done):
        if name == "IBM 2" and not isinstance(both[0], Model2):
            both = [Model2(_t(way), positions.pop(0)) for way in both]
        both[0], log_likelihood = _em_pass(ways[0], both[0])
        both[1], _ = _em_pass(ways[1], both[1])
        # Each target word gives out one link in all, so what is missing was forgotten.
        if n == 0 and _t(both[0]).totals.sum(dtype=float) < 0.9999 * target_tokens.sum():
            log.warning("To fit in memory, this textbook model drops its rarest word pairs.")
        model = TextbookModel(both[0], both[1], tokens, data.options.max_length)
        yield model, log_likelihood / target_tokens.sum()


def _em_pass(data: TrainingData, model: Direction) -> tuple[Direction, float]:
    return ibm2.em_pass(data, model) if isinstance(model, Model2) else ibm1.em_pass(data, model)


def _t(model: Direction) -> TranslationTable:
    return model.t if isinstance(model, Model2) else model


def _posteriors(model: Direction, pairs: Shard) -> F64:
    cells = ibm2.expect(pairs, model) if isinstance(model, Model2) else ibm1.expect(pairs, model)
    return cells.posterior


def _viterbi(model: Direction, pairs: Shard) -> I32:
    return ibm1.viterbi(_posteriors(model, pairs), pairs.source.lengths, pairs.target.lengths)


@kernel
def _pair_up(
    pairs: I64, rows: I64, columns: I64, forward: F64, reverse: F64, cells: Posteriors
) -> None:
    """Put each link's two posteriors side by side, and leave out those of the empty word."""
    at = forward_at = reverse_at = 0
    for n in range(len(pairs)):
        for i in range(rows[n]):
            for j in range(columns[n]):
                cells.pair[at], cells.i[at], cells.j[at] = pairs[n], i, j
                cells.forward[at] = forward[forward_at + j * (rows[n] + 1) + i + 1]
                cells.reverse[at] = reverse[reverse_at + i * (columns[n] + 1) + j + 1]
                at += 1
        forward_at += columns[n] * (rows[n] + 1)
        reverse_at += rows[n] * (columns[n] + 1)


def _counts(table: TranslationTable) -> tuple[I64, I64, F64, F64]:
    """f, e and c(e, f) of the real words, and then the empty word's counts by e."""
    f, e = np.divmod(table.keys, 2**32)
    counts, is_real = table.probability * table.totals[f].astype(float), f != table.empty_word
    unlinked = np.bincount(e[~is_real], counts[~is_real], len(table.unigram)).astype(np.float64)
    return f[is_real], e[is_real], counts[is_real], unlinked


def _contents(model: Direction, generated_tokens: F32) -> Contents:
    table = _t(model)
    given, generated = np.divmod(table.keys, 2**32)
    contents: Contents = {
        "given_words": given.astype(np.int32),
        "generated_words": generated.astype(np.int32),
        "t": table.probability,
        "given_totals": table.totals,
        "generated_tokens": generated_tokens,
    }
    if isinstance(model, Model2):
        contents |= {"l": model.a.l, "m": model.a.m, "a": model.a.probability}
    return contents


def _restore(stored: Stored, sizes: list[int], has_positions: bool) -> tuple[Direction, F32]:
    given = stored.array("given_words", np.int32, within=range(sizes[0] + 1))
    generated = stored.array("generated_words", np.int32, given.shape, range(sizes[1]))
    t = stored.array("t", np.float32, given.shape, range(2))
    totals = stored.array("given_totals", np.float32, (sizes[0] + 2,), range(2**62))
    tokens = stored.array("generated_tokens", np.float32, (sizes[1] + 1,), range(2**62))
    stored.require(len(t) and tokens.any(), "t is empty")
    table = TranslationTable.of(pair_keys(given, generated), t, totals, tokens)
    if not has_positions:
        return table, tokens
    lengths = range(1, MOST_TOKENS + 1)
    rows = stored.array("l", np.int32, within=lengths)
    columns = stored.array("m", np.int32, rows.shape, lengths)
    a = stored.array("a", np.float32, (int((columns * (rows + 1)).sum()),), range(2))
    return Model2(table, AlignmentTable.of(rows, columns, a)), tokens
