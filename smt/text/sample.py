"""A bounded sample of a language's text, tokenised, for learning how it is written."""

from collections.abc import Sequence
from typing import NamedTuple

from smt.text.cache import Cache
from smt.text.characters import composed
from smt.text.spacing import QUOTES, WORD, is_mark, kind_of, quote_kind
from smt.text.tokenizer import CHUNK, Tokenizer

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
        chunk, last = composed(chunk), 0
        for start, end in tokenizer.cut(chunk) if chunk else ():
            gap, text = chunk[last:start] if tokens else " ", chunk[start:end]
            word = tokenizer.fold(text)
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
        if token.kind in QUOTES:
            is_trailing = n + 1 == len(tokens) or _trails_word(tokens, n)
            kind, open_quotes = quote_kind(token.kind, open_quotes, is_trailing)
            tokens[n] = token._replace(kind=kind)
    return tokens


def _trails_word(tokens: Sequence[Sampled], n: int) -> bool:
    is_after_word = n > 0 and not tokens[n].gap and tokens[n - 1].kind == WORD
    return tokens[n].word == "'" and is_after_word


def letters_before_apostrophes(sample: Sequence[Sequence[Sampled]]) -> str:
    """The last letters of words that take an apostrophe which closes no quote, as `dogs'` does."""
    letters: set[str] = set()
    for tokens in sample:
        marks = [n for n, token in enumerate(tokens) if token.word in ("'", "‘")]
        if all(_trails_word(tokens, n) for n in marks):
            letters.update(tokens[n - 1].word[-1] for n in marks)
    return "".join(sorted(letters))
