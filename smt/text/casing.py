"""How a language writes each folded word in the middle of a sentence.

Chunks are counted in bulk, and only the distinct ones with a capital are tokenised.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from smt.text.characters import composed, is_punctuation
from smt.text.sample import Sampled
from smt.text.tokenizer import Tokenizer

_AT_START = re.compile(r"""[\n.!?:…](?:(?<=\n)|["'”’»)]* )(?:[^\w\s]{1,3} )?(?=(\S+))""")
_OPENERS = "\"'“‘„‚«»‹¿¡"
_PUNCTUATION = _OPENERS + ".,;:!?…”’()[]"
_LINES_AT_ONCE = 2000
MAX_MARKS = 20
# A word with a capital at least this often may be a name, so its source word decides.
_SOMETIMES = 0.25


class CasedForms(NamedTuple):
    usual: dict[str, str]
    """The words that usually have a capital."""
    doubtful: dict[str, str]
    """The words that have one at times, or were seen only where any word would."""


def learn_forms(lines: Sequence[str], tokenizer: Tokenizer) -> CasedForms:
    chunks, at_start = _count_chunks(lines)
    small: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    first: Counter[str] = Counter()
    for chunk, count in chunks.items():
        if chunk == chunk.lower() and "'" not in chunk and "’" not in chunk:
            small[chunk.strip(_PUNCTUATION)] += count
            continue
        starts = count if chunk[0] in _OPENERS else min(count, at_start[chunk])
        for start, end in tokenizer.cut(chunk):
            form = chunk[start:end]
            if form == form.lower():
                small[tokenizer.fold(form)] += count
            elif starts and form[1:] == form[1:].lower():
                first[form] += starts
                capital[form] += count - starts
            else:
                capital[form] += count
            starts = starts if is_punctuation(form[0] + form[-1]) else 0
    return _choose_forms(small, +capital, first, tokenizer.fold)


def _count_chunks(lines: Sequence[str]) -> tuple[Counter[str], Counter[str]]:
    """How often each chunk occurs, and how often at the start of a sentence."""
    chunks: Counter[str] = Counter()
    at_start: Counter[str] = Counter()
    for n in range(0, len(lines), _LINES_AT_ONCE):
        batch = lines[n : n + _LINES_AT_ONCE]
        text = composed("\n" + "\n".join([line for line in batch if not line.isupper()] or batch))
        chunks.update(text.split())
        at_start.update(_AT_START.findall(text))
    return chunks, at_start


def _choose_forms(
    small: Counter[str], capital: Counter[str], first: Counter[str], fold: Callable[[str], str]
) -> CasedForms:
    forms = CasedForms({}, {})
    for form, count in capital.most_common():
        word = fold(form)
        if word not in forms.usual and word not in forms.doubtful:
            share = count / (count + small[word])
            if share >= _SOMETIMES:
                (forms.usual if share > 0.5 else forms.doubtful)[word] = form
    # A word seen only at the start is written like the words seen only once elsewhere.
    once = [sum(count == 1 for count in counts.values()) for counts in (small, capital)]
    for form in first:
        word = fold(form)
        if not (word in small or word in forms.usual or word in forms.doubtful):
            (forms.usual if once[1] > once[0] else forms.doubtful)[word] = form
    return forms


def contexts(before: str, word: str, after: str, capital_follows: bool) -> tuple[str, ...]:
    """Names for a word's surroundings, the most telling first."""
    return f"{word} before {after}", f"{word} after {before}", f"{word} {capital_follows:d}"


def learn_exceptions(sample: Sequence[Sequence[Sampled]], usual: dict[str, str]) -> dict[str, str]:
    """The contexts in which a word leaves its usual form, as `new` does before `york`."""
    inside = [
        (line[n - 1].word, token, line[n + 1].word if n + 1 < len(line) else "")
        for line in sample
        for n, token in enumerate(line)
        if n and not is_punctuation(line[n - 1].word[0])
    ]
    varying = {t.word for _, t, _ in inside if t.text != usual.get(t.word, t.text.lower())}
    seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for before, token, after in inside:
        if token.word in varying:
            for context in contexts(before, token.word, after, after in usual):
                seen[token.word, context][token.text] += 1
    exceptions = {}
    for (word, context), forms in seen.items():
        [(form, count)] = forms.most_common(1)
        is_clear = count >= 2 and 3 * count > 2 * forms.total()
        if is_clear and form != usual.get(word, form.lower()):
            exceptions[context] = form
    return exceptions


def learn_capitals(
    sample: Sequence[Sequence[Sampled]], usual: dict[str, str], tokenizer: Tokenizer
) -> dict[str, bool]:
    """Which runs of marks give a capital to words that otherwise have none."""
    counts: Counter[tuple[str, bool]] = Counter()
    for line in sample:
        marks = last_word = ""
        for _, text, word, kind, is_mark in line:
            if is_mark:
                marks += kind if len(marks) < MAX_MARKS else ""
                continue
            is_cased = text[0].isupper() or text[0].islower()
            if is_cased and not last_word:
                counts["", text[0].isupper()] += 1
            elif is_cased and marks and word not in usual:
                is_after_abbreviation = marks == "." and tokenizer.is_abbreviation(last_word)
                counts[marks, text[0].isupper()] += not is_after_abbreviation
            marks, last_word = "", text
    learned: dict[str, bool] = {}
    for (marks, is_capital), count in counts.most_common():
        if count >= 3 or not marks:
            learned.setdefault(marks, is_capital)
    return learned
