"""From drafts that begin with the typed words to text that begins with the typed characters."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain

from smt.phrases.bitext import UNLINKED
from smt.text.codes import CLASS_TOKEN
from smt.text.inline import Segment
from smt.text.projection import put_back
from smt.text.surface import Surface, TargetToken
from smt.text.tokenizer import Span, Tokenizer
from smt.translator.completion.typed import Typed
from smt.translator.drafts import Draft, join_morphs
from smt.translator.engine import Engine
from smt.translator.language import Language
from smt.translator.source import spans_of
from smt.translator.translation import Translation
from smt.translator.word import CODES
from smt.translator.writing import links_through_phrases, rendered


def with_typed_tokens(draft: Draft, typed: Typed, token_of: list[int], target: Language) -> Draft:
    """The draft with the tokens that were typed. `token_of` has that of each of their pieces."""
    tokens = [TargetToken(token.word, token.text) for token in typed.tokens]
    first = token_of.index(len(tokens) - 1) if typed.is_open else len(token_of)
    rest, rest_of = join_morphs(draft.pieces[first:], target.segmentation)
    if typed.is_open and rest and rest_of[0] == 0 and rest[0].word.startswith(tokens[-1].word):
        tokens.pop()
    else:
        first = len(token_of)
        rest, rest_of = join_morphs(draft.pieces[first:], target.segmentation)
    later = [j if j == UNLINKED else len(tokens) + j for j in rest_of]
    return draft._replace(tokens=tokens + rest, token_of=token_of[:first] + later)


def continued(
    typed: Typed, drafts: Sequence[Draft], surface: Surface, engine: Engine
) -> tuple[Translation, bool]:
    """The translation, and whether it has a space where one was typed."""
    source, count = typed.left, len(typed.tokens)
    if source.codes:
        drafts = _with_codes_left(drafts, typed)
    plain = rendered(source, drafts, surface, engine)
    head, spans, cut = typed.text, [token.span for token in typed.tokens], 0
    if count:
        start, cut = plain.spans[count - 1]
        if typed.is_open:
            head += _ending(typed.tokens[-1].text, plain.text[start:cut], engine.target.tokenizer)
            spans[-1] = spans[-1][0], len(head)
    fits = not typed.ends_in_space or not plain.spans[count:] or plain.spans[count][0] > cut
    if typed.ends_in_space and plain.spans[count:]:
        cut = plain.spans[count][0]

    rest, later = plain.text[cut:], [(start - cut, end - cut) for start, end in plain.spans[count:]]
    if source.pairs or source.accelerator or source.is_message:
        rest, later = _with_tags_left(source, plain, rest, later)
    spans += [(len(head) + start, len(head) + end) for start, end in later]
    text, edge = head + rest, source.line[len(source.line.rstrip()) :]
    text += "" if text.endswith(edge) else edge
    return replace(plain, text=text, spans=spans), fits or not count


def _ending(begun: str, word: str, tokenizer: Tokenizer) -> str:
    """What the word has after the letters that were typed, whatever their case and encoding."""
    folded = tokenizer.fold(begun)
    ends = (end for end in range(len(word) + 1) if tokenizer.fold(word[:end]) == folded)
    ending = word[next(ends, len(word)) :]
    return tokenizer.upper(ending) if begun.isupper() and len(begun) > 1 else ending


def _with_codes_left(drafts: Sequence[Draft], typed: Typed) -> Sequence[Draft]:
    """The search may have taken one code for another, or passed one over.

    Then those that are left fill the rest's places for codes in order, and any more come first.
    """
    codes = {word.text for draft in drafts for word in draft.source if word.role in CODES}
    tokens, count = [token for draft in drafts for token in draft.tokens], len(typed.tokens)
    places = [j for j in range(count, len(tokens)) if tokens[j].verbatim in codes]
    left = [
        TargetToken(CLASS_TOKEN, word.text, None if not word.is_wall else not word.is_attached)
        for word in typed.codes_left
    ]
    if sorted(str(tokens[j].verbatim) for j in places) == sorted(str(one.verbatim) for one in left):
        return drafts
    new = [[token] for token in tokens]
    for j in reversed(places):
        new[j] = [left.pop()] if left else []
    new[count - 1] += left
    sizes = [0, *accumulate(len(draft.tokens) for draft in drafts)]
    return [_replaced(draft, new[sizes[n] : sizes[n + 1]]) for n, draft in enumerate(drafts)]


def _replaced(draft: Draft, new: list[list[TargetToken]]) -> Draft:
    """Each token gives way to any number of others, and the first of them has its pieces."""
    firsts = [0, *accumulate(map(len, new))]
    token_of = [UNLINKED if j == UNLINKED or not new[j] else firsts[j] for j in draft.token_of]
    return draft._replace(tokens=[*chain(*new)], token_of=token_of)


def _with_tags_left(
    source: Segment, plain: Translation, rest: str, spans: list[Span]
) -> tuple[str, list[Span]]:
    """A pair whose words have all been typed is closed at once."""
    count, source_spans = len(plain.spans) - len(spans), spans_of(source.plain, plain.source)
    links = [(i, j - count) for i, j in links_through_phrases(plain) if j >= count]
    to_come = [source_spans[i] for i, _ in links]
    pairs = [
        pair
        if (spans and pair.start == pair.end and pair.opening)
        or any(pair.start < end and start < pair.end for start, end in to_come)
        else pair._replace(start=0, end=0)
        for pair in source.pairs
    ]
    accelerator = source.accelerator if any(map(str.isalpha, rest)) else None
    source = source._replace(pairs=pairs, accelerator=accelerator)
    return put_back(source, source_spans, rest, spans, links)
