"""The decoder's output for one sentence, as words that are ready to be written."""

from collections.abc import Sequence
from typing import NamedTuple

from smt.decode.derivations import Derivations
from smt.phrases.bitext import UNLINKED
from smt.text.characters import has_digit
from smt.text.codes import CLASS_TOKEN
from smt.text.segment.segmentation import Segmentation, is_prefix, is_suffix, letters_of
from smt.text.surface import TargetToken
from smt.text.tokenizer import Tokenizer
from smt.text.vocabulary import UNKNOWN
from smt.translator.language import Language, OpenVocabulary
from smt.translator.unknown import WordOption
from smt.translator.word import Role, Word, encloses

_SIGN_LIKE = frozenset("-–.,:")
"""Marks that would change a number if they were joined to it."""


class Draft(NamedTuple):
    source: Sequence[Word]
    pieces: list[TargetToken]
    """The decoder's target words, some of which may be morphs."""
    source_of: list[int]
    """The source word that each piece comes from, or UNLINKED."""
    tokens: list[TargetToken]
    """Whole words."""
    token_of: Sequence[int]
    """The token that each piece went into, or UNLINKED for one that was left out."""
    derivations: Derivations
    row: int
    word_options: Sequence[WordOption]
    """What the first options of `derivations` stand for. The others are the phrase table's."""

    @property
    def score(self) -> float:
        return float(self.derivations.score[self.row])


def drafts_of(
    derivations: Derivations,
    sentences: Sequence[Sequence[Word]],
    word_options: Sequence[WordOption],
    vocabulary: OpenVocabulary,
    target: Language,
) -> list[list[Draft]]:
    """Each sentence's drafts, best first."""
    words = vocabulary.words(derivations.words.ids.tolist())
    sources, starts = derivations.source_of_word.tolist(), derivations.words.starts.tolist()
    option_of = derivations.steps["option"][derivations.step_of_word]
    has_word_options = derivations.words.totals(option_of < len(word_options)).tolist()
    class_token = target.vocabulary.index.get(CLASS_TOKEN, UNKNOWN)
    has_class_token = derivations.words.totals(derivations.words.ids == class_token).tolist()

    drafts: list[list[Draft]] = [[] for _ in sentences]
    for row, sentence in enumerate(derivations.sentence.tolist()):
        source, here = sentences[sentence], slice(starts[row], starts[row + 1])
        source_of = sources[here]
        pieces = [
            TargetToken(word, None, None, source[i].text if i >= 0 else None)
            for word, i in zip(words[here], source_of, strict=True)
        ]
        if has_word_options[row]:
            used = option_of[here].tolist()
            options = [word_options[n] if n < len(word_options) else None for n in used]
            _keep_literals(pieces, source_of, options, source, target.tokenizer)
        if has_class_token[row]:
            _fill_placeholders(pieces, source_of, source)
        joined = join_morphs(pieces, target.segmentation)
        drafts[sentence].append(
            Draft(source, pieces, source_of, *joined, derivations, row, word_options)
        )
    return drafts


def join_morphs(
    pieces: list[TargetToken], segmentation: Segmentation
) -> tuple[list[TargetToken], Sequence[int]]:
    """Copies and glossary terms take no affixes, and an affix with no stem is left out."""
    if not segmentation:
        return pieces, range(len(pieces))
    runs: list[list[int]] = []
    for n, piece in enumerate(pieces):
        is_free = n and piece.verbatim is None and pieces[n - 1].verbatim is None
        if not (is_free and segmentation.joins(pieces[n - 1].word, piece.word)):
            runs.append([])
        runs[-1].append(n)
    tokens: list[TargetToken] = []
    token_of = [UNLINKED] * len(pieces)
    for run in runs:
        stems = [pieces[n] for n in run if not _is_affix(pieces[n])]
        if not stems:
            continue
        text = "".join([letters_of(pieces[n].word) for n in run]) if run[1:] else stems[0].word
        token_of[run[0] : run[-1] + 1] = [len(tokens)] * len(run)
        tokens.append(stems[0]._replace(word=text, space_before=pieces[run[0]].space_before))
    return tokens, token_of


def _is_affix(piece: TargetToken) -> bool:
    return piece.verbatim is None and (is_prefix(piece.word) or is_suffix(piece.word))


def _keep_literals(
    pieces: list[TargetToken],
    source_of: Sequence[int],
    options: Sequence[WordOption | None],
    source: Sequence[Word],
    tokenizer: Tokenizer,
) -> None:
    """Give copies and glossary terms their own spelling, and the spacing that was typed."""
    for n, (i, option) in enumerate(zip(source_of, options, strict=True)):
        last = options[n - 1] if n else None
        if option is None or option.text is None or (option is last and source_of[n - 1] == i):
            continue
        if option.origin in ("glossary", "respelled"):
            end = -1
            for k, token in enumerate(tokenizer.tokens(option.text)):
                space = None if k == 0 else token.start > end
                pieces[n + k] = TargetToken(token.word, option.text[token.start : token.end], space)
                end = token.end
            continue
        _copy(pieces, n, source, i, option.text)


def _fill_placeholders(
    pieces: list[TargetToken], source_of: Sequence[int], source: Sequence[Word]
) -> None:
    for n, i in enumerate(source_of):
        if pieces[n].word == CLASS_TOKEN and i != UNLINKED:
            _copy(pieces, n, source, i, source[i].text)


def _copy(pieces: list[TargetToken], n: int, source: Sequence[Word], i: int, text: str) -> None:
    pieces[n] = pieces[n]._replace(verbatim=text)
    if (
        n
        and source[i].role != Role.PLACEHOLDER
        and has_digit(text)
        and pieces[n - 1].word in _SIGN_LIKE
    ):
        pieces[n] = pieces[n]._replace(space_before=True)
    # Marks beside a copy, as in `@name` or `5*`, stay as they were if they stay beside it.
    for k, j in ((n, i), (n + 1, i + 1)):
        if not (0 < k < len(pieces) and 0 < j < len(source)):
            continue
        as_typed = (pieces[k - 1].word, pieces[k].word) == (source[j - 1].folded, source[j].folded)
        opens = source[i].role == Role.PLACEHOLDER and source[j].text in ("(", "[")
        if as_typed and (opens or not _is_punctuation(source[j - 1], source[j])):
            pieces[k] = pieces[k]._replace(space_before=not source[j].is_attached)


def _is_punctuation(*words: Word) -> bool:
    """The spacing of these is the target language's to decide."""
    return any(word.text in ",.;:!?" or encloses(word.text) for word in words)
