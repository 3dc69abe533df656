from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from smt.text.chunks import scan
from smt.text.encode import WordCounter, block_of, encode
from smt.text.tokenizer import CHUNK

lines = st.lists(st.text("aAbé語'.,  \t\r\0\u00a0\u2028\n\ud800", max_size=20), max_size=8)


@given(lines)
def test_scan_equals_splitting(texts):
    chunks = scan(block_of(texts))
    distinct = chunks.distinct()
    assert len(set(distinct)) == len(distinct) and chunks.lines.size == len(texts)
    for n, text in enumerate(texts):
        assert [distinct[k] for k in chunks.lines.row(n)] == CHUNK.findall(text)


def test_scan_makes_room_for_many_chunks():
    words = [str(n) for n in range(200_000)]
    assert scan(block_of([" ".join(words)] * 2)).distinct() == words


@given(lines, st.booleans())
def test_encode_equals_the_tokeniser(texts, tokenized):
    encoded = encode(texts, tokenized=tokenized)
    rows = [encoded.tokenizer.words(text) for text in texts]
    words = encoded.vocabulary.words
    assert [[words[k] for k in encoded.sentences.row(n)] for n in range(len(texts))] == rows
    assert words == [word for word, _ in Counter(w for row in rows for w in row).most_common()]


def test_a_limit_keeps_common_words_even_if_they_come_late():
    counter = WordCounter(tokenized=True, limit=50)
    for n in range(100):
        common = "early" if n < 60 else "late"
        counter.add(scan(block_of([f"{common} rare{n}-{k}" for k in range(10)])))
    _, vocabulary, _ = counter.finish()
    assert vocabulary.words[:2] == ["early", "late"] and len(vocabulary) <= 50
