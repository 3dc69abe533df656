"""From folded words back to text, with the case and spacing of the language's own corpus."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, Self

import regex

from smt.core.arrays import U8
from smt.core.store import Contents, Stored, pack_strings
from smt.text.cache import Cache
from smt.text.casing import MAX_MARKS, contexts, learn_capitals, learn_exceptions, learn_forms
from smt.text.characters import composed, has_letter
from smt.text.sample import Sampled, letters_before_apostrophes, take_sample
from smt.text.sentences import SENTENCE_END
from smt.text.spacing import (
    CLOSING,
    QUOTES,
    gap_between,
    is_mark,
    kind_of,
    learn_gaps,
    quote_kind,
)
from smt.text.tokenizer import Span, Tokenizer

_ENDS_SENTENCE = regex.compile(rf"(?<!\.){SENTENCE_END}(?<!…)[^,;:.]*$")
_FIRST_WORD = re.compile(r"\W*(\w*)")
_OPENS_QUOTE = regex.compile(r"""(?<!\w)[\p{Quotation_Mark}](?=\s?\w)|[「『“]""")
_AFTER_QUOTE = regex.compile(r"[\p{Quotation_Mark}\p{Ps}\p{Pe}](?<!\w['’]) ?(\w+)")
_ORDINARY = regex.compile(r"\p{Ll}[\p{Ll}\p{M}'’-]*(?: .*)?")
_FEWEST_SAME, _SHARE_SAME = 4, 0.25


class TargetToken(NamedTuple):
    """One token of a translation."""

    word: str
    """Folded."""
    verbatim: str | None = None
    """Text to write exactly, except that an ordinary word gets a capital to start a sentence."""
    space_before: bool | None = None
    """None leaves it to the language's habits."""
    source_text: str | None = None
    """The source word that it translates, as typed."""
    capital: bool | None = None
    """Whether a sentence starts here. None leaves it to the marks before it."""


class _Writing(NamedTuple):
    """All that writing one word needs, worked out when the word first comes up."""

    form: str
    as_name: str | None
    """Its form if the source word is a name."""
    kind: str
    is_mark: bool
    varies: bool
    """Some contexts give it another form."""


@dataclass
class Surface:
    tokenizer: Tokenizer
    words: list[str] = field(default_factory=list)
    """The words that can have capitals, sorted so that loading builds no table."""
    forms: list[str] = field(default_factory=list)
    """For each, its usual form, or a space and its form as a name."""
    exceptions: dict[str, str] = field(default_factory=dict)
    capital_after: dict[str, bool] = field(default_factory=dict)
    """Whether a run of marks is followed by a capital. The empty run is the start of a line."""
    gaps: dict[str, str] = field(default_factory=dict)
    apostrophes: str = "''"
    """The style inside a word, then the style of one that stands alone."""
    possessive_letters: str = ""
    """After a word that ends in one of these, an apostrophe need not be a quote mark."""

    def __post_init__(self) -> None:
        self._varying = {context.partition(" ")[0] for context in self.exceptions}
        self._writings = Cache(self._look_up, item_bytes=20)
        self._gaps = Cache(self._gap, item_bytes=1)

    @classmethod
    def learn(cls, lines: Sequence[str], tokenizer: Tokenizer, more: Sequence[str] = ()) -> Self:
        """Learn from a language's raw lines. `more` lines teach only the case of words."""
        usual, doubtful = learn_forms([*lines, *more], tokenizer)
        forms = usual | {word: f" {form}" for word, form in doubtful.items()}
        sample = take_sample(lines, tokenizer)
        neighbours = (pair for line in sample for pair in pairwise(line))
        return cls(
            tokenizer,
            sorted(forms),
            [forms[word] for word in sorted(forms)],
            learn_exceptions(sample + take_sample(more, tokenizer), usual),
            learn_capitals(sample, usual, tokenizer),
            learn_gaps((left.kind, right.kind, right.gap) for left, right in neighbours),
            _apostrophes(token for line in sample for token in line if "'" in token.word),
            letters_before_apostrophes(sample),
        )

    def render(
        self, tokens: Sequence[TargetToken], source_line: str = ""
    ) -> tuple[str, list[Span]]:
        """The text, and each token's span in it. The source's prose decides capitals."""
        opening = _FIRST_WORD.match(source_line)
        first_word = opening[1] if opening else ""
        has_capitals = self.capital_after.get("", False)
        shouts = has_capitals and source_line.isupper() and _is_shouted(source_line)
        is_start = has_capitals and not first_word.islower()
        capitalises = is_start or (has_capitals and not source_line.islower())
        is_close = has_capitals and not source_line.islower() and _is_close_to_source(tokens)
        writings, gaps = self._writings, self._gaps
        text = marks = last_word = left = open_quotes = ""
        spans: list[Span] = []
        for word, verbatim, space_before, source_text, capital in tokens:
            if capital is not None:
                is_start, marks, last_word = capital and has_capitals, "", ""
            form, as_name, kind, is_punctuation, varies = writings[word]
            if verbatim is not None:
                form = verbatim
            elif shouts and not is_punctuation:
                form = self.tokenizer.upper(form)
            elif is_close and source_text != first_word and word == (source_text or "").lower():
                form = source_text or form
            elif varies and (exception := self._exception(tokens, len(spans))):
                form = exception
            elif as_name and source_text and source_text != first_word and source_text[0].isupper():
                form = as_name
            if is_punctuation:
                if kind in QUOTES:
                    n = len(spans)
                    if kind == "'" and self._is_possessive(tokens, n, open_quotes, source_line):
                        kind = CLOSING + kind
                    else:
                        kind, open_quotes = quote_kind(kind, open_quotes, n + 1 == len(tokens))
                marks += kind if len(marks) < MAX_MARKS else ""
            else:
                if marks and last_word:
                    is_start = (
                        capitalises
                        and self._starts_sentence(last_word, marks)
                        and not _is_small_after_quote(source_text, source_line)
                    )
                if is_start:
                    form = self._capitalised(form)
                is_start, marks, last_word = False, "", form
            if not spans:
                pass
            elif space_before is not None:
                text += " " if space_before else ""
            else:
                text += gaps[left, kind]
            start = len(text)
            text += form
            spans.append((start, len(text)))
            left = kind
        return text, spans

    def capitalised(self) -> set[str]:
        """The words that mostly have a capital in the middle of a sentence."""
        return {word for word, form in zip(self.words, self.forms, strict=True) if form[0] != " "}

    def _look_up(self, word: str) -> _Writing:
        n = bisect_left(self.words, word)
        stored = self.forms[n] if self.words[n : n + 1] == [word] else word
        stored = stored.replace("’", "'").replace("'", self.apostrophes[word == "'"])
        as_name = stored[1:] if stored.startswith(" ") else None
        form = self.tokenizer.fold(as_name).replace("'", self.apostrophes[0]) if as_name else stored
        return _Writing(
            form,
            as_name,
            kind_of(word, self.tokenizer.clitics),
            is_mark(word),
            word in self._varying,
        )

    def _exception(self, tokens: Sequence[TargetToken], n: int) -> str | None:
        before = tokens[n - 1].word if n else ""
        after = tokens[n + 1].word if n + 1 < len(tokens) else ""
        form = self._writings[after].form
        for context in contexts(before, tokens[n].word, after, form != form.lower()):
            if context in self.exceptions:
                return self.exceptions[context]
        return None

    def _gap(self, kinds: tuple[str, str]) -> str:
        return " " if self.tokenizer.tokenized else gap_between(*kinds, self.gaps)

    def _is_possessive(
        self, tokens: Sequence[TargetToken], n: int, open_quotes: str, source_line: str
    ) -> bool:
        """It follows a word that may take one, and the source has no quote or it has no partner."""
        if not (n and tokens[n - 1].word.endswith(tuple(self.possessive_letters))):
            return False
        marks = sum(token.word in ("'", "‘") for token in tokens[n:]) + ("'" in open_quotes)
        return marks % 2 == 1 or not _OPENS_QUOTE.search(source_line)

    def _capitalised(self, form: str) -> str:
        if not _ORDINARY.fullmatch(form, concurrent=False):
            return form
        first = self.tokenizer.upper("i") if form[0] == "i" else form[0].title()
        return composed(first + form[1:])

    def _starts_sentence(self, last_word: str, marks: str) -> bool:
        if marks == "." and self.tokenizer.is_abbreviation(last_word):
            return False
        learned = self.capital_after.get(marks)
        return bool(_ENDS_SENTENCE.search(marks, concurrent=False)) if learned is None else learned

    def contents(self) -> Contents:
        return {
            "tokenizer": self.tokenizer.contents(),
            "words": pack_strings(self.words),
            "forms": pack_strings(self.forms),
            "exceptions": _pack_table(self.exceptions),
            "gaps": _pack_table(self.gaps),
            "capital_after": [marks for marks, is_so in self.capital_after.items() if is_so],
            "small_after": [marks for marks, is_so in self.capital_after.items() if not is_so],
            "apostrophes": self.apostrophes,
            "possessive_letters": self.possessive_letters,
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        words, forms = stored.strings("words"), stored.strings("forms")
        stored.require(len(stored.value("apostrophes", str)) == 2, "apostrophes is not a pair")
        stored.require(len(words) == len(forms), "words and forms differ in number")
        capital_after = dict.fromkeys(map(str, stored.value("capital_after", list)), True)
        return cls(
            Tokenizer.restore(stored.part("tokenizer")),
            words,
            forms,
            _table(stored.strings("exceptions")),
            capital_after | dict.fromkeys(map(str, stored.value("small_after", list)), False),
            _table(stored.strings("gaps")),
            stored.value("apostrophes", str),
            stored.value("possessive_letters", str),
        )


def _is_shouted(line: str) -> bool:
    """An acronym alone, or in a script that has no case, is not a line in capitals."""
    capitals = sum(map(str.isupper, line))
    return capitals >= 4 and 2 * capitals > sum(map(has_letter, line))


def _is_close_to_source(tokens: Sequence[TargetToken]) -> bool:
    """Many known words are their own translations, as in a related dialect, so capitals are too."""
    same = [word for word, text, _, source, _ in tokens if word == source and text is None]
    return sum(map(str.isalpha, same)) >= max(_FEWEST_SAME, _SHARE_SAME * len(tokens))


def _is_small_after_quote(word: str | None, line: str) -> bool:
    """The writer has shown that no sentence starts at this quote mark or bracket."""
    return bool(word and word[0].islower() and word in _AFTER_QUOTE.findall(line, concurrent=False))


def _apostrophes(tokens: Iterable[Sampled]) -> str:
    counts = Counter((token.word == "'", "’" in token.text) for token in tokens)
    return "".join(
        "’" if counts[alone, True] > counts[alone, False] else "'" for alone in (False, True)
    )


def _pack_table(table: dict[str, str]) -> U8:
    return pack_strings([text for item in table.items() for text in item])


def _table(strings: list[str]) -> dict[str, str]:
    return dict(zip(strings[::2], strings[1::2], strict=True))
