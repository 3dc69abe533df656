"""Translating a document: each different sentence once, with notes where the format takes them."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from smt.core.collector import collector_paused
from smt.core.errors import InputError
from smt.core.report import log, progress
from smt.core.workers import Workers, make_workers
from smt.corpus.languages import Choice, are_one_language, is_language
from smt.corpus.output import open_output
from smt.corpus.streams import StrPath
from smt.documents.document import Document
from smt.documents.reading import open_document
from smt.documents.units import Draft, Unit
from smt.documents.wrapping import Paragraph, as_one, paragraphs_of
from smt.text.characters import has_letter
from smt.translator.lines import MAX_LENGTH
from smt.translator.model import Translator, batches
from smt.translator.translation import Translation, weigh_together

if TYPE_CHECKING:
    from smt.numerals import NumeralModel


class Decoding(NamedTuple):
    beam: int | None = None
    distortion_limit: int | None = None
    max_length: int = MAX_LENGTH
    notes: bool = True
    numerals: "NumeralModel | None" = None
    """Turns numeral phrases into digits first."""


def translate_file(
    model: Translator,
    file: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    target: str | None = None,
    notes: bool = True,
    beam: int | None = None,
    distortion_limit: int | None = None,
    max_length: int = MAX_LENGTH,
    threads: int | None = None,
    cluster: str | None = None,
) -> None:
    """Write a draft of a document, in its own format. `-` is stdin or stdout.

    `target` is the draft's language, where that is not the model's.
    """
    decoding = Decoding(beam, distortion_limit, max_length, notes)
    workers = make_workers(threads, cluster)
    write_draft(model, file, output, [file], format, encoding, target, decoding, workers)


def write_draft(
    model: Translator,
    file: StrPath,
    output: StrPath | None,
    inputs: Iterable[StrPath],
    format: str | None,
    encoding: str | None,
    target: str | None,
    decoding: Decoding,
    workers: Workers,
) -> None:
    own = Choice(model.source_language, target or model.target_language)
    with collector_paused():
        document = open_document(file, format, encoding=encoding, lazily=True, **own._asdict())
        check_languages(document, own, "stdin" if str(file) == "-" else str(file))
        with open_output(output, inputs, binary=True) as opened:
            opened.write(draft(model, document, decoding, workers))
        count, kept = sum(1 for _ in document.units), document.kept
        del document  # before the collector can search it
    left = f", and left {kept:,} translated already" if kept else ""
    log.info("Drafted %s segment%s%s.", f"{count:,}", "s" * (count != 1), left)


def check_languages(document: Document, own: Choice, name: str) -> None:
    """The wrong source language is only warned of, since many tools write `en` whatever it is."""
    for side, declared, model in zip(own._fields, document.languages, own, strict=True):
        if not (declared and model and is_language(model)):
            continue
        if not are_one_language(declared, model):
            problem = f"{name} has the {side} language {declared}, but the model's is {model}."
            if side == "target" and is_language(declared):
                remedy = f"Use another model, or to draft it with this one say --target {declared}."
                raise InputError(f"{problem} {remedy}")
            log.warning("%s", problem)


def draft(
    model: Translator,
    document: Document,
    decoding: Decoding | None = None,
    workers: Workers | None = None,
) -> bytes:
    """The drafted file. This thread reads just ahead of the workers, and writes just behind."""
    units, drafts, asked = document.units, dict[str, Draft](), 0
    shared = model, decoding or Decoding(), document.takes_notes
    done = (workers or Workers(1)).map(_drafted, batches(_distinct_segments(units)), *shared)

    def draft_of(unit: Unit) -> Draft:
        nonlocal asked
        asked += 1
        while unit.segment not in drafts and (batch := next(done, None)):
            drafts.update(batch)
            advance(asked)
            asked = 0
        own = drafts[unit.segment]
        if unit in document.numbers and (forms := model.plural_forms):
            return own._replace(text=forms.form_for(document.numbers[unit], own.text))
        return own

    total = len(units) if isinstance(units, list) else units.expected
    with closing(done), progress("Translating", total) as advance:
        return document.drafted(draft_of)


def _distinct_segments(units: Iterable[Unit]) -> Iterator[str]:
    seen = set()
    for unit in units:
        if unit.segment not in seen:
            seen.add(unit.segment)
            yield unit.segment


def _drafted(
    segments: list[str], model: Translator, decoding: Decoding, takes_notes: bool
) -> dict[str, Draft]:
    beam, distortion_limit, max_length, notes, numerals = decoding
    paragraphs = [_paragraphs(segment, model) for segment in segments]
    lines = [paragraph.text for some in paragraphs for paragraph in some]
    results = model.decode_many(
        list(map(numerals.digitize, lines)) if numerals else lines,
        beam=beam,
        distortion_limit=distortion_limit,
        max_length=max_length,
    )
    if notes := notes and takes_notes:
        weigh_together(best for (best,) in results)
    translations, drafts = (best for (best,) in results), {}
    for segment, some in zip(segments, paragraphs, strict=True):
        pairs = list(zip(some, translations, strict=False))
        text = "".join([own.rewritten(one.text or own.text) for own, one in pairs])
        note = _note([one for _, one in pairs]) if notes else ""
        drafts[segment] = Draft(text, note)
    return drafts


def _paragraphs(message: str, model: Translator) -> list[Paragraph]:
    """A message that is stored whole is not cut up. The memory has its lines as one."""
    paragraphs = list(paragraphs_of(message))
    whole = paragraphs[1:] and as_one(paragraphs)
    return [whole] if whole and model.memory.translations(whole.text) else paragraphs


def _note(translations: list[Translation]) -> str:
    confidences, words = list[float](), list[str]()
    for one in translations:
        confidences += one.confidences
        words += [one.text[slice(*one.spans[j])] for j in one.doubtful]
    if not confidences:
        return ""
    doubtful = ", ".join(filter(has_letter, dict.fromkeys(words)))
    return f"confidence {fmean(confidences):.2f}" + (f"; check: {doubtful}" if doubtful else "")
