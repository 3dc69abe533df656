"""More text in the target language, however it was prepared.

The parallel text shows how the language is written. Monolingual text is put into that form for the
n-grams, and teaches case only where it has kept its own.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import regex

from smt.text.characters import composed
from smt.text.encode import Encoded, encode, learn_tokenizer
from smt.text.inline import Segment
from smt.text.sentences import split_sentences
from smt.text.surface import Surface
from smt.text.tokenizer import Tokenizer

_FINAL_MARK = regex.compile(r"(\s?)(\p{Terminal_Punctuation})(?!\S)")
# Such as `man 's`, `l' eau`, `man ' s`, `t - shirt` or `did n't`.
_SPLIT_WORD = regex.compile(r"\b(\w++)( ?['’] ?| [-‐] | (?=\w['’]))(?=(\w++(?:['’]\w++)?))")
_ENTITY = re.compile(r"&#?\w{1,8};")
_SAMPLED_LINES = 5000
_MINOR_WORD = 3
"""Even a headline may leave words of this many letters small."""


def learn_target(
    parallel: Sequence[str], monolingual: Sequence[str], *, tokenized: bool
) -> tuple[Encoded, Surface]:
    """The parallel lines and then the monolingual sentences as ids, and how to write them."""
    given = [" ".join(composed(Segment.of(line).masked).split()) for line in monolingual]
    lines = given if tokenized or not given else list(_detokenized(given, parallel))
    has_capitals = any(line != line.lower() for line in parallel)
    recased = _recased(lines, parallel) if lines and has_capitals else set()
    cased = [line for line in lines if has_capitals and line not in recased]
    raw = [
        line for line, was in zip(lines, given, strict=True) if line == was and line not in recased
    ]
    tokenizer = learn_tokenizer([*parallel, *raw], tokenized=tokenized)
    sentences = [
        line[start:end] for line in lines for start, end in split_sentences(line, tokenizer)
    ]
    text = encode([*parallel, *sentences], tokenizer=tokenizer)
    return text, Surface.learn(parallel, tokenizer, more=cased)


def _recased(lines: Sequence[str], parallel: Sequence[str]) -> set[str]:
    """The lines in one case, and headlines, which give capitals to words that have none."""
    chunks = {chunk for line in parallel for chunk in line.split()}
    miscased = {chunk.capitalize() for chunk in chunks if chunk.islower()}

    def is_headline(line: str) -> bool:
        rest = line.split()[1:]
        capitals = sum(map(miscased.__contains__, rest))
        return capitals > 0 and capitals >= sum(len(w) > _MINOR_WORD and w.islower() for w in rest)

    return {line for line in lines if line.islower() or line.isupper() or is_headline(line)}


def _detokenized(lines: Sequence[str], parallel: Sequence[str]) -> Iterator[str]:
    """A line is tokenised if it has spaces before marks that the parallel text writes without."""
    sample = "\n".join(parallel[:: 1 + len(parallel) // _SAMPLED_LINES])
    seen = Counter((mark, bool(space)) for space, mark in _FINAL_MARK.findall(sample))
    tight = {mark for mark, _ in seen if seen[mark, False] > seen[mark, True]}

    @cache
    def known() -> tuple[Tokenizer, set[str], set[str]]:
        text = encode(parallel)
        chunks = set(map(text.tokenizer.fold, set(" ".join(parallel).split())))
        return text.tokenizer, set(text.vocabulary.words), chunks

    def rejoined(match: "regex.Match[str]") -> str:
        tokenizer, words, chunks = known()
        left, between, right = map(tokenizer.fold, match.groups())
        parts = tokenizer.words(left + between.strip() + right)
        is_known = words.issuperset(parts) or not tokenizer.clitics.isdisjoint(parts)
        # A tokeniser sets a quote mark apart, so one that clings to a word is an apostrophe.
        clings = {" '": f"'{right}", "' ": f"{left}'"}.get(between)
        is_split = is_known or (clings and clings not in chunks and not tokenizer.final_apostrophe)
        return match[1] + match[2].strip() if is_split else match[0]

    is_tokenized = False
    for line in lines:
        plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), line).replace(" @-@ ", "-")
        spaces = [space for space, mark in _FINAL_MARK.findall(plain) if mark in tight]
        if spaces:  # A line that has no such mark is taken to be like the one before.
            is_tokenized = 2 * spaces.count(" ") > len(spaces)
        if is_tokenized:
            plain = _FINAL_MARK.sub(lambda end: end[2] if end[2] in tight else end[0], plain)
            line = _SPLIT_WORD.sub(rejoined, plain)
        yield line
