"""What tuning raises: BLEU plus chrF, from statistics that add up over sentences.

BLEU alone is noise where few words match, and chrF alone rewards padding, so a length far from
the references' is charged as well.
"""

import numpy as np

from smt.core.arrays import F32, F64, I32, I64, Sentences, int64, starts_of
from smt.core.hashing import EMPTY, EMPTY_PHRASE, KEY, VALUE, extend_key, find_row, new_table
from smt.core.jit import kernel

_MISFIT_COST = 400
WORD_ORDERS, LETTER_ORDERS = 4, 6
_RECALL_WEIGHT = 2.0**2


def statistics(words: Sentences, letters: Sentences, sentence: I32, references: Sentences) -> F32:
    """[translation, 2 * (WORD_ORDERS + LETTER_ORDERS)]: matching n-grams, and then all n-grams.

    `letters` spells each word id. Translations are in order of the `sentence` that they are of.
    """
    spelt = _spell(words, letters), _spell(references, letters)
    matches = [
        _match(words, references, sentence, WORD_ORDERS),
        _match(*spelt, sentence, LETTER_ORDERS),
    ]
    return np.hstack([*matches, totals(words, letters)])


def totals(words: Sentences, letters: Sentences) -> F32:
    lengths = words.lengths[:, None], words.totals(letters.lengths[words.ids])[:, None]
    counts = lengths[0] - np.arange(WORD_ORDERS), lengths[1] - np.arange(LETTER_ORDERS)
    return np.maximum(np.hstack(counts), 0).astype(np.float32)


def scores(summed: F64, reference_totals: F64) -> tuple[F64, F64]:
    """BLEU and chrF, from summed statistics. They may be a row each for many systems."""
    matches, found = np.split(summed + 0.1, 2, axis=-1)
    precision, recall = matches / found, matches / (reference_totals + 0.1)
    brevity = np.minimum(1 - reference_totals[0] / found[..., 0], 0)
    bleu = np.exp(np.log(precision[..., :WORD_ORDERS]).mean(axis=-1) + brevity)
    p, r = precision[..., WORD_ORDERS:].mean(axis=-1), recall[..., WORD_ORDERS:].mean(axis=-1)
    return 100 * bleu, 100 * (1 + _RECALL_WEIGHT) * p * r / (_RECALL_WEIGHT * p + r)


def scores_of_words(translations: list[list[str]], references: list[list[str]]) -> tuple[F64, F64]:
    """BLEU and chrF of one translation of each reference."""
    index: dict[str, int] = {}
    found, wanted = (
        Sentences.of([index.setdefault(word, len(index)) for word in row] for row in rows)
        for rows in (translations, references)
    )
    letters = spellings(list(index))
    each = statistics(found, letters, np.arange(found.size, dtype=np.int32), wanted)
    return scores(each.sum(axis=0, dtype=float), totals(wanted, letters).sum(axis=0, dtype=float))


def spellings(words: list[str]) -> Sentences:
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32)
    return Sentences(letters.copy(), starts_of([*map(len, words)]))


def length_ratios(summed: F64, reference_totals: F64) -> tuple[F64, F64]:
    """How long the translations are beside their references, in words and in letters."""
    ratios = (np.split(summed, 2, axis=-1)[1] + 1) / (reference_totals + 1)
    return ratios[..., 0], ratios[..., WORD_ORDERS]


def merit(summed: F64, reference_totals: F64) -> F64:
    bleu, chrf = scores(summed, reference_totals)
    _, in_letters = length_ratios(summed, reference_totals)
    return bleu + chrf - _MISFIT_COST * (in_letters - 1) ** 2


def _spell(words: Sentences, letters: Sentences) -> Sentences:
    spelt = letters.take(words.ids)
    return Sentences(spelt.ids, spelt.starts[words.starts])


def _match(rows: Sentences, references: Sentences, sentence: I32, orders: int) -> F32:
    matches = np.zeros((rows.size, orders), np.float32)
    most = int(references.lengths.max()) * orders
    _count_matches(
        rows, references, sentence, new_table(most, 0.25), np.empty((most, 3), np.int64), matches
    )
    return matches


@kernel
def _count_matches(
    rows: Sentences, references: Sentences, sentence: I32, table: I64, grams: I64, matches: F32
) -> None:
    """Clipped matches. `grams` has each reference n-gram's table row, count, and last use."""
    orders, distinct, uses = matches.shape[1], 0, 0
    for n in range(len(matches)):
        if n == 0 or sentence[n] != sentence[n - 1]:
            for gram in range(distinct):
                table[grams[gram, 0], KEY] = table[grams[gram, 0], VALUE] = EMPTY
            distinct, stop = 0, references.starts[sentence[n] + 1]
            for start in range(references.starts[sentence[n]], stop):
                key = int64(EMPTY_PHRASE)
                for position in range(start, min(start + orders, stop)):
                    key = extend_key(key, references.ids[position])
                    row = find_row(table, key)
                    if table[row, KEY] == EMPTY:
                        table[row, KEY], table[row, VALUE] = key, distinct
                        grams[distinct, 0], grams[distinct, 1], grams[distinct, 2] = row, 0, 0
                        distinct += 1
                    grams[table[row, VALUE], 1] += 1
        # Uses are numbered on from the last translation's, so nothing needs clearing.
        uses += len(grams)
        for start in range(rows.starts[n], rows.starts[n + 1]):
            key = int64(EMPTY_PHRASE)
            for position in range(start, min(start + orders, rows.starts[n + 1])):
                key = extend_key(key, rows.ids[position])
                gram = table[find_row(table, key), VALUE]
                if gram == EMPTY:
                    break
                used = max(grams[gram, 2] - uses, 0)
                if used < grams[gram, 1]:
                    grams[gram, 2] = uses + used + 1
                    matches[n, position - start] += 1
