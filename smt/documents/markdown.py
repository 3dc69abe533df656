"""Markdown: CommonMark with GitHub's extensions and front matter, as markdown-it reads it.

Its tokens say on which lines a block lies. Within a block, their lengths give their places.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.utils import unescapeAll
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from smt.documents.document import Document, Lazy, Original, spliced
from smt.documents.html import Elements
from smt.documents.markdown_fragments import Fragments
from smt.documents.markdown_writing import EMPHASIS, escaped_title, write, write_above_dashes
from smt.documents.prose import LINK, boundary, flowing, segmented
from smt.documents.units import Code, Markup, Piece, Text, Writer, escaping

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=[#\[]|[^\s:=][^\n:=]*[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z)"
)
# What site generators add: footnotes, citations, wiki links, templates, attributes and mathematics.
_EXTENSION = re.compile(
    r"""(?P<anchor>\[\^[^\s\[\]]++\]|\{[#:][^{}\n]*+\})
    | (?P<boundary>\{%[^{}]*+(?<=%)\}|\{\{[<%][^{}]*+\}\})
    | (?:\[\[[^\[\]\n]++\]\]|\[-?@[^\[\]]++\])(?![(\[]) | \{\{[^{}]*+\}\}
    | \$\$[^$]++\$\$ | \$(?!\s)[^$\n`]++(?<!\s)\$(?!\w)""",
    re.VERBOSE,
)
_DIRECTIVE = r"(?::::|!!!|\?\?\?)[^\n]*+\n?"
_OPENING = re.compile(rf"\[[ xX]\]\s++|\[!\w++\][+-]?\s*+|{_DIRECTIVE}|: +")
_ADDRESS = r"""[^\s<]*[^\s<?!.,:;*_~'")\]]"""
# Hard line breaks, lines that are no part of their paragraph, bare addresses, and :emoji:.
_IN_TEXT = re.compile(
    rf"  (?<!   ) *+\n|\n(?:{_DIRECTIVE}|: +)|https?://{_ADDRESS}|www\.(?<!\w.{{4}}){_ADDRESS}"
    r"|:(?<!\w:)[a-z][\w+-]*+:(?!\w)"
)
_TEMPLATED_ADDRESS = re.compile(r"\]\(\{[{%][^()\n]*+\)")
_SIGN = re.compile(r"[\\`*_~\[<&${]")
_LINES_OF_WORDS = re.compile(r"(?:[^\W\d_][^\n]*+\n)++(?=\n|\Z)")
_TITLE = re.compile(r"""[ \t\n](["'])((?:(?!\1)[^\\\r\n]|\\.)*+)\1\s*+\)?\s*+\Z""")


def read(original: Original) -> Document:
    decoded = original.decoded()
    front_matter = found[0] if (found := _FRONT_MATTER.match(decoded.text)) else ""
    reader = _Reader(decoded.text[len(front_matter) :])
    tokens = _BLOCKS.parse(reader.text, reader.definitions)
    blocks = sum(token.type == "inline" for token in tokens)
    return spliced(decoded, Lazy(chain([front_matter], reader.markup(tokens)), blocks))


def _plain_paragraph(state: StateBlock, first: int, _end: int, _silent: bool) -> bool:
    """No other block has lines that all begin with letters, so no other rule need be tried."""
    if state.level or not (found := _LINES_OF_WORDS.match(state.src, state.bMarks[first])):
        return False
    state.line = first + found[0].count("\n")
    token = state.push("inline", "", 0)
    token.content, token.map = found[0].rstrip(" \t\n"), [first, state.line]
    return True


def _extension(state: StateInline, silent: bool) -> bool:
    if not (found := _EXTENSION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push(found.lastgroup or "word", "", 0).content = found[0]
    state.pos = found.end()
    return True


def _measured(rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
    """The last token that the rule makes is told how much of the source it took."""
    start, count = state.pos, len(state.tokens)
    is_found = rule(state, silent)
    if len(state.tokens) > count:
        state.tokens[-1].meta["length"] = state.pos - start
    return is_found


def _parser(deepest: int) -> MarkdownIt:
    options = {
        "inline_definitions": True,
        "strikethrough_single_tilde": True,
        "maxNesting": deepest,
    }
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.disable(["inline", "text_join", "newline", "footnote_ref"])
    parser.block.ruler.before("table", "plain_paragraph", _plain_paragraph)
    parser.inline.ruler.before("link", "extension", _extension)
    for name in "link", "image", "autolink":
        parser.inline.ruler.at(name, partial(_measured, getattr(rules_inline, name)))
    parser.inline.ruler.at("backticks", partial(_measured, rules_inline.backtick))
    # Nothing is rendered, so no address is unsafe or needs encoding.
    vars(parser).update(validateLink=lambda _: True, normalizeLink=str, normalizeLinkText=str)
    return parser


# Brackets that never close cost time in proportion to the depth allowed.
_BLOCKS, _INLINE = _parser(100), _parser(10)


class _Source:
    """A block's text, without what begins its lines, to be taken bit by bit as it is written."""

    def __init__(self, lines: list[str], gaps: list[str]) -> None:
        self.text, self.position, self._gaps = "\n".join(lines), 0, iter(gaps)

    def take(self, length: int) -> str:
        taken = self.text[self.position : self.position + length]
        self.position += length
        *lines, last = taken.split("\n")
        return "".join(map(str.__add__, lines, self._gaps)) + last


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [*(line.start() for line in _LINE.finditer(text)), len(text)]
        self.definitions: dict[str, Any] = {}
        self.elements, self.fragments = Elements(), Fragments(text)
        self.write = partial(write, parse=self.parse)
        self.write_above_dashes = partial(write_above_dashes, parse=self.parse)
        self.done = 0

    def parse(self, inline: str) -> list[Token]:
        # Its spaces will be gone by the time that the link is read.
        inline = _TEMPLATED_ADDRESS.sub(lambda found: found[0].replace(" ", "-"), inline)
        return _INLINE.inline.parse(inline, _INLINE, self.definitions, [])

    def markup(self, tokens: list[Token]) -> Iterator[Markup]:
        opening = plain = Token("paragraph_open", "p", 1)
        for token in tokens:
            if token.map and token.type == "inline" and token.content:
                lines, spans = self._find(token, opening)
                yield self._skip_to(spans[0][0], spans[-1][1])
                gaps = [self.text[a[1] : b[0]] for a, b in pairwise(spans)]
                writer = self.write_above_dashes if opening.markup == "-" else self.write
                markup = self._inline(_Source(lines, gaps), writer)
                if opening.type == "heading_open":
                    self.fragments.keep_at(markup)
                yield markup
            elif token.map and token.type in ("html_block", "definition"):
                start, end = (self.starts[line] for line in token.map)
                yield self._skip_to(start, end)
                yield self._whole_lines(token, self.text[start:end])
            opening = token if token.nesting > 0 else plain
        yield self.text[self.done :]

    def _skip_to(self, start: int, end: int) -> str:
        skipped, self.done = self.text[self.done : start], end
        return skipped

    def _find(self, token: Token, opening: Token) -> tuple[list[str], list[tuple[int, int]]]:
        """A block's lines of text, and where each is."""
        assert token.map
        is_cell, is_after_hashes = opening.tag in ("td", "th"), "#" in opening.markup
        content = token.content.replace("|", "\\|") if is_cell else token.content
        lines, spans = [line.lstrip(" \t") for line in content.split("\n")], []
        for n, line in enumerate(lines, token.map[0]):
            start, end = max(self.starts[n], self.done), self.starts[n + 1]
            if is_after_hashes:
                start = self.text.index(opening.markup, start) + len(opening.markup)
            find = self.text.index if is_cell or is_after_hashes else self.text.rindex
            start = find(line, start, end)
            spans.append((start, start + len(line)))
        return lines, spans

    def _whole_lines(self, token: Token, lines: str) -> Markup:
        if token.type == "definition":
            return _with_title(lines) if token.meta["title"] else lines
        # The marks of a quotation or a list would be taken for text.
        return self.elements.read(lines) if lines.split() == token.content.split() else lines

    def _inline(self, source: _Source, writer: Writer) -> Markup:
        opening = source.take(found.end()) if (found := _OPENING.match(source.text)) else ""
        depth = len(self.elements.open)
        text = source.text[source.position :]
        has_markup = _SIGN.search(text)
        pieces = (
            self._pieces(iter(self.parse(text)), source)
            if has_markup
            else _texts(len(text), source)
        )
        for piece in pieces:
            if isinstance(piece, str):
                self.elements.add_tag(piece)
            else:
                self.elements.add(piece)
        self.elements.close_down_to(depth)
        return [opening, *segmented(self.elements.take(), partial(flowing, write=writer))]

    def _pieces(self, tokens: Iterator[Token], source: _Source) -> Iterator[Piece | str]:
        """Pieces, and tags of HTML."""
        for token in tokens:
            match token.type:
                case "text":
                    yield from _texts(len(token.content), source)
                case "text_special":
                    yield Text(token.content.strip("\t\r\n") or " ", source.take(len(token.markup)))
                case "hardbreak":
                    yield boundary(source.take(2))
                case "boundary":
                    yield boundary(source.take(len(token.content)))
                case "anchor" | "word" as kind:
                    yield Code(kind, source.take(len(token.content)))
                case "code_inline":
                    yield Code("word", source.take(token.meta["length"]))
                case "html_inline":
                    tag = source.take(len(token.content))
                    # A comment that moved to the start of a line would begin a block of HTML.
                    yield boundary(tag) if tag[1] in "!?" else tag
                case "image":
                    pieces = self._link("![", token.children or [], token, source)
                    image = [Code("word", p) if isinstance(p, str) else p for p in pieces]
                    yield Code("word", flowing(image, self.write))
                case "link_open":
                    *inner, end = _up_to_end(token, tokens)
                    if token.markup == "autolink":
                        yield Code("word", source.take(end.meta["length"]))
                    else:
                        yield from self._link("[", inner, end, source)
                case _:
                    mark = source.take(len(token.markup))
                    yield Code("open" if token.nesting > 0 else "close", mark, EMPHASIS + token.tag)

    def _link(
        self, mark: str, inner: list[Token], last: Token, source: _Source
    ) -> list[Piece | str]:
        end = source.position + last.meta["length"]
        opening, start = source.take(len(mark)), source.position
        pieces = list(self._pieces(iter(inner), source))
        name = LINK + " ".join(source.text[start : source.position].split())
        closing = _with_title(source.take(end - source.position))
        return [Code("open", opening, name), *pieces, Code("close", closing, name)]


def _up_to_end(opening: Token, tokens: Iterator[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        if token.type == "link_close" and token.markup == opening.markup:
            return


def _texts(length: int, source: _Source) -> Iterator[Piece]:
    text, done = source.text[source.position : source.position + length], 0
    for found in (*_IN_TEXT.finditer(text), None):
        if plain := text[done : found.start() if found else None]:
            yield Text(plain.replace("\n", " "), source.take(len(plain)))
        if found:
            markup, done = source.take(len(found[0])), found.end()
            yield boundary(markup) if markup[0].isspace() else Code("word", markup)


def _with_title(markup: str) -> Markup:
    if not (found := _TITLE.search(markup)):
        return markup
    title = flowing([Text(unescapeAll(found[2]), found[2])], escaping(escaped_title))
    return [markup[: found.start(2)], title, markup[found.end(2) :]]
