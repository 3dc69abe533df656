"""Whole texts to word ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from smt.arrays import Sentences
from smt.text.tokenizer import CHUNK, Tokenizer, fold
from smt.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Encoded:
    """One language's text as ids, with what it takes to encode more of it."""

    tokenizer: Tokenizer
    vocabulary: Vocabulary
    """Numbered from the commonest word down."""
    sentences: Sentences


def encode(lines: Sequence[str], *, tokenized: bool = False) -> Encoded:
    """Learn a tokeniser and a vocabulary from the lines, and give one sentence for each."""
    rows = [CHUNK.findall(line) for line in lines]
    chunks = Counter(chunk for row in rows for chunk in row)
    tokenizer = Tokenizer.learn(chunks, tokenized=tokenized)
    words = {chunk: [fold(chunk[a:b]) for a, b in tokenizer.cut(chunk)] for chunk in chunks}
    counts: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in words[chunk]:
            counts[word] += count
    vocabulary = Vocabulary([word for word, _ in counts.most_common()])
    ids = {chunk: vocabulary.ids(words[chunk]) for chunk in chunks}
    sentences = Sentences.of([n for chunk in row for n in ids[chunk]] for row in rows)
    return Encoded(tokenizer, vocabulary, sentences)
