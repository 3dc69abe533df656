"""What a code is: text that a program reads, and that a translation must carry over unchanged.

Codes are known by shape alone, whatever the language. Where prose may have the same shape, as in
`100%ig`, `and/or` or `z.B.`, it is taken for prose.
"""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import regex

from smt.text import fluent, icu
from smt.text.cache import Cache
from smt.text.characters import UNSPACED_SCRIPT

CLASS_TOKEN = "<0/>"
"""What models know every placeholder as. It is one itself, so it reserves no text."""


class Kind(Enum):
    PLACEHOLDER = auto()
    """It acts as a word: `%s`, `{name}`, `<2/>`, a URL, a path, a code span."""
    TAG = auto()
    """It may be one of a pair. Otherwise it is fixed."""
    FIXED = auto()
    """It is no word, and stays between the same words: an entity, `%%`, `[X12X]`."""
    BREAK = auto()
    r"""It is fixed, and a sentence may end at it: `\n`, `<br>`, `</p>`, a key of Fluent's."""
    SYNTAX = auto()
    """It opens, divides or closes the branches of an ICU message."""


class Code(NamedTuple):
    kind: Kind
    start: int
    end: int


_W = rf"[\w--{UNSPACED_SCRIPT}]"
_ENDS = r"(?![\p{Latin}0-9_])"
_AFTER_ESCAPE = r"(?<=\\[nrt])"
_ATTRIBUTES = r"""(?:\s(?:"[^"<]*+"|[^<>])*+)?"""
_BLOCKS = "br|hr|p|div|h[1-6]|[ou]l|li|d[ltd]|table|t[rdh]|t(?:head|body|foot)|blockquote|title"

_CONVERSION = r"""
    [-+\#0'_^]{0,5} (?:\d{1,9}|\*(?:\d+\$)?)? (?:\.(?:\d{1,9}|\*(?:\d+\$)?)?(?=[a-z<]|[EFG]))?
    (?: (?:hh|ll|I32|I64|[hlLqjzt])[diouxXn] | [lL][aefgAEFGcs] | [EO][a-zA-Z] | :+z
      | <PRI\w{1,12}> | [a-zA-Z@] )
"""
_PRINTF = rf"""
      %[A-Za-z_][A-Za-z0-9_]{{2,60}}%(?![\w(%]) | %\#@\w{{1,60}}@ | %\d![a-z]{{1,3}}!
    | % (?:\d{{1,3}}\$ | \([^()%]{{1,100}}\) | <\w{{1,60}}>) {_CONVERSION}
    | %L\d\d? | (?<!\d) % (?![-']\p{{L}}{{4}}) {_CONVERSION} | %[sd@](?!\p{{L}})
    | (?<!\d\s?) %[ ][\d.]{{0,9}}l{{0,2}}[df] (?![\w'’])
    | %\d++ (?![-–.,]\d)
"""
_BRACES = r"""
      \{\{\{[^{}]{1,200}\}\}\} | \$?\{\{[^{}]{1,200}\}\} | ''\{\w{1,60}\}''
    | [$\#]\{[^{}]{1,200}\} | <%=[^%]{1,200}%> | \\\([\w.]{1,60}\)
    | [$%\#]? \{ (?: (?:[^{}\s]|\{\w{0,60}\}){0,100}+
                   | [ ]*+ (?: [$-]?[\w.-]{1,100} | "[^"{}]{0,100}" ) [ ]*+
                   | [ ]*+ [\w-]{1,60} \( [^{}]{0,200}
                   | \w{0,60} : [^{}\s]?[ ][^{}\s]{0,20}(?<!\w\w)
                   | [ ]*+ \w{1,60} [ ]*+ , [ ]*+ (?:number|date|time|spellout|ordinal|duration)
                     [^{}]{0,200}
                 ) \}
"""
# After the shell's come those of i18next, Vue, Drupal and Laravel. `@name` is a user's too.
_VARIABLE = r"""
      (?<![A-Z0-9]) \$
      (?: t\([^()]{1,200}\) | [A-Za-z_][A-Za-z0-9_]*+ (?:\$(?!\w))? | \(\w{1,60}\) )
    | (?<![^\s("'“„«>])
      (?: @ (?:\.[a-z]+)? :? [A-Za-z_] (?:[.-]?[A-Za-z0-9_])*+
        | :[a-z] (?:-?[A-Za-z0-9_])++ (?::(?!\S))? )
      (?!\p{Latin})
"""
_ENDING = rf"(?: (?:[-_][A-Za-z0-9]++)*+ (?:\.[a-z]{{2,4}}+)+ {_ENDS} )"
# As in `%sx%s`, `%H:%M`, `%dpx` or `page_{n}.txt`, what clings to a field belongs to it.
# Repeats of a named group are bounded, since their cost grows with the square of their number.
_FIELDS = rf"""
    (?: (?<![\w-]) [A-Za-z][A-Za-z0-9_-]{{0,60}}+ (?: (?<=_) | (?=(?&field){_ENDING}) ) )?
    (?P<field> {_PRINTF} | {_BRACES} | {_VARIABLE} ) (?: [-:/._x×T]? (?&field) ){{0,50}}+
    (?: {_ENDING} | %% | [€£¥] | °[CF]? | (?: (?:_[A-Za-z0-9]++)++ | [A-Za-z]{{1,2}} ) {_ENDS} )?
"""

_STEP = rf"(?:[{_W}.~*+@-]|(?&field))"
_URL = r"""
    (?:[a-z]{2,12}://|www\.|mailto:) [!\#-;=?-\[\]-~\p{Latin}]* [A-Za-z0-9/=\#_~}\p{Latin}-]
"""
_ADDRESS = r"[A-Za-z0-9][\w.+-]{0,63} @ [A-Za-z0-9-]+ (?:\.[A-Za-z0-9-]+)+"
# It has a root, or two folders and a final slash.
_PATH = rf"""
    (?: (?:~|\.\.?|\$[A-Z_]+)?/(?=[A-Za-z._%{{$]) | [A-Za-z]:[\\/] | \\\\(?=\w+\\)
      | (?=[a-z._][\w.-]{{0,60}}+(?:/\w[\w.-]{{0,60}}+){{1,20}}+/) )
    (?:{_STEP}|[/\\]){{1,2000}} (?<![.-])
"""
# A file, a domain or a dotted name. After one or two letters, a final dot makes an abbreviation.
_FILE = rf"""
    (?: {_STEP}{{1,60}}+ (?:/|\\(?![nrt])) ){{0,20}}
    (?: {_W}[{_W}-]{{2,}}+ | {_W}{{1,2}}+ (?=\.\w{{3}}(?!\.)|\.\w\w(?![\w.])) )
    (?: (?:\.[{_W}-]+)* \.(?:[a-z][a-z0-9_]*+|7z) | (?<=[A-Z0-9]{{3}})\.[A-Z]{{3}} ) {_ENDS}
    (?: \(\) | /(?:{_STEP}|[/?=&\#]){{0,2000}}(?<![.?]) )?
"""
_EXTENSION = rf"\*?\.[a-z][a-z0-9_]+ (?:\.[a-z]+)* {_ENDS} | \*\.\w+"
# A dash may open speech, so a short option is one letter or has no vowel.
_OPTION = rf"""
      --[a-z][a-z0-9]*+ (?:[-_][A-Za-z0-9]++)*+
      (?: =<[a-z-]+> | =[^\s<]*[\w\]}}/] | \[=\w+\] )? {_ENDS}
    | - (?: [a-z] | [[a-z]--[aeiouy]]{{2,5}} | (?<=[\w,\s]\s-|[\[(|'‘]-)[A-Z] | [A-Z](?=,\s-) )
      (?![\w-]|['’]\w)
"""
_IDENTIFIER = rf"""
      (?: __[A-Za-z]\w*__ | _?[A-Za-z][A-Za-z0-9]*+(?:_++[A-Za-z0-9]++)++ ) (?:\(\))? {_ENDS}
    | [A-Za-z][A-Za-z0-9]*+ (?:\(\)|\+\+)
"""
_SHORTCUT = rf"(?:[A-Z][A-Za-z]{{2,6}}\+){{1,3}} [A-Z0-9][A-Za-z0-9]*+ {_ENDS}"
_NAMES = rf"""
      (?: (?<![A-Za-z]) | {_AFTER_ESCAPE} ) {_URL}
    | (?: (?<![{_W}\p{{Pe}}\p{{Sc}}%°.+/\\-]) | {_AFTER_ESCAPE} )
      (?: {_ADDRESS} | {_PATH} | {_FILE} | {_EXTENSION} | {_IDENTIFIER} | {_SHORTCUT}
        | (?P<option> {_OPTION} ) (?:/(?&option)){{0,9}} )
"""
_CODE_SPAN = rf"""
      (?<![{_W}`]) (?::[a-z:]{{1,30}}:)?
      (?P<ticks>`{{1,3}}+) [^`\s][^`]{{0,500}}+ (?<!\s) (?P=ticks) (?!\p{{Latin}})
    | <(?P<element>code|kbd|samp|var){_ATTRIBUTES}> [^<]*+ </(?P=element)>
"""
CODE = rf"""
      (?P<FIXED> %% (?:(?:\(\w+\))?[A-Za-z](?!\p{{L}}))? | && | --?> | \[X\d+X\]
               | \{{%[^{{}}]{{1,500}}%\}} | <%(?!=)[^%]{{1,500}}%> | <[!?][^<>]*+>
               | &(?:[A-Za-z][A-Za-z0-9]{{1,31}}|\#\d{{1,7}}|\#[xX][0-9A-Fa-f]{{1,6}}); )
    | (?P<PLACEHOLDER> <\d+/> | {_CODE_SPAN} | {_NAMES} | {_FIELDS} )
    | (?P<BREAK> (?:\\[nrt])++ | </?(?i:{_BLOCKS}){_ATTRIBUTES}/?> )
    | (?P<TAG> </?(?:[A-Za-z][\w:.-]*+{_ATTRIBUTES}|\d+)/?> )
    | (?P<FIXED> \\(?:u[0-9A-Fa-f]{{4}}|x[0-9A-Fa-f]{{2}}|[0-7]{{1,3}}|[A-Za-z]+|[\\"']) )
"""
"""For `regex.VERBOSE | regex.V1`. Each outer group is named after a kind."""

_SIGN_OF_CODE = re.compile(
    r"""[%{<&$\\`_/@\[*+.:(-]
    (?: (?<![.:(-]) | (?<=\.)\w | (?<!\w-)(?<=-)[-A-Za-z>] | (?<!\w:)(?<=:)[a-z] | (?<=\()\) )""",
    re.VERBOSE,
)
_CHUNK = re.compile(r"\S+")
_MAY_HOLD_SPACE = re.compile(r"[{`]|<(?!/\w+>|\d+/?>|\w\w?>)|%(?:\(|$)|\$t\(|^-[A-Z],")
_SIGN_OF_USAGE = re.compile(
    r"-(?:(?<![\w-]-)(?:-[a-z]|\w [A-Z]{2})|>(?<=[A-Z] ->)|>(?<=[A-Z]->))"
    r"|%s \[|\]\.\.\.(?<=[A-Z]....)"
)
_METAVARIABLE = re.compile(r"\b[A-Z](?:[A-Z0-9]++|(?! \w|['’]))\b")
_ICU_KINDS = {"syntax": Kind.SYNTAX, "argument": Kind.PLACEHOLDER, "quoted": Kind.FIXED}
_DIRECTIVE = re.compile(r"\A[^%:]*+%(?!\w{3,}%(?![\w(%])|L\d)[-+# \d$.*']*+[A-Za-z@(<]")
_UNNUMBERED = re.compile(r"%(?![(%{]|<[a-z]|\d+\$|\d+(?![\w.]))|\{[:!}]")


@cache
def _pattern() -> "regex.Pattern[str]":
    """It is slow to compile, and most text never needs it."""
    word_in_tags = "[A-Za-z]{1,40}+<"  # It starts no code, and is quicker to tell.
    return regex.compile(f"(?!{word_in_tags}) (?:{CODE})", regex.VERBOSE | regex.V1)


def may_hold_code(text: str) -> bool:
    return bool(_SIGN_OF_CODE.search(text))


def find_codes(text: str) -> list[Code]:
    return [*_found[text]] if may_hold_code(text) else []


def _find(text: str) -> list[Code]:
    syntax = [Code(_ICU_KINDS[part], start, end) for part, start, end in icu.parts(text)]
    syntax = syntax or [Code(Kind.BREAK, *span) for span in fluent.syntax(text)]
    codes = _with_others(text, syntax, _by_shape)
    is_usage = _SIGN_OF_USAGE.search(text) and not text.isupper()
    return _with_others(text, codes, _metavariables) if is_usage else codes


def _with_others(
    text: str, codes: list[Code], find: Callable[[str, int, int], Iterator[Code]]
) -> list[Code]:
    """With those that are found between them."""
    found, start = [], 0
    for code in codes:
        found += [*find(text, start, code.start), code]
        start = code.end
    return [*found, *find(text, start, len(text))]


# The memory and then the decoder ask about each line of a batch.
_found = Cache(_find, item_bytes=100, limit=1 << 20)


def _by_shape(text: str, start: int, end: int) -> Iterator[Code]:
    """The pattern is slow, so it tries only the chunks that show a sign of code."""
    for chunk in _CHUNK.finditer(text, start, end):
        if chunk[0].isalpha() or not may_hold_code(chunk[0]):
            continue
        stop = end if _MAY_HOLD_SPACE.search(chunk[0]) else chunk.end()
        for match in _pattern().finditer(text, chunk.start(), stop, concurrent=False):
            yield Code(Kind[match.lastgroup], *match.span())
        if stop == end:
            return


def _metavariables(text: str, start: int, end: int) -> Iterator[Code]:
    """Words in capitals, as in `-o FILE`, `[OPTION]...` or `Z -> A`."""
    return (Code(Kind.PLACEHOLDER, *m.span()) for m in _METAVARIABLE.finditer(text, start, end))


def split_lines(text: str) -> list[str]:
    """A message with branches stays whole, however many lines it takes."""
    lines = text.split("\n")
    if len(lines) == 1 or not (icu.parts(text) or fluent.syntax(text)):
        return lines
    groups: list[list[str]] = []
    depth = 0
    for line in lines:
        if not depth:
            groups.append([])
        groups[-1].append(line)
        depth = max(0, depth + line.count("{") - line.count("}"))
    return ["\n".join(group) for group in groups]


def is_code(word: str) -> bool:
    """It is or holds one. Entities do not count: tokenised corpora spell their marks with them."""
    if not may_hold_code(word):
        return False
    unfolded = word.replace("[x", "[X").replace("x]", "X]")
    return any(word[code.start] != "&" for code in find_codes(unfolded))


def is_markup(word: str) -> bool:
    """A code that is no word."""
    codes = find_codes(word)
    return bool(codes) and codes[0][1:] == (0, len(word)) and codes[0].kind != Kind.PLACEHOLDER


def is_printf(placeholder: str) -> bool:
    """In its message, `%` must be written `%%`. That is not so with `%1` or `%NAME%`."""
    return bool(_DIRECTIVE.search(placeholder))


def is_unnumbered(placeholder: str) -> bool:
    """Like `%s` and `{}`, it is filled by its place among the others."""
    return bool(_UNNUMBERED.search(placeholder))
