"""From the drafts of a line's sentences to its text, with its codes and the space at its edges."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from smt.text.characters import has_letter
from smt.text.codes import CLASS_TOKEN
from smt.text.inline import Segment
from smt.text.projection import put_back
from smt.text.surface import Surface, TargetToken
from smt.translator.drafts import Draft
from smt.translator.engine import Engine
from smt.translator.source import spans_of
from smt.translator.translation import Translation
from smt.translator.word import Role

Links = list[tuple[int, int]]

_SIGNS = frozenset("%#&_")
_SYMBOLS = frozenset("[]<>=+*|^~")
_SIGN_OF_NOTATION = re.compile(r"[][<>=+*|^~]|[A-Z](?<=\w.)| - ")


def written(
    segment: Segment, drafts: Sequence[Draft], surface: Surface, engine: Engine
) -> Translation:
    line = segment.line
    if not drafts:
        return Translation(line if segment.pairs or line.isspace() else "", [], drafts, engine)
    return with_codes(segment, rendered(segment, drafts, surface, engine), links_through_phrases)


def with_codes(
    segment: Segment, translation: Translation, links_of: Callable[[Translation], Links]
) -> Translation:
    """From that of the plain text."""
    line = segment.line
    if segment.pairs or segment.accelerator or segment.is_message:
        source, links = spans_of(segment.plain, translation.source), links_of(translation)
        text, spans = put_back(segment, source, translation.text, translation.spans, links)
        translation = replace(translation, text=text, spans=spans)
    if line[0].isspace() or line[-1].isspace():
        indent = len(line) - len(line.lstrip())
        text = line[:indent] + translation.text + line[len(line.rstrip()) :]
        spans = [(start + indent, end + indent) for start, end in translation.spans]
        translation = replace(translation, text=text, spans=spans)
    return translation


def rendered(
    segment: Segment, drafts: Sequence[Draft], surface: Surface, engine: Engine
) -> Translation:
    """That of the plain text."""
    tokens = [token for draft in drafts for token in draft.tokens]
    if (
        engine.offers
        and (spellings := engine.offers.examples.spellings)
        and not segment.prose.isupper()
    ):
        tokens = [_spelled(token, spellings) for token in tokens]
    if _SIGN_OF_NOTATION.search(segment.plain) and not surface.tokenizer.tokenized:
        _keep_notation(tokens, drafts)
    if segment.codes:
        _set_codes_apart(tokens, drafts)
    if (segment.codes or segment.pairs or segment.accelerator) and any(
        token.word in _SIGNS for token in tokens
    ):
        tokens = [_spelled(token, segment.escapes) for token in tokens]
    return Translation(*surface.render(tokens, segment.prose), drafts, engine)


def _spelled(token: TargetToken, spellings: Mapping[str, str]) -> TargetToken:
    is_learned = token.verbatim is None and token.word in spellings
    return token._replace(verbatim=spellings[token.word]) if is_learned else token


def _keep_notation(tokens: list[TargetToken], drafts: Sequence[Draft]) -> None:
    """No language's habits tell how to write `[[HH:]MM:]ss`, `a - b` or `HTTPS`."""
    source = [word for draft in drafts for word in draft.source]
    copies = {j: i for i, j in _linked_pieces(drafts) if tokens[j].word == source[i].folded}
    chunks = [*accumulate(not word.is_attached for word in source)]
    notation = {chunk for chunk, word in zip(chunks, source, strict=True) if word.text in _SYMBOLS}
    is_shouted = all(word.text == word.text.upper() for word in source)
    for j, i in copies.items():
        word, is_last = source[i], i + 1 == len(source)
        if word.text[1:] != word.text[1:].lower() and not (is_shouted or tokens[j].verbatim):
            tokens[j] = tokens[j]._replace(verbatim=word.text)
        stands_alone = not (word.is_attached or is_last or source[i + 1].is_attached)
        is_symbol = word.text in _SYMBOLS or (word.text == "-" and stands_alone)
        if i and (is_symbol or (chunks[i] in notation and copies.get(j - 1) == i - 1)):
            tokens[j] = tokens[j]._replace(space_before=not word.is_attached)
        if is_symbol and not is_last and j + 1 < len(tokens):
            # A mark that the translation has added clings as the language has it.
            following = tokens[j + 1]
            if copies.get(j + 1) == i + 1 or has_letter(following.word) or following.verbatim:
                tokens[j + 1] = following._replace(space_before=not source[i + 1].is_attached)


def _set_codes_apart(tokens: list[TargetToken], drafts: Sequence[Draft]) -> None:
    """Placeholders are written like words. Round markup, space and capitals follow the source."""
    source = [word for draft in drafts for word in draft.source]
    for i, j in _linked_pieces(drafts):
        role = source[i].role
        if tokens[j].verbatim is None:
            continue
        if role == Role.PLACEHOLDER:
            tokens[j] = tokens[j]._replace(word=CLASS_TOKEN)
        elif role in (Role.MARKUP, Role.BREAK):
            tokens[j] = tokens[j]._replace(word="", space_before=not source[i].is_attached)
            if i + 1 < len(source) and j + 1 < len(tokens):
                after = source[i + 1]
                may_start = role == Role.BREAK and has_letter(after.text[0])
                capital = after.text[0].isupper() if may_start else None
                space = not after.is_attached
                tokens[j + 1] = tokens[j + 1]._replace(space_before=space, capital=capital)


def _linked_pieces(drafts: Sequence[Draft]) -> Iterator[tuple[int, int]]:
    """(source word, target token), both counted from the start of the line."""
    words = tokens = 0
    for draft in drafts:
        for i, j in zip(draft.source_of, draft.token_of, strict=True):
            if min(i, j) >= 0:
                yield words + i, tokens + j
        words, tokens = words + len(draft.source), tokens + len(draft.tokens)


def links_through_phrases(translation: Translation) -> Links:
    """Its links, and one to each inserted word from every source word of its phrase."""
    inserted = set(translation.inserted)
    more = [
        (source_token[i], target_token[n])
        for draft, source_token, target_token in (translation.placed() if inserted else ())
        for words, pieces, _ in draft.derivations.phrases(draft.row)
        for n in pieces
        if target_token[n] in inserted
        for i in words
    ]
    return translation.links + more
