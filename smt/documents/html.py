"""HTML, cut into tags and text as the WHATWG standard does, and never rebuilt from a tree.

Inline elements are codes in their sentence, and all others end it.
"""

import html
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from smt.corpus.languages import is_language, language_of
from smt.documents.document import Document, Edit, Original, edited, spliced
from smt.documents.prose import LINK, boundary, flowing, segmented
from smt.documents.units import Code, Draft, Markup, Piece, Text, escaping, render

# A page may be a template, whose statements and expressions are never escaped.
_STATEMENT = r"\{%[^{}]*+(?<=%)\}|<%[^%]*+%>"
_EXPRESSION = r"""\{\{[^{}<>&|'"]*+[^{}]++\}\}"""
_TEMPLATE = re.compile(rf"\{{%|<[%?]|{_EXPRESSION}|\{{\{{[^{{}}]*+\Z")
_ATTRIBUTES = rf"""(?:[^<>={{]++|{_STATEMENT}|[<{{]|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+"""
_MARKUP = re.compile(
    rf"""<(?:
      !--(?:-?>|.*?(?:--!?>|\Z)) | !\[CDATA\[.*?(?:\]\]>|\Z) | \?(?:php|=).*?(?:\?>|\Z)
    | (?P<raw>script|style|textarea|xmp|iframe|noembed|noframes)(?=[\s/>]){_ATTRIBUTES}(?<!/)>
      .*?(?=</(?P=raw)[\s/>]|\Z)
    | /?[a-z]{_ATTRIBUTES}>? | [!?/][^>]*+>?
    ) | {_STATEMENT} | {_EXPRESSION} | \{{\#[^{{}}]++(?<=\#)\}}""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
_TAG = re.compile(rf"<(/?)([A-Za-z][^\s/>]*+)({_ATTRIBUTES})")
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++))?""")
_CHARSET = re.compile(
    rb"""(?i)<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?(?!utf-?16)([\w.:-]+)"""
)
_MEANS_WINDOWS = {"iso-8859-1", "latin1", "ascii", "us-ascii"}
_DECIMAL_REFERENCE = re.compile(r"&#0*([0-9]{1,8})[0-9]*")


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_INLINE = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd mark math "
    "nobr q s samp small span strike strong sub sup time tt u var wbr"
)
_CODE = _names("code kbd math pre samp tt var")
_QUOTED = _names("blockquote dd dt li option p td")
_VOID = _names("area base br col embed hr img input link meta source track wbr")
# End tags that may be left out, by the start tags that then end the element.
_ENDS_PARAGRAPH = _names(
    "address article aside blockquote details div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 "
    "header hr main menu nav ol p pre section table ul"
)
_ENDED_BY = {name: {"p"} for name in _ENDS_PARAGRAPH} | {
    "body": {"head"},
    "li": {"p", "li"},
    "option": {"option"},
    **{name: {"p", "dd", "dt"} for name in ("dd", "dt")},
    **{name: {"p", "td", "th"} for name in ("td", "th")},
    **{name: {"p", "td", "th", "tr", "caption"} for name in ("tr", "tbody", "tfoot")},
}
_TEXT_ATTRIBUTES = _names("abbr alt aria-description aria-label label placeholder title")
_TEXT_METADATA = re.compile(r"(?i)(?:og:|twitter:)?(?:title|description|keywords)")


def read(original: Original) -> Document:
    declared = _CHARSET.search(original.data, 0, 1024)
    charset = declared[1].decode().lower() if declared else None
    decoded = original.decoded("cp1252" if charset in _MEANS_WINDOWS else charset)
    elements = Elements(source=original.languages.source)
    markup, target = elements.read(decoded.text), original.target_tag()
    relabel = partial(_relabelled, elements.languages, target) if target else str
    return spliced(decoded, markup, "xmlcharrefreplace", relabel)


def translate_fragment(text: str, translate: Callable[[str], str]) -> str:
    """HTML whose tags are all unchanged, attributes too, as a web client expects."""
    markup = Elements(with_attributes=False).read(text)
    return render(markup, lambda unit: Draft(translate(unit.segment)))


def _relabelled(sources: set[str], target: str, page: str) -> str:
    """Screen readers, hyphenation and search engines go by `lang`, and the layout by `dir`."""

    def relabel(found: re.Match[str]) -> str:
        if not (tag := _TAG.match(found[0])):
            return found[0]
        name, (attributes, values) = tag[2].lower(), _attributes(tag)
        if language_of(values.get("lang", "")) not in sources or _is_kept(name, values, False):
            return found[0]
        new = {"lang": target, "xml:lang": target, "dir": _direction(target)}
        edits = [
            Edit(*old.span(2), f'"{new[key]}"')
            for old in attributes
            if old[2]
            and (key := old[1].lower()) in new
            and values[key][:1].isalpha()
            and values[key] not in ("auto", new[key])
        ]
        if name == "html" and new["dir"] == "rtl" and "dir" not in values:
            edits.append(Edit(tag.start(3), tag.start(3), ' dir="rtl"'))
        return edited(found[0], edits)

    return _MARKUP.sub(lambda found: relabel(found) if "=" in found[0] else found[0], page)


def _direction(language: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language, sep="-").text_direction
    except (UnknownLocaleError, ValueError):
        return "auto"


class _Open(NamedTuple):
    name: str
    is_kept: bool


class Elements:
    """Gathers pieces, and follows the open elements to see which are not to be translated."""

    def __init__(self, *, with_attributes: bool = True, source: str | None = None) -> None:
        self.with_attributes = with_attributes
        self.languages = {language_of(source)} if source and is_language(source) else set()
        """Those to translate from: the model's, and the page's own, whatever it calls that."""
        self.open = [_Open("", False)]
        self._counts: Counter[str] = Counter()
        self._pieces: list[Piece] = []
        self._kept: list[Markup] = []
        self._kept_from = 0
        """The depth of the element that `_kept` begins with."""

    def read(self, text: str) -> list[Markup]:
        done = 0
        for found in _MARKUP.finditer(text):
            if found.end() == len(text) and not set(">}\n") & set(found[0]):  # as in `a <b`
                break
            if done < found.start():
                self.add(_text(text[done : found.start()]))
            self.add_tag(found[0])
            done = found.end()
        self.add(_text(text[done:]))
        # XHTML may not know the name.
        write = _WRITE_NAMED_SPACE if "&nbsp;" in text else _WRITE
        return segmented(self.take(), partial(flowing, write=write))

    def add(self, piece: Piece) -> None:
        if self.open[-1].is_kept:
            self._kept.append(piece.markup)
        else:
            self._release()
            self._pieces.append(piece)

    def add_tag(self, markup: str) -> None:
        if markup.startswith(("{{", "<%=")):
            self.add(Code("word", markup))
        elif not (tag := _TAG.match(markup)):
            is_comment = markup.startswith(("<!--", "{#"))
            self.add(Code("anchor", markup) if is_comment else boundary(markup))
        elif tag[1]:
            self._end(tag[2].lower(), markup)
        else:
            self._start(tag[2].lower(), tag)

    def take(self) -> list[Piece]:
        self._release()
        pieces, self._pieces = self._pieces, []
        return pieces

    def close_down_to(self, depth: int) -> None:
        while len(self.open) > depth:
            self._counts[self.open.pop().name] -= 1

    def _start(self, name: str, tag: re.Match[str]) -> None:
        while self.open[-1].name in _ENDED_BY.get(name, ()):
            self.close_down_to(len(self.open) - 1)
        found, values = _attributes(tag)
        is_kept = _is_kept(name, values, self.open[-1].is_kept)
        if (language := values.get("lang")) and language[0].isalpha():  # A template may fill it.
            if name == "html":
                self.languages.add(language_of(language))
            # As in a quotation, or a menu of languages.
            is_foreign = name in _INLINE | _QUOTED and language_of(language) not in self.languages
            is_kept = is_kept or bool(self.languages and is_foreign)
        markup: Markup = tag.string
        if found and self.with_attributes and not is_kept:
            markup = with_units(tag.string, [a for a in found if _is_text(a[1], name, values)])
        is_unquoted_slash = found and found[-1].end() == tag.end()
        if name in _VOID or (tag[3].endswith("/") and not is_unquoted_slash):
            self.add(_code("anchor" if name in ("wbr", "a") else "word", markup, name))
            return
        if not (is_kept and self.open[-1].is_kept):
            self._release()
            self._kept_from = len(self.open)
        self.open.append(_Open(name, is_kept))
        self._counts[name] += 1
        self.add(_code("open", markup, name))

    def _end(self, name: str, markup: str) -> None:
        self.add(_code("close", markup, name))
        if self._counts[name]:
            depth = next(n for n in reversed(range(len(self.open))) if self.open[n].name == name)
            self.close_down_to(depth)
            if not self.open[-1].is_kept:
                self._release(is_word=depth == self._kept_from and name in _INLINE)

    def _release(self, *, is_word: bool = False) -> None:
        """What was kept becomes one code: a word, if it is one whole inline element."""
        if self._kept:
            self._pieces.append(Code("word", self._kept) if is_word else boundary(self._kept))
            self._kept, self._kept_from = [], 0


def _attributes(tag: re.Match[str]) -> tuple[list[re.Match[str]], dict[str, str]]:
    """As they are written, and their values by name, all in lower case."""
    if not tag[3]:
        return [], {}
    found = list(_ATTRIBUTE.finditer(tag.string, *tag.span(3)))
    return found, {a[1].lower(): (a[2] or "").strip("\"'").lower() for a in reversed(found)}


def _code(kind: Literal["open", "close", "word", "anchor"], markup: Markup, element: str) -> Code:
    name = LINK if element == "a" else element
    return Code(kind, markup, name) if element in _INLINE else boundary(markup)


def _is_kept(element: str, attributes: dict[str, str], is_inside_kept: bool) -> bool:
    if attributes.get("translate") in ("yes", ""):
        return False
    is_marked = attributes.get("translate") == "no" or "notranslate" in attributes.get("class", "")
    is_submitted = element == "option" and "value" not in attributes
    return is_inside_kept or is_marked or is_submitted or element in _CODE


def _is_text(attribute: str, element: str, attributes: dict[str, str]) -> bool:
    attribute = attribute.lower()
    if attribute == "content":
        return bool(
            _TEXT_METADATA.fullmatch(attributes.get("name", attributes.get("property", "")))
        )
    if attribute == "value":
        return element == "input" and attributes.get("type") in ("button", "reset", "submit")
    return attribute in _TEXT_ATTRIBUTES and element not in ("link", "style")


def with_units(tag: str, attributes: list[re.Match[str]]) -> Markup:
    """A tag with a unit for the value, in group 2, of each of these attributes."""
    markup: list[Markup] = []
    done = 0
    for attribute in attributes:
        if (value := attribute[2]) and not _TEMPLATE.search(value):
            quote = int(value[0] in "\"'")
            start, end = attribute.start(2) + quote, attribute.end(2) - quote
            write = _WRITE_VALUE if quote else _write_quoted
            markup += tag[done:start], flowing([_text(tag[start:end])], write)
            done = end
    return [*markup, tag[done:]] if markup else tag


def _text(markup: str) -> Text:
    if "&" not in markup:
        return Text(markup, markup)
    # Python refuses thousands of digits, and eight are already past the last character.
    return Text(html.unescape(_DECIMAL_REFERENCE.sub(r"&#\1", markup)), markup)


def _write_quoted(parts: list[str | Code]) -> str:
    return '"' + _WRITE_VALUE(parts).replace('"', "") + '"'


_WRITE = escaping(partial(html.escape, quote=False))
_WRITE_NAMED_SPACE = escaping(lambda text: html.escape(text, quote=False).replace("\xa0", "&nbsp;"))
# A bar would end the cell, if the tag stands in a table in Markdown.
_WRITE_VALUE = escaping(lambda text: html.escape(text).replace("|", "&#124;"))
