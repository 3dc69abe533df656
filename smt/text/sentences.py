"""Where the sentences of a paragraph end, by the shape of the text and a corpus's abbreviations.

A missed end costs a translation less than a false one, so a doubtful full stop is not an end.
"""

import regex

from smt.text.characters import INVISIBLE, UNSPACED_SCRIPT, is_word, visible
from smt.text.tokenizer import Span, Tokenizer

SENTENCE_END = r"[\p{Sentence_Terminal}…]"

_CLOSER = r"""[\p{Pe}\p{Pf}"']"""
_END = regex.compile(
    rf"""(?P<marks> {SENTENCE_END}++ (?:[ ]{SENTENCE_END}++)*+ )
         (?P<closers> {_CLOSER}*+ (?: (?:\s[\p{{Pe}}\p{{Pf}}]++|\p{{Pi}}++) (?!\S) )? )
         [{INVISIBLE}]*+
         (?P<gap> \s*+ )""",
    regex.VERBOSE | regex.V1,
)
_UNSPACED = regex.compile(UNSPACED_SCRIPT)
_RUNS_ON = regex.compile(r"[,;:、，\p{Hiragana}]")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}]")
_LAST_WORD = regex.compile(r"(?r)[\w.'’-]*$")
_LOOK_AROUND = 40


def split_sentences(line: str, tokenizer: Tokenizer) -> list[Span]:
    """The span of each sentence. Only white space lies outside the spans."""
    spans = []
    start, stop = len(line) - len(line.lstrip()), len(line.rstrip())
    first = _ALPHANUMERIC.search(line, concurrent=False)
    for end in _END.finditer(line, start, stop, concurrent=False):
        if first is None:
            break
        if first.start() < end.start() and _ends_sentence(line, end, first[0].isupper(), tokenizer):
            spans.append((start, end.start("gap")))
            start = end.end()
            first = _ALPHANUMERIC.search(line, start, concurrent=False)
    return [*spans, (start, stop)] if start < stop else spans


def _ends_sentence(
    line: str, end: "regex.Match[str]", has_capitals: bool, tokenizer: Tokenizer
) -> bool:
    following = _ALPHANUMERIC.search(line, end.end(), end.end() + _LOOK_AROUND, concurrent=False)
    if following is None:
        return False
    if (end["closers"] or not is_word(line[end.end()])) and _RUNS_ON.match(line, end.end()):
        return False
    if end["marks"].strip(" .!?…．"):  # Other scripts' marks have no second use.
        return True
    if not end["gap"]:
        return end["marks"] not in ".…" and bool(_UNSPACED.match(following[0]))
    if following[0].islower() and (has_capitals or end["marks"].endswith(("..", "…"))):
        return False
    if end["marks"] != "." or end["closers"]:
        return True
    before = visible(line[max(0, end.start() - _LOOK_AROUND) : end.start()])
    word = _LAST_WORD.search(before, concurrent=False)[0]
    refers_to_number = following[0].isdigit() and word.istitle() and len(word) <= 3  # No. 5, Fig. 2
    return not (tokenizer.is_abbreviation(word) or refers_to_number)
