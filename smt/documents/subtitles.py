"""SubRip (SRT) and WebVTT. Numbers, times, settings, notes and styles stay.

Each speaker's turn in a cue is a unit, with all its lines. A sentence that runs on into the next
cue is one unit too, and its translation is shared out among the cues as its source was.
"""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import regex

from smt.documents.document import Document, Lazy, Original, spliced
from smt.documents.units import Code, Markup, Piece, Text, Unit
from smt.documents.wrapping import broken_like

_MOST_CUES_A_SENTENCE = 4
_LONGEST_PAUSE_SECONDS = 1.5
_TIME = r"(?:(\d{1,9}):)?(\d\d?):(\d\d?)(?:[,.:](\d{1,3}))?"
_TIMING = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}")
_STARTS_AS_TIMING = re.compile(r"\s*\d+:\d\d:\d\d[,.]\d")
_LINE = re.compile(r"[^\r\n]+")
_NEWLINE = r"(?:\r\n?|\n)"
_BLANK_LINE = re.compile(r"\n\r?\n|\r\r")
_DASH = r"(?:[-‐–—](?![-\d])|>>|&gt;&gt;)[ \t]*+"
# Italics that close and open again at the end of a line are one stretch.
_SAME_STYLE = rf"</(?P<style>[biu])>[ \t]*+{_NEWLINE}[ \t]*+<(?P=style)>"
_SIGN_OF_TURN = re.compile(r"[-‐–—\[()♪:]|>>|&gt;|<v")
# Subtitles for the deaf name sounds and speakers, and mark songs. None is part of a sentence.
_SOUND = r"(?<![\w,\]][ ]?)[\[(][^\[\]()\r\n]{1,80}[\])]"
_STARTS_APART = rf"♪|{_SOUND}(?![ \t]*+[(\p{{Ll}}])|\p{{Lu}}[\p{{Lu}} ]{{1,30}}+:"
_SRT_TAG = r"</?(?i:[bius]|font)(?:[ \t][^<>\r\n]*+)?>|\{\\[^{}\r\n]*+\}"
_ANY_TAG = re.compile("<[^<>]*+>")
_WORD_JOINER = "\u2060"
_CODE = "\0"


class _Dialect:
    def __init__(self, tag: str, unescape: Callable[[str], str], escape: Callable[[str], str]):
        self.unescape, self.escape = unescape, escape
        self.token = re.compile(rf"\r\s*+|\n\s*+|{_SAME_STYLE}|{tag}")
        self.lead = re.compile(rf"(?P<tags>(?:{tag})*+)(?P<dash>{_DASH})")
        self.turn = regex.compile(
            rf"(?<=\S)[ \t]*+{_NEWLINE}\s*+(?=(?:{tag})*+(?:{_DASH}|{_STARTS_APART}))"
            r"|(?<=\S)\s*+(?=<v[ .])|(?<=[.!?])[ ](?=[-–][ ])"
            rf"|(?<={_SOUND})\s++(?!\p{{Ll}})|(?<=\p{{Lu}}{{2}}:)\s++"
        )
        self.plain = re.compile(
            rf"(?P<before>(?:{tag})*+)(?P<dash>{_DASH})?(?P<inner>(?:{tag})*+)"
            rf"(?P<words>(?:[^<{{]++|{_SAME_STYLE})++)(?P<after>(?:</\w+>)*+)"
        )


# SRT has no escapes, so an invisible character breaks up text that would be read as markup.
_SRT = _Dialect(
    _SRT_TAG,
    partial(re.compile(f"{_WORD_JOINER}(?<=[<{{-].)").sub, ""),
    partial(re.compile(r"<(?=/?[A-Za-z])|\{(?=\\)|--(?=>)").sub, rf"\g<0>{_WORD_JOINER}"),
)
_VTT = _Dialect(
    r"<[^<>\r\n]*+>",
    partial(re.compile(r"&#?\w{1,32};").sub, lambda reference: html.unescape(reference[0])),
    partial(html.escape, quote=False),
)


class _Turn(NamedTuple):
    """What one speaker says in one cue: where it is written, and when it is shown."""

    start: int
    end: int
    shown: float
    hidden: float


def read(original: Original) -> Document:
    decoded = original.decoded()
    text, dialect = decoded.text, _VTT if decoded.text.lstrip().startswith("WEBVTT") else _SRT
    timings = _timings(original, text, dialect)

    def markup() -> Iterator[Markup]:
        done = 0
        for sentence in _sentences(text, _turns(text, timings, dialect), dialect):
            yield text[done : sentence[0].start]
            yield _unit(text, sentence, dialect, decoded.line_end)
            done = sentence[-1].end
        yield text[done:]

    return spliced(decoded, Lazy(markup(), len(timings)))


def _timings(original: Original, text: str, dialect: _Dialect) -> list[re.Match[str]]:
    lines = [line for line in _LINE.finditer(text) if _is_timing(line[0], dialect)]
    if text.strip() and not lines and dialect is _SRT:
        problem = "there are no subtitles, with times such as 00:00:01,000 --> 00:00:02,500."
        raise original.error(text, 0, problem)
    if wrong := next((line for line in lines if not _TIMING.match(line[0])), None):
        problem = "these times cannot be read. Write them as 00:00:01.000 --> 00:00:02.500."
        raise original.error(text, wrong.start(), problem)
    return lines


def _turns(text: str, timings: list[re.Match[str]], dialect: _Dialect) -> Iterator[_Turn]:
    for line, following in pairwise([*timings, None]):
        assert line
        times = _TIMING.match(line[0])
        assert times
        shown, hidden = _seconds(*times.groups("0")[:4]), _seconds(*times.groups("0")[4:])
        cue = text[line.end() : following.start() if following else None]
        if dialect is _VTT:
            cue = _BLANK_LINE.split(cue, 1)[0]
        elif following:
            cue = _without_number(cue)
        start, end = line.end() + len(cue) - len(cue.lstrip()), line.end() + len(cue.rstrip())
        gaps = dialect.turn.finditer(text, start, end, concurrent=False)
        for gap in gaps if _SIGN_OF_TURN.search(cue) else ():
            yield _Turn(start, gap.start(), shown, hidden)
            start = gap.end()
        if start < end:
            yield _Turn(start, end, shown, hidden)


def _is_timing(line: str, dialect: _Dialect) -> bool:
    """Whether it was meant as one. In SRT an arrow may be text."""
    if "-->" in line and (dialect is _VTT or line.lstrip()[:1].isdigit()):
        return True
    return dialect is _SRT and bool(_STARTS_AS_TIMING.match(line))


def _without_number(cue: str) -> str:
    """The next cue's number is the line above its times, if it is digits or follows a blank."""
    *rest, last = cue.rstrip().splitlines(keepends=True) or [""]
    is_apart = len(rest) > 1 and rest[-1].isspace()
    return "".join(rest) if is_apart or last.strip().isdecimal() else cue


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return 3600 * int(hours) + 60 * int(minutes) + float(f"{int(seconds)}.{fraction}")


def _sentences(text: str, turns: Iterator[_Turn], dialect: _Dialect) -> Iterator[list[_Turn]]:
    def runs_on(turn: _Turn, following: _Turn) -> bool:
        """Only cues of one style throughout are joined, since a tag cannot cross to another."""
        pause = following.shown - turn.hidden
        if text[turn.end - 1] in ".!?" or not 0 <= pause <= _LONGEST_PAUSE_SECONDS:
            return False
        first, second = (dialect.plain.fullmatch(text, t.start, t.end) for t in (turn, following))
        return bool(
            first
            and second
            and not second["dash"]
            and first["before"] + first["inner"] == second["before"]
            and first["after"] == second["after"]
            and (first["words"][-1].isalnum() or first["words"][-1] == ",")
            and second["words"][0].islower()
        )

    sentence: list[_Turn] = []
    for turn in turns:
        if sentence and not (len(sentence) < _MOST_CUES_A_SENTENCE and runs_on(sentence[-1], turn)):
            yield sentence
            sentence = []
        sentence.append(turn)
    if sentence:
        yield sentence


def _unit(text: str, turns: list[_Turn], dialect: _Dialect, line_end: str) -> Unit:
    edges = [edge for turn in turns for edge in (turn.start, turn.end)]
    if len(turns) > 1:  # The tags on both sides of a cut between cues belong to the cut.
        plain = (dialect.plain.fullmatch(text, turn.start, turn.end) for turn in turns)
        edges[1:-1] = [edge for found in plain if found for edge in found.span("words")][1:-1]
    cues = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    cuts = [text[start:end] for start, end in zip(edges[1::2], edges[2::2], strict=False)]
    lead = dialect.lead.match(cues[0])
    pieces = [*_pieces(lead["tags"], dialect), Code("anchor", lead["dash"])] if lead else []
    pieces += _pieces(cues[0][lead.end() if lead else 0 :], dialect)
    for cut, cue in zip(cuts, cues[1:], strict=True):
        pieces += Text(" ", cut), *_pieces(cue, dialect)
    bare = [_ANY_TAG.sub("", cue) for cue in cues]
    return Unit(pieces, partial(_write, bare, cuts, dialect, line_end))


def _pieces(cue: str, dialect: _Dialect) -> Iterator[Piece]:
    done = 0
    for token in dialect.token.finditer(cue):
        text = cue[done : token.start()]
        yield Text(dialect.unescape(text), text)
        if token["style"] or token[0].isspace():
            yield Text("" if text.endswith(" ") else " ", token[0])
        elif named := re.match(r"<(/?)([A-Za-z]+)", token[0]):
            yield Code("close" if named[1] else "open", token[0], named[2].lower())
        else:
            yield Code("anchor", token[0], "time" if token[0][1].isdigit() else "")
        done = token.end()
    yield Text(dialect.unescape(cue[done:]), cue[done:])


def _write(
    cues: list[str], cuts: list[str], dialect: _Dialect, line_end: str, parts: list[str | Code]
) -> str:
    text = "".join(dialect.escape(part) if isinstance(part, str) else _CODE for part in parts)
    before, words, after = text.partition(text.strip(_CODE + " ") or text or " ")
    written = before
    for cue, share, cut in zip(cues, broken_like(cues, words), [*cuts, after], strict=True):
        lines = broken_like(_LINE.findall(cue) or [""], share or "…")
        written += line_end.join(filter(str.strip, lines)) + cut
    codes = [part for part in parts if isinstance(part, Code)]
    # Karaoke's times must rise, wherever their words have gone.
    times = iter(sorted(str(code.markup) for code in codes if code.name == "time"))
    markups = (next(times) if code.name == "time" else str(code.markup) for code in codes)
    return "".join(text + next(markups, "") for text in written.split(_CODE))
