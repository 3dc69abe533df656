"""ARPA files, as KenLM reads and writes them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TextIO

import numpy as np

from smt.core.arrays import F32, I32
from smt.core.errors import InputError, ModelError
from smt.core.numbering import Numbering, pair_keys
from smt.lm.automaton import Automaton, build
from smt.lm.ngrams import START, Level, Ngrams
from smt.text.vocabulary import Vocabulary

MAX_ORDER = 12
_MARKER_NAMES = ("<unk>", "<s>", "</s>")
_ESCAPES = {name: f"&lt;{name[1:-1]}&gt;" for name in _MARKER_NAMES}
_UNESCAPES = {escaped: name for name, escaped in _ESCAPES.items()}
_ENTITIES = {"\r": "&#13;", "\0": "&#0;", "&": "&amp;"}
_LETTERS = {entity: letter for letter, entity in _ENTITIES.items()}
# An ampersand is escaped only where it would be read as the start of one of our own escapes.
_AS_ESCAPE = r"(?=(?:amp;)*(?:lt;(?:unk|/?s)&gt;|#13;|#0;))"
_RESERVED = re.compile(rf"[\r\0]|&{_AS_ESCAPE}")
_ENTITY = re.compile(rf"&#13;|&#0;|&amp;{_AS_ESCAPE}")
_FIELD = re.compile(r"[^ \t\r]+")
_COUNT = re.compile(r"ngram(\d{1,3})=(\d{1,12})")
_SECTION = re.compile(r"\\(\d{1,3})-grams:")
_LN_10 = math.log(10)
_LOG10_MISSING_UNKNOWN = -100.0
_LOG10_START = -99.0

_Rows = tuple[I32, F32, F32]
"""One section: [n-gram, n] word ids, log probabilities and log back-offs."""


def write_arpa(lm: Automaton, vocabulary: Vocabulary, file: TextIO) -> None:
    names = [_escape(word) for word in vocabulary.words] + list(_MARKER_NAMES)
    firsts = lm.states["first_arc"]
    origins = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
    bounds = firsts[lm.order_starts]
    log10, backoffs = lm.arcs["log_probability"] / _LN_10, lm.states["log_backoff"] / _LN_10
    log10[len(names) + START] = _LOG10_START

    file.write("\\data\\\n")
    file.writelines(f"ngram {n}={count}\n" for n, count in enumerate(np.diff(bounds), 1))
    histories = {0: ""}
    for n in range(1, lm.order + 1):
        file.write(f"\n\\{n}-grams:\n")
        rows = slice(bounds[n - 1], bounds[n])
        first_own_state, longer = int(lm.order_starts[n]), {}
        columns = origins, lm.arcs["word"], lm.arcs["next_state"], log10
        arcs = zip(*(column[rows].tolist() for column in columns), strict=True)
        for origin, word, state, log_probability in arcs:
            if origin not in histories or not 0 <= word < len(names):
                raise ModelError("The language model is damaged. Train the model again.")
            text = histories[origin] + names[word]
            if state >= first_own_state:
                longer[state] = text + " "
                text += f"\t{backoffs[state]:.6f}"
            file.write(f"{log_probability:.6f}\t{text}\n")
        histories = longer
    file.write("\n\\end\\\n")


def _escape(word: str) -> str:
    return _ESCAPES.get(word) or _RESERVED.sub(lambda found: _ENTITIES[found[0]], word)


def _unescape(name: str) -> str:
    return _UNESCAPES.get(name) or _ENTITY.sub(lambda found: _LETTERS[found[0]], name)


def read_arpa(
    lines: Iterable[str], name: str, fold: Callable[[str], str]
) -> tuple[Automaton, Vocabulary]:
    """Read a model. Words are folded, and the likeliest spelling of each stands for it."""
    sections = _sections(lines, name)
    unigrams = next(sections)
    words = [fields[0] for _, fields, _, _ in unigrams]
    if not {"<s>", "</s>"} <= set(words):
        raise InputError(f"{name} lacks <s> or </s> among its unigrams, which ARPA requires.")
    ids, vocabulary = _number_words(unigrams, fold)
    if "<unk>" not in words:
        unigrams.append((0, ["<unk>"], _LOG10_MISSING_UNKNOWN, 0.0))
    rows = [_to_arrays(unigrams, 1, ids, name)]
    rows += [_to_arrays(section, n, ids, name) for n, section in enumerate(sections, 2)]
    while not len(rows[-1][1]):
        rows.pop()
    return build(_levels(rows, len(vocabulary))), vocabulary


_Entry = tuple[int, list[str], float, float]
"""A line number, its words, its log10 probability and its log10 back-off."""


def _sections(lines: Iterable[str], name: str) -> Iterator[list[_Entry]]:
    declared: list[int] = []
    entries: list[_Entry] = []
    order = -1
    for number, line in enumerate(lines, 1):
        fields = _FIELD.findall(line)
        if not fields or (order < 0 and fields != ["\\data\\"]):
            continue
        if order > 0 and not fields[0].startswith("\\"):
            entries.append(_entry(fields, order, number, name))
            continue
        heading = "".join(fields)
        if order < 0:
            order = 0
        elif order == 0 and (count := _COUNT.fullmatch(heading)) and len(declared) < MAX_ORDER:
            declared.append(int(count[2]))
        else:
            section = _SECTION.fullmatch(heading)
            follows = section and int(section[1]) == order + 1 <= len(declared)
            if not (follows or (heading == "\\end\\" and order and not any(declared[order:]))):
                raise InputError(
                    f"{name}, line {number}: {heading[:40]!r} is out of place in ARPA."
                )
            if order and len(entries) != declared[order - 1]:
                raise InputError(
                    f"{name} declares {declared[order - 1]} {order}-grams and has {len(entries)}."
                )
            if order:
                yield entries
            if not follows:
                return
            order, entries = order + 1, []
    missing = "\\data\\" if order < 0 else "\\end\\"
    raise InputError(f"{name} has no {missing} line, so it is cut short or not an ARPA file.")


def _entry(fields: list[str], order: int, number: int, name: str) -> _Entry:
    try:
        log_probability = float(fields[0])
        (backoff,) = map(float, fields[order + 1 :] or ["0"])
    except ValueError:
        log_probability = backoff = math.nan
    if len(fields) <= order or not (log_probability <= 0 and abs(backoff) < 1e30):
        raise InputError(
            f"{name}, line {number}: expected a log probability of 0 or less, "
            f"{order} word(s) and an optional finite back-off."
        )
    return number, fields[1 : order + 1], max(log_probability, -1e30), backoff


def _number_words(
    unigrams: Sequence[_Entry], fold: Callable[[str], str]
) -> tuple[dict[str, int], Vocabulary]:
    folded: dict[str, int] = {}
    ids = {}
    for _, (word,), _, _ in unigrams:
        if word not in (*_MARKER_NAMES, "<UNK>"):
            ids[word] = folded.setdefault(fold(_unescape(word)), len(folded))
    ids |= {marker: len(folded) + n for n, marker in enumerate(_MARKER_NAMES)}
    ids["<UNK>"] = ids["<unk>"]  # as KenLM takes it
    return ids, Vocabulary(list(folded))


def _to_arrays(entries: Sequence[_Entry], order: int, ids: dict[str, int], name: str) -> _Rows:
    words = np.fromiter((ids.get(word, -1) for entry in entries for word in entry[1]), np.int32)
    if (words < 0).any():
        number = entries[int(np.argmin(words)) // order][0]
        raise InputError(f"{name}, line {number}: a word here is not among the unigrams.")
    logs = (np.array([entry[2:] for entry in entries]).reshape(-1, 2) * _LN_10).astype(np.float32)
    likeliest_first = np.argsort(-logs[:, 0], kind="stable")
    logs = logs[likeliest_first]
    return words.reshape(-1, order)[likeliest_first], logs[:, 0], logs[:, 1]


def _levels(rows: list[_Rows], words: int) -> list[Level]:
    """Link each n-gram to its context and suffix, adding those that a pruned file leaves out."""
    grams, log_probability, log_backoff = rows[0]
    _, firsts = np.unique(grams[:, 0], return_index=True)
    levels = [Level(Ngrams.unigrams(words), log_probability[firsts], log_backoff[firsts])]
    # For each section, the number of the n-gram that starts at each column of each row.
    windows = [grams for grams, _, _ in rows]
    for n in range(2, len(rows) + 1):
        own_grams, log_probability, log_backoff = rows[n - 1]
        longer = range(n - 1, len(rows))
        context = np.concatenate([windows[k][:, :-1].ravel() for k in longer])
        suffix = np.concatenate([windows[k][:, 1:].ravel() for k in longer])
        word = np.concatenate([rows[k][0][:, n - 1 :].ravel() for k in longer])
        numbers, firsts = Numbering().add(pair_keys(context, word))
        for k in longer:
            height, width = len(windows[k]), windows[k].shape[1] - 1
            taken, numbers = np.split(numbers, [height * width])
            windows[k] = taken.reshape(height, width)
        ngrams = Ngrams(context[firsts], word[firsts], suffix[firsts])
        below, listed = levels[-1], firsts[firsts < len(own_grams)]
        logs = below.log_backoff[ngrams.context] + below.log_probability[ngrams.suffix]
        backoffs = np.zeros_like(logs)
        logs[: len(listed)], backoffs[: len(listed)] = log_probability[listed], log_backoff[listed]
        levels.append(Level(ngrams, logs, backoffs))
    return levels
