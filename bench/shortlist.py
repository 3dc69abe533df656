"""How many test sentences a cased Marian vocabulary could write under our shortlist.

    python -m bench.shortlist DATA_FOLDER [MODEL]

Multi30k German to English, with its space-separated tokens as the vocabulary. As in Marian, a
sentence may use the 100 commonest target words and the 100 best of each of its source words.
Beside ours is the table that extract-lex would count from the same links.
"""

import io
import sys
from collections import Counter, defaultdict
from pathlib import Path

from bench.measure import read
from smt.align import Aligner

FIRST = BEST = 100


def covered(table, train, test):
    vocabulary = Counter(word for _, target in train for word in target.split())
    first = {word for word, _ in vocabulary.most_common(FIRST)}
    best = {source: {word for word, _ in row.most_common(BEST)} for source, row in table.items()}
    return sum(
        set(target.split()) <= first.union(*(best.get(word, ()) for word in source.split()))
        for source, target in test
    )


def main(data, model=None):
    train, test = (
        list(
            zip(*(read(Path(data, f"multi30k-raw/{split}.{x}")) for x in ("de", "en")), strict=True)
        )
        for split in ("train", "test")
    )
    aligner = Aligner.load(model) if model else Aligner.train(train, tokenized=True)
    ours, counted = defaultdict(Counter), defaultdict(Counter)
    aligner.dictionary.write_marian(stream := io.StringIO())
    for target, source, probability in map(str.split, stream.getvalue().splitlines()):
        ours[source][target] = float(probability)
    for found in aligner.alignments(train):
        sources, targets = found.source_words, found.target_words
        for i, j, _ in found.links:
            counted[sources[i]][targets[j]] += 1
    for name, table in ("smt export lex", ours), ("cased counts of the links", counted):
        print(f"{name}: {covered(table, train, test)} of {len(test):,} sentences")


if __name__ == "__main__":
    main(*sys.argv[1:])
