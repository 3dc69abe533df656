"""Translation memories and bilingual documents: TMX, XLIFF 1.2 and XLIFF 2."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from smt.corpus.blocks import LeftOut, Pair, Reading, pieces_of
from smt.corpus.languages import Choice, choose, has_region, matching, without_region
from smt.corpus.parallel import no_pairs
from smt.corpus.streams import Input
from smt.corpus.xml_stream import Element, local_name, units_of

Tags = tuple[str, ...]

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
TRADOS = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MEMOQ = "{MQXliff}"
_PHRASE = "{http://www.memsource.com/mxlf/2.0}"
_SAMPLE_UNITS = 2000
# These hold or stand for the original document's own codes. Other elements wrap real text.
_PAIRED_CODES = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}
_LONE_CODES = {"ph", "x", "cp"}
_DELETIONS = {"x-sdl-deleted", "x-sdl-feedback-deleted"}
_CODE_BETWEEN_WORDS = re.compile(r"(?<=[\w.,;:!?])\0+(?=\w)")
_WHITE_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_UNDECLARED = Choice("source", "target")
# XLIFF's states, its qualifiers, and those of Trados and memoQ, by the words in them.
_FLAWS = {
    "rejected": re.compile("reject", re.IGNORECASE),
    "untranslated": re.compile("^(new|needs-translation|NotStarted|Unspecified)$"),
    "fuzzy": re.compile("needs-|^initial$|fuzzy|suggestion|leveraged-mt"),
    "unconfirmed": re.compile("[Dd]raft|Edited|(Pre|Machine)Translated|Assembled|^Auto"),
}


class _Entry(NamedTuple):
    """One text in several languages."""

    languages: Tags
    texts: list[Element]
    source: str | None
    """The language that the file calls this entry's source."""
    unit: Element
    flaw: str | None = None
    """Why it is left out."""

    def place(self) -> str:
        # Trados writes a whole file on one line, and shows its segments' numbers.
        number = self.texts and _segment_number(self.texts[0])
        is_trados = number and self.unit.find(TRADOS + "seg-defs") is not None
        return f"segment {number}" if is_trados else f"line {self.unit.sourceline}"


def read_memory(file: Input, wanted: Choice) -> Reading:
    def entries() -> Iterator[_Entry]:
        header = None
        for unit in units_of(file, ("tu", "trans-unit", "unit")):
            if local_name(unit) == "tu":
                header = _tmx_header(unit) if header is None else header
                yield _tmx_entry(unit, header)
            else:
                yield from _xliff_entries(unit, wanted)

    seen, usual = _survey(entries, wanted)
    if not any(map(any, seen)):
        raise no_pairs(file.name)
    chosen = _choose_languages(seen, usual, wanted, file.name)

    known = {tag.lower() for tags in seen for tag in tags}
    is_usual = not any(wanted) or (len(known) == 2 and matching(usual, chosen) == [0])

    @lru_cache(1024)
    def places(tags: Tags) -> list[int]:
        if any(tag.lower() not in known for tag in tags):
            # A language that comes late raises the doubts that it would have raised early.
            _choose_languages([*seen, tags], usual, wanted, file.name)
            known.update(map(str.lower, tags))
        sides = zip(chosen, wanted, strict=True)
        return list(dict.fromkeys(n for side in sides for n in _fitting(*side, tags)[:1]))

    named = Choice(*(None if name in _UNDECLARED else name for name in chosen))
    return Reading(
        named,
        lambda left_out: pieces_of(_pairs(entries(), places, chosen, left_out), file.name),
        is_usual=is_usual,
    )


def _survey(entries: Callable[[], Iterator[_Entry]], wanted: Choice) -> tuple[list[Tags], str]:
    """The sets of languages that entries have, and the source of most of them."""
    # The whole file is searched only if its start lacks a language.
    for limit in (_SAMPLE_UNITS, None):
        kinds = Counter((entry.languages, entry.source) for entry in islice(entries(), limit))
        tags = list(dict.fromkeys(tag for languages, _ in kinds for tag in languages if tag))
        fits = (
            without_region(name) in (without_region(tags[n]) for n in matching(name, tags))
            for name in filter(None, wanted)
        )
        if len(tags) > 1 and all(fits):
            break
    sources: Counter[str] = Counter()
    for (_, source), count in kinds.items():
        if source and matching(source, tags):
            sources[source] += count
    seen = list(dict.fromkeys(languages for languages, _ in kinds))
    has_two = len(set(map(without_region, tags))) == 2 or len(tags) == 2
    return seen, max(sources, key=sources.__getitem__, default=tags[0] if has_two else "")


def _choose_languages(seen: list[Tags], usual: str, wanted: Choice, where: str) -> tuple[str, str]:
    """en-US and en-GB are one language, unless an entry has both. sr and sr-Latn are two."""
    regions: dict[str, dict[str, str]] = {}
    for tag in filter(None, (tag for tags in seen for tag in tags)):
        regions.setdefault(without_region(tag), {}).setdefault(tag.lower(), tag)
    found: list[str] = []
    for language, kinds in regions.items():
        are_apart = any(len(kinds.keys() & map(str.lower, tags)) > 1 for tags in seen)
        found += kinds.values() if are_apart or len(kinds) == 1 else [language]
    sides = zip(wanted, choose(where, found, wanted, Choice(usual)), strict=True)
    source, target = (
        option if option and has_region(option) and not has_region(name) else name
        for option, name in sides
    )
    return source, target


def _fitting(chosen: str, option: str | None, tags: Tags) -> list[int]:
    """Where an entry has the chosen language: in any region, unless an option names one."""
    kin = [n for n, tag in enumerate(tags) if without_region(tag) == without_region(chosen)]
    best = [kin[n] for n in matching(chosen, [tags[n] for n in kin])]
    return best if option and has_region(option) else best or kin


def _pairs(
    entries: Iterable[_Entry],
    places: Callable[[Tags], list[int]],
    chosen: tuple[str, str],
    left_out: LeftOut,
) -> Iterator[Pair]:
    for entry in entries:
        texts = [_text(entry.texts[n]) for n in places(entry.languages)]
        if len(texts) == 2 and all(texts) and not entry.flaw:
            yield texts[0], texts[1]
        elif len(texts) < 2 <= len(entry.languages):
            left_out.add("not in both {} and {}".format(*chosen), entry.place())
        elif len(texts) == 2 and all(texts) and entry.flaw:
            left_out.add(entry.flaw, entry.place())
        elif any(texts):  # A unit of codes alone is no loss.
            left_out.add("untranslated", entry.place())


def _tmx_header(unit: Element) -> dict[str, str]:
    header = _child(unit.getroottree().getroot(), "header")
    return {} if header is None else dict(header.attrib)


def _tmx_entry(unit: Element, header: dict[str, str]) -> _Entry:
    languages, texts = [], []
    for variant in unit.iterchildren("{*}tuv"):
        languages.append(variant.get(_XML_LANG) or variant.get("lang", ""))  # TMX 1.1 has `lang`.
        texts.append(_child(variant, "seg"))
    return _Entry(tuple(languages), texts, unit.get("srclang") or header.get("srclang"), unit)


def _xliff_entries(unit: Element, wanted: Choice) -> Iterator[_Entry]:
    settings: dict[str, str] = {}
    for element in (unit, *unit.iterancestors()):
        settings = {**element.attrib, **settings}
    if is_po_header(unit):
        return
    source, target = declared_languages(settings)
    # A language that the file leaves out takes its name from whichever option is left over.
    names = [n for n in wanted if n and not matching(n, [source or "", target or ""])]
    source = source or (wanted.source if wanted.source in names else None) or "source"
    target = target or next((n for n in reversed(names) if n != source), "target")
    if source == target:
        target = "target"
    for segment in [unit] if local_name(unit) == "trans-unit" else unit.iterchildren("{*}segment"):
        is_text = settings.get("translate") != "no"
        flaw = _flaw(segment) if is_text else "not for translation"
        levels = _trados_levels(unit) if len(unit) > 2 else {}
        for texts in _segments(segment):
            yield _Entry((source, target), texts, source, unit, flaw or _trados_flaw(levels, texts))


def is_po_header(unit: Element) -> bool:
    return bool(unit.get("restype") == "x-gettext-domain-header")


def declared_languages(settings: dict[str, str]) -> Choice:
    """From the attributes of XLIFF 1.2's `file`, or of XLIFF 2's root."""
    return Choice(
        settings.get("source-language") or settings.get("srcLang"),
        settings.get("target-language") or settings.get("trgLang"),
    )


def _flaw(segment: Element) -> str | None:
    target = _child(segment, "target")
    if target is None or segment.get("approved") == "yes":
        return None
    if segment.get(_PHRASE + "confirmed") == "0":
        return "unconfirmed"
    state = segment.get(MEMOQ + "status") or target.get("state") or segment.get("state")
    detail = target.get("state-qualifier") or segment.get("subState")
    # A qualifier may only say where a translation came from before it was finished.
    if detail and (not state or (state == "translated" and _flaw_of(detail) == "rejected")):
        return _flaw_of(detail)
    return _flaw_of(state) if state else None


@lru_cache(1024)
def _flaw_of(state: str) -> str | None:
    return next((flaw for flaw, words in _FLAWS.items() if words.search(state)), None)


def _trados_levels(unit: Element) -> dict[str, str]:
    """Each segment's confirmation level, by its number."""
    return {seg.get("id"): seg.get("conf", "Unspecified") for seg in unit.iter(TRADOS + "seg")}


def _trados_flaw(levels: dict[str, str], texts: list[Element]) -> str | None:
    if not levels:
        return None
    level = levels.get(_segment_number(texts[0]))
    return next(filter(None, map(_flaw_of, [level] if level else levels.values())), None)


def _segment_number(mark: Element) -> str:
    """Trados numbers the halves of a split segment `4 a` and `4 b`."""
    return "" if mark is None else mark.get("mid", "").replace("_x0020_", " ")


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


def is_deleted(mark: Element) -> bool:
    return mark.get("mtype") in _DELETIONS or mark.get(MEMOQ + "tctype") == "del"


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
            elif name not in _PAIRED_CODES and not is_deleted(item):
                pending += [*reversed(item), item.text or ""]
        text = _CODE_BETWEEN_WORDS.sub(" ", "".join(parts)).replace("\0", "")
    return _WHITE_SPACE.sub(" ", text).strip()
