"""A bounded sample of a language's text, tokenised, for learning how it is written."""

from collections.abc import Sequence
from typing import NamedTuple

from smt.text.cache import Cache
from smt.text.characters import visible
from smt.text.spacing import STRAIGHT_QUOTES, is_mark, kind_of, quote_kind
from smt.text.tokenizer import CHUNK, Tokenizer, fold

_CHARACTERS = 1_000_000


class Sampled(NamedTuple):
    gap: str
    """The white space before the token."""
    text: str
    word: str
    kind: str
    is_mark: bool


def take_sample(lines: Sequence[str], tokenizer: Tokenizer) -> list[list[Sampled]]:
    """The tokens of evenly spread lines."""

    def cut(chunk: str) -> list[Sampled]:
        tokens: list[Sampled] = []
        chunk, last = visible(chunk), 0
        for start, end in tokenizer.cut(chunk) if chunk else ():
            gap, text = chunk[last:start] if tokens else " ", chunk[start:end]
            word = fold(text)
            tokens.append(Sampled(gap, text, word, kind_of(word, tokenizer.clitics), is_mark(word)))
            last = end
        return tokens

    known = Cache(cut, item_bytes=250)
    step = 1 + sum(map(len, lines)) // _CHARACTERS
    chunks = (CHUNK.findall(line[: _CHARACTERS // 10]) for line in lines[::step])
    return [_with_closing_quotes([t for chunk in line for t in known[chunk]]) for line in chunks]


def _with_closing_quotes(tokens: list[Sampled]) -> list[Sampled]:
    open_quotes = ""
    for n, token in enumerate(tokens):
        if token.kind in STRAIGHT_QUOTES:
            kind, open_quotes = quote_kind(token.kind, open_quotes, n + 1 == len(tokens))
            tokens[n] = token._replace(kind=kind)
    return tokens
