"""Translation memories and bilingual documents: TMX, XLIFF 1.2 and XLIFF 2."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from smt.corpus.blocks import Pair, Reading, pieces_of
from smt.corpus.languages import Choice, choose, matching
from smt.corpus.parallel import no_pairs
from smt.corpus.streams import Input
from smt.corpus.xml_stream import Element, local_name, units_of

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_SAMPLE_UNITS = 2000
# These hold or stand for the original document's own codes. Other elements wrap real text.
_PAIRED_CODES = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}
_LONE_CODES = {"ph", "x", "cp"}
_CODE_BETWEEN_WORDS = re.compile(r"(?<=[\w.,;:!?])\0+(?=\w)")
_WHITE_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_UNDECLARED = Choice("source", "target")


class _Entry(NamedTuple):
    """One text in several languages."""

    languages: tuple[str, ...]
    texts: list[Element]
    direction: Choice
    """What the file says of its source and target."""
    flaw: str | None = None
    """Why it is left out."""


def read_memory(file: Input, wanted: Choice) -> Reading:
    def entries() -> Iterator[_Entry]:
        direction = None
        for unit in units_of(file, ("tu", "trans-unit", "unit")):
            if local_name(unit) == "tu":
                direction = direction or _tmx_direction(unit)
                yield _tmx_entry(unit, direction)
            else:
                yield from _xliff_entries(unit, wanted)

    languages = _choose_languages(entries, file.name, wanted)
    named = (None if name in _UNDECLARED else name for name in languages)
    return Reading(
        Choice(*named),
        lambda left_out: pieces_of(_pairs(entries(), *languages, left_out), file.name),
    )


def _choose_languages(
    entries: Callable[[], Iterator[_Entry]], where: str, wanted: Choice
) -> tuple[str, str]:
    # The whole file is searched only if its start lacks a language.
    for limit in (_SAMPLE_UNITS, None):
        seen = list(dict.fromkeys((e.languages, e.direction) for e in islice(entries(), limit)))
        found = list(_distinct(name for names, _ in seen for name in names))
        if len(found) > 1 and all(matching(name, found) for name in wanted if name):
            break
    if not found:
        raise no_pairs(where)
    directions = list(dict.fromkeys(direction for _, direction in seen))
    usual = directions[0] if len(directions) == 1 else Choice(directions[0].source)
    if len(found) == 2 and not (usual.source and matching(usual.source, found)):
        usual = Choice(*found)
    is_turned = wanted.target and matching(wanted.target, [usual.source or ""])
    for name in filter(
        None, (wanted.source or (None if is_turned else usual.source), wanted.target)
    ):
        # `en` takes in both en-US and en-GB, unless one entry has both.
        kinds = [found[n] for n in matching(name, found)]
        together = ({names[n].lower() for n in matching(name, names)} for names, _ in seen)
        if len(kinds) > 1 and all(len(tags) < 2 for tags in together):
            found = [name, *(other for other in found if other not in kinds)]
    return choose(where, found, wanted, usual)


def _distinct(languages: Iterable[str]) -> Iterable[str]:
    spellings: dict[str, str] = {}
    for name in filter(None, languages):
        spellings.setdefault(name.lower(), name)
    return spellings.values()


def _pairs(
    entries: Iterable[_Entry], source: str, target: str, left_out: Counter[str]
) -> Iterator[Pair]:
    @lru_cache(1024)
    def places(languages: tuple[str, ...]) -> list[int]:
        return list(
            dict.fromkeys(matching(source, languages)[:1] + matching(target, languages)[:1])
        )

    for entry in entries:
        texts = [_text(entry.texts[n]) for n in places(entry.languages)]
        if len(texts) < 2 or not all(texts):
            left_out["untranslated"] += 1
        elif entry.flaw:
            left_out[entry.flaw] += 1
        else:
            yield texts[0], texts[1]


def _tmx_direction(first_unit: Element) -> Choice:
    header = _child(first_unit.getroottree().getroot(), "header")
    return Choice(first_unit.get("srclang") if header is None else header.get("srclang"))


def _tmx_entry(unit: Element, direction: Choice) -> _Entry:
    languages, texts = [], []
    for variant in unit.iterchildren("{*}tuv"):
        languages.append(variant.get(_XML_LANG) or variant.get("lang", ""))  # TMX 1.1 has `lang`.
        texts.append(_child(variant, "seg"))
    return _Entry(tuple(languages), texts, direction)


def _xliff_entries(unit: Element, wanted: Choice) -> Iterator[_Entry]:
    settings: dict[str, str] = {}
    for element in (unit, *unit.iterancestors()):
        settings = {**element.attrib, **settings}
    if unit.get("restype") == "x-gettext-domain-header":
        return
    source = settings.get("source-language") or settings.get("srcLang")
    target = settings.get("target-language") or settings.get("trgLang")
    # A language that the file leaves out takes its name from whichever option is left over.
    names = [n for n in wanted if n and not matching(n, [source or "", target or ""])]
    source = source or (wanted.source if wanted.source in names else None) or "source"
    target = target or next((n for n in reversed(names) if n != source), "target")
    if source == target:
        target = "target"
    for segment in [unit] if local_name(unit) == "trans-unit" else unit.iterchildren("{*}segment"):
        flaw = "not for translation" if settings.get("translate") == "no" else _flaw(segment)
        for texts in _segments(segment):
            yield _Entry((source, target), texts, Choice(source, target), flaw)


def _flaw(segment: Element) -> str | None:
    target = _child(segment, "target")
    if target is None or segment.get("approved") == "yes":
        return None
    state = target.get("state") or segment.get("state", "")
    if state in ("new", "needs-translation"):
        return "untranslated"
    is_suggestion = not state and target.get("state-qualifier") in ("fuzzy-match", "mt-suggestion")
    return "fuzzy" if is_suggestion or state.startswith("needs-") or state == "initial" else None


def _segments(unit: Element) -> list[list[Element]]:
    """XLIFF 1.2 may mark the sentences of a unit, with the same ids on both sides."""
    target, segmented = _child(unit, "target"), _child(unit, "seg-source")
    if target is not None and segmented is not None:
        sources, targets = (
            {mark.get("mid"): mark for mark in side.iter("{*}mrk") if mark.get("mtype") == "seg"}
            for side in (segmented, target)
        )
        if sources and targets:
            return [[mark, targets.get(name)] for name, mark in sources.items()]
    return [[_child(unit, "source"), target]]


def _child(element: Element, name: str) -> Element:
    return next(element.iterchildren("{*}" + name), None)


def _text(element: Element) -> str:
    """The words of a segment, without its inline markup."""
    if element is None:
        return ""
    text = element.text or ""
    if len(element):
        parts, pending = [text], list(reversed(element))
        while pending:
            if isinstance(item := pending.pop(), str):
                parts.append(item)
                continue
            pending.append(item.tail or "")
            if (name := local_name(item)) in _LONE_CODES:
                parts.append("\0")  # It may be a line break, so it keeps words apart.
            elif name not in _PAIRED_CODES and item.get("mtype") != "x-sdl-deleted":
                pending += [*reversed(item), item.text or ""]
        text = _CODE_BETWEEN_WORDS.sub(" ", "".join(parts)).replace("\0", "")
    return _WHITE_SPACE.sub(" ", text).strip()
