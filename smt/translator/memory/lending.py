"""The phrase pairs that examples lend to a batch of sentences.

They are extracted on demand, from the runs that a sentence shares with its nearest examples, as
suffix-array systems do (Callison-Burch, Bannard and Schroeder 2005).
"""

from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F64, I8, I64, Bools, Sentences, rank_in_group, spread
from smt.core.numbering import Numbering
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.extract import PhraseLimits, Strengths, extract, phrases_of
from smt.phrases.table import LONGEST_PHRASE
from smt.text.codes import CLASS_TOKEN
from smt.translator.memory.examples import Examples
from smt.translator.memory.retrieval import NONE, Query, find_runs

SPANS = LONGEST_PHRASE + 1
"""A span is known by `start * SPANS + length`."""

_LIMITS = PhraseLimits(LONGEST_PHRASE, 18, least_count=0.08)
_LOANS_OF_A_SPAN = 3
_LEAST_WEIGHT = 0.1
_RECENT = 10
"""After so many more examples, one counts as half as recent."""


class Trust(NamedTuple):
    """In the examples that came from the dev set, which are the first so many, and in the rest."""

    dev_examples: int
    in_dev: float
    in_user: float


class Loans(NamedTuple):
    """Distinct pairs of a span and a translation, in order of span."""

    source: Sentences
    target: Sentences
    links: I8
    dropped: F64
    """How many of its source words have no link."""
    span: I64
    occurrence: Any
    """The surest one, as an `extract.OCCURRENCE`."""
    total: F64
    """The count of them all."""
    share: F64
    """Of the span's examples. The rest are the greatest among its own."""
    trust: F64
    likeness: F64
    recency: F64
    is_taught: Bools


def loans_for(query: Query, examples: Examples, trust: Trust) -> Loans | None:
    runs = find_runs(examples.concordance, query)
    if not len(runs):
        return None
    lenders, lender = np.unique(runs["example"], return_inverse=True)
    bitext = examples.bitext(lenders)
    positions = bitext.source.starts[lender] + runs["offset"]
    run, found = _occurrences(examples, bitext, positions, runs["length"])
    if not len(run):
        return None

    sentence = np.searchsorted(query.source.starts, runs["start"], "right") - 1
    recency = 1 / (1 + (query.seen[sentence] - 1 - runs["example"]) / _RECENT)
    is_taught = runs["example"] >= trust.dev_examples
    trusts = np.where(is_taught, trust.in_user, trust.in_dev)
    weight = (_LEAST_WEIGHT + trusts) * (1 + recency)
    of_span = np.zeros((len(query.source.ids), SPANS))
    np.add.at(of_span, (runs["start"], runs["length"]), weight)
    of_span = of_span[:, ::-1].cumsum(axis=1)[:, ::-1]  # a run holds each shorter span too

    span = runs["start"][run] * SPANS + found["source_length"]
    loan, surest = Numbering().add(span ^ found["target_key"])
    count = found["count"].astype(np.float64)

    def most(values: F64) -> F64:
        greatest = np.zeros(len(surest))
        np.maximum.at(greatest, loan, values)
        return greatest

    is_surest = np.flatnonzero(count == most(count)[loan])
    np.maximum.at(surest, loan[is_surest], is_surest)
    span = span[surest]
    share = np.bincount(loan, count * weight[run]) / of_span[np.divmod(span, SPANS)]
    kept = np.flatnonzero(rank_in_group(span, share) < _LOANS_OF_A_SPAN)
    kept = kept[np.argsort(span[kept], kind="stable")]
    occurrence = found[surest[kept]]
    source, target, links = phrases_of(bitext, occurrence)
    partners = bitext.source_partner[spread(occurrence["source_start"], source.lengths)]
    return Loans(
        source,
        target,
        links,
        source.totals(partners == UNLINKED),
        span[kept],
        occurrence,
        np.bincount(loan, count).astype(np.float64)[kept],
        np.minimum(share[kept], 1),
        most(trusts[run])[kept],
        most(np.sqrt(count) * runs["similarity"][run] ** 2)[kept],
        most(np.sqrt(count) * recency[run])[kept],
        most(1.0 * is_taught[run])[kept] > 0,
    )


def _occurrences(
    examples: Examples, bitext: Bitext, positions: I64, lengths: I64
) -> tuple[I64, Any]:
    """The phrase pairs at the start of each run, and the run that each is of."""
    longest = np.zeros(len(bitext.source.ids), np.int64)
    np.maximum.at(longest, positions, lengths)
    starts = np.flatnonzero(longest)
    found = extract(bitext, Strengths.of(bitext), starts, _LIMITS, longest[starts])
    found = found[_is_faithful(examples, *phrases_of(bitext, found))]
    spans = found["source_start"].astype(np.int64) * SPANS + found["source_length"]
    first = spans.searchsorted(positions * SPANS)
    sizes = spans.searchsorted(positions * SPANS + lengths, "right") - first
    return np.arange(len(sizes)).repeat(sizes), found[spread(first, sizes)]


def _is_faithful(examples: Examples, source: Sentences, target: Sentences, links: I8) -> Bools:
    """It keeps numbers and brackets, invents no name, and has at most one, linked, placeholder."""
    signature, index = examples.arrays["signature"], examples.words.index
    is_placeholder = source.ids == index.get(CLASS_TOKEN, NONE)
    origins = source.starts[:-1].repeat(target.lengths) + links
    is_filled = (target.ids == source.ids[origins]) & (links != UNLINKED) & is_placeholder[origins]
    placeholders = source.totals(is_placeholder)
    names = target.totals(examples.arrays["is_name"][target.ids])
    is_faithful: Bools = (
        (source.totals(signature[source.ids]) == target.totals(signature[target.ids]))
        & ((names == 0) | (source.totals(examples.arrays["may_name"][source.ids]) > 0))
        & (placeholders <= 1)
        & (placeholders == target.totals(is_filled))
        & (target.lengths <= 2 * source.lengths + 4)
    )
    return is_faithful
