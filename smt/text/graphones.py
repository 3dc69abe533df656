"""Which word pairs are one word in two spellings, and what each source letter becomes in them.

A *graphone* is a source letter with the run of target letters that it is written as, which may be
empty. EM learns their probabilities from pairs of which most may be plain translations, by
mixing in a model under which the two spellings have nothing to do with each other (Sajjad, Fraser
and Schmid 2012).
"""

from collections.abc import Sequence

import numpy as np

from smt.core.arrays import F64, I32, I64, Sentences, spread, starts_of
from smt.core.jit import kernel
from smt.core.numbering import Numbering, pair_keys

Graphone = tuple[str, str]

_RUN_LENGTHS = np.array([0.08, 0.84, 0.07, 0.01])
"""How often a letter becomes none, one, two or three, before EM knows better."""
_RUNS = len(_RUN_LENGTHS)
_PASSES = 8
_SAME_LETTER = 10
_DISCOUNT, _PRIOR_COUNT = 0.7, 2.0
_CHANCE_LENGTH = 0.15
"""How often an unrelated word has just the length that it has."""
_CODE_BITS = 21


def graphones_of(pairs: Sequence[tuple[str, str]]) -> list[list[Graphone] | None]:
    """Each pair as graphones, or None if its words are not spelled alike."""
    source, target = _codes([f for f, _ in pairs]), _codes([f"{e}\0" for _, e in pairs])
    runs, chance = _runs(target)

    # A row for each source letter and each place in its target word, and a column for each run.
    widths = target.lengths.repeat(source.lengths)
    places = spread(target.starts[:-1].repeat(source.lengths), widths)
    letters = source.ids.repeat(widths)
    cells, firsts = Numbering().add(pair_keys(letters[:, None], runs[places]).ravel())
    row, length = np.divmod(firsts, _RUNS)
    letter, by_chance = letters[row], chance[places[row], length]
    prior = _RUN_LENGTHS[length] * by_chance

    # The kernel multiplies ratios to chance, so the unrelated model needs no pass of its own.
    ratios = _RUN_LENGTHS[length].copy()
    ratios[(length == 1) & (letter == target.ids[places[row]])] *= _SAME_LETTER
    alike, steps = np.full(len(pairs), 0.2), np.zeros(len(source.ids), np.int32)
    for _ in range(_PASSES):
        counts, share = np.zeros(len(ratios)), (alike.sum() + 1) / (len(alike) + 2)
        odds = share / (1 - share) / _CHANCE_LENGTH
        _expect(source.starts, target.starts, cells, ratios, odds, counts, alike, steps)
        kept = np.maximum(counts - _DISCOUNT, 0)
        totals, freed = (np.bincount(letter, n)[letter] for n in (counts, counts - kept))
        ratios = (kept + (freed + _PRIOR_COUNT) * prior) / (totals + _PRIOR_COUNT) / by_chance

    found: list[list[Graphone] | None] = [None] * len(pairs)
    for n in np.flatnonzero(alike > 0.5).tolist():
        (f, e), ends = pairs[n], starts_of(steps[source.starts[n] : source.starts[n + 1]]).tolist()
        found[n] = [(f[i], e[ends[i] : ends[i + 1]]) for i in range(len(f))]
    return found


def _codes(words: Sequence[str]) -> Sentences:
    codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32)
    return Sentences(codes, starts_of([*map(len, words)]))


def _runs(words: Sentences) -> tuple[I32, F64]:
    """[place, length]: the number of the run that starts there, and its share of all so long."""
    keys = np.zeros((len(words.ids), _RUNS), np.int64)
    for length in range(1, _RUNS):
        keys[:, length] = keys[:, length - 1] << _CODE_BITS | np.roll(words.ids, 1 - length)
    runs = np.column_stack([np.unique(column, return_inverse=True)[1] for column in keys.T])
    runs = runs * _RUNS + np.arange(_RUNS)
    return runs.astype(np.int32), np.bincount(runs.ravel())[runs] / len(runs)


@kernel
def _expect(
    source_starts: I64,
    target_starts: I64,
    cells: I32,
    ratios: F64,
    odds: float,
    counts: F64,
    alike: F64,
    steps: I32,
) -> None:
    """Forward-backward. It also gives each pair's posterior, and its letters' likeliest runs."""
    first = 0
    for n in range(len(alike)):
        size = source_starts[n + 1] - source_starts[n]
        width = target_starts[n + 1] - target_starts[n]
        forward, backward = np.zeros((size + 1, width)), np.zeros((size + 1, width))
        backward[size, width - 1] = 1
        for i in range(size - 1, -1, -1):
            for j in range(width):
                for run in range(min(_RUNS, width - j)):
                    cell = cells[first + (i * width + j) * _RUNS + run]
                    backward[i, j] += ratios[cell] * backward[i + 1, j + run]
        forward[0, 0] = odds / (odds * backward[0, 0] + 1)
        alike[n], place = forward[0, 0] * backward[0, 0], 0
        for i in range(size):
            best, step = 0.0, 0
            for j in range(width):
                for run in range(min(_RUNS, width - j)):
                    cell = cells[first + (i * width + j) * _RUNS + run]
                    forward[i + 1, j + run] += forward[i, j] * ratios[cell]
                    rest = ratios[cell] * backward[i + 1, j + run]
                    counts[cell] += forward[i, j] * rest
                    if j == place and rest > 0.999 * best:  # a doubled letter ties
                        best, step = rest, run
            steps[source_starts[n] + i] = step
            place += step
        first += size * width * _RUNS
