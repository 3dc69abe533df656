"""`smt decode`"""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO, cast

import click

from smt.cli import documents, options, terminal

if TYPE_CHECKING:
    from smt.core.workers import Workers
    from smt.numerals import NumeralModel
    from smt.translator.model import Translator

Advance = Callable[[float], None]
_Answered = tuple[str, int]
"""Output, and how many lines of input it answers."""
_OF_TRANSLATORS = "beam", "distortion_limit", "max_length", "cluster"


class _Request(NamedTuple):
    beam: int | None
    distortion_limit: int | None
    nbest: int | None
    explain: bool
    gloss: bool
    as_json: bool
    max_length: int
    prefix: str | None
    marks_doubt: bool


@click.command()
@click.argument("text", nargs=-1)
@options.model
@click.option("-i", "--input", "input_path", type=options.PATH, help="A document, or plain lines.")
@click.option("-o", "--output", type=options.PATH, help="[default: stdout]")
@documents.format_option
@documents.target
@documents.no_notes
@click.option(
    "--beam",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Partial translations tried at each step: fewer is faster.",
)
@click.option(
    "--distortion-limit",
    type=click.IntRange(0, 30),
    metavar="N",
    help="The longest jump between phrases, in words. 0 keeps their order.  [default: 7]",
)
@click.option(
    "--nbest", type=click.IntRange(1, 1000), metavar="N", help="List up to N answers for each line."
)
@click.option("--prefix", metavar="TEXT", help="Complete a translation that starts with TEXT.")
@click.option("--explain", is_flag=True, help="Show the working.")
@click.option("--gloss", is_flag=True, help="Show each word above its translation.")
@options.as_json
@options.glossary
@click.option(
    "--numerals",
    "numerals_path",
    type=options.PATH,
    metavar="MODEL",
    help="Turn numeral phrases into digits: before translating with -m, or alone without it.",
)
@options.encoding
@options.max_length
@options.threads
@options.cluster
@options.quiet
def command(
    text: tuple[str, ...],
    model_path: Path | None,
    input_path: Path | None,
    output: Path | None,
    format: str | None,
    target: str | None,
    no_notes: bool,
    glossary: Path | None,
    numerals_path: Path | None,
    encoding: str | None,
    threads: int | None,
    cluster: str | None,
    **request: Any,
) -> None:
    """Translate TEXT, or a file, or stdin, a line for a line.

    A document, such as a PO, Markdown or docx file, comes back with only its text changed.
    On a terminal, doubtful words are marked, unless NO_COLOR is set.
    A numeral model reads phrases to digits, and writes digits as phrases.
    """
    from smt import api
    from smt.cli import numerals
    from smt.core.workers import make_workers
    from smt.corpus import open_output, read_runs

    if text and input_path:
        raise click.UsageError("Give the text as arguments or with -i, not both.")
    if request["explain"] + request["gloss"] + request["as_json"] > 1:
        raise click.UsageError("Choose one of --explain, --gloss and --json.")
    if request["prefix"] is not None:
        options.refuse("--prefix", "nbest")
        options.ignore("--prefix", "beam", "distortion_limit", "max_length")
        if len(_typed((request["prefix"],))) > 1:
            raise click.UsageError("--prefix takes one line.")
    shows_more = any(request[name] for name in documents.OF_LINES)
    format = documents.format_meant(format, input_path, output, bool(text), shows_more)
    runs: Iterable[list[str]] = [_typed(text)] if text else read_runs(input_path or "-", encoding)
    digitizer = api.load_numerals(numerals_path) if numerals_path else None
    if digitizer:
        runs = _digitized(runs, digitizer)
    model = None
    if model_path or not numerals_path:
        model_path = options.chosen_model(model_path, api.DECODING_KINDS)
        model = api.load_for_decoding(model_path)
    if glossary and api.is_translator(model):
        model = model.with_glossary(glossary, encoding)
    inputs = options.files_of(input_path, glossary, model_path, numerals_path)

    if format:
        from smt.drafting import Decoding, write_draft

        if not api.is_translator(model):
            raise click.UsageError("A document needs a translator. For lines, add --format text.")
        decoding = Decoding(
            request["beam"],
            request["distortion_limit"],
            request["max_length"],
            not no_notes,
            digitizer,
        )
        files = input_path or "-", output, inputs
        workers = make_workers(threads, cluster)
        write_draft(model, *files, format, encoding, target, decoding, workers)
        return
    with open_output(output, inputs) as opened, _bar(input_path, output, encoding) as advance:
        file, answered = cast(TextIO, opened), True
        if api.is_translator(model):
            workers = make_workers(threads, cluster)
            asked = _Request(**request, marks_doubt=terminal.takes_marks(file))
            _write(file, _translated(runs, model, asked, workers), advance)
        elif model is None:
            options.refuse("--numerals without -m", "glossary", *documents.OF_LINES)
            options.ignore("--numerals without -m", *_OF_TRANSLATORS)
            _write(file, (("\n".join(run) + "\n", len(run)) for run in runs), advance)
        else:
            options.refuse("a numeral model", "glossary", "gloss", "numerals_path", "prefix")
            options.ignore("a numeral model", *_OF_TRANSLATORS)
            shown = {name: request[name] for name in ("explain", "as_json")}
            lines = _counted(chain.from_iterable(runs), advance)
            answered = numerals.decode(model, lines, file, nbest=request["nbest"] or 1, **shown)
    if not answered:
        raise SystemExit(1)


def _typed(arguments: tuple[str, ...]) -> list[str]:
    text = "\n".join(arguments)
    if any("\ud800" <= letter <= "\udfff" for letter in text):
        raise click.UsageError("The text is not UTF-8. Put it in a file, for -i and --encoding.")
    return text.split("\n")


def _bar(
    source: Path | None, output: Path | None, encoding: str | None
) -> AbstractContextManager[Advance]:
    """A bar over the lines, unless they are being typed or the results may reach the terminal."""
    from smt.core.report import progress
    from smt.corpus import read_runs

    is_typed = str(source or "-") == "-" and sys.stdin.isatty()
    if is_typed or not sys.stderr.isatty() or not _is_file(output):
        return nullcontext(lambda _: None)
    total = sum(map(len, read_runs(source, encoding))) if source and source.is_file() else None
    return progress("Translating", total)


def _is_file(output: Path | None) -> bool:
    if output is None or str(output) == "-":
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return output.is_file() or not output.exists()


def _counted(lines: Iterable[str], advance: Advance) -> Iterator[str]:
    for line in lines:
        yield line
        advance(1)


def _digitized(runs: Iterable[list[str]], model: "NumeralModel") -> Iterator[list[str]]:
    return ([model.digitize(line) for line in run] for run in runs)


def _write(file: TextIO, texts: Iterable[_Answered], advance: Advance) -> None:
    for text, lines in texts:
        file.write(text)
        file.flush()
        advance(lines)


def _translated(
    runs: Iterable[list[str]], model: "Translator", request: _Request, workers: "Workers"
) -> Iterator[_Answered]:
    """Finish each run of lines before reading the next, which may be waiting for the answer."""
    from smt.translator.model import batches

    done = 0
    for run in runs:
        numbered = []
        for batch in batches(run, request.nbest or 1):
            numbered.append((done, batch))
            done += len(batch)
        yield from workers.map(_answer, numbered, model, request)


def _answer(batch: tuple[int, list[str]], model: "Translator", request: _Request) -> _Answered:
    first, lines = batch
    beam, distortion_limit, nbest, explain, gloss, as_json, max_length, prefix, marks_doubt = (
        request
    )
    if prefix:
        results = [[model.complete(line, prefix)] for line in lines]
    else:
        results = model.decode_many(
            lines, nbest or 1, beam=beam, distortion_limit=distortion_limit, max_length=max_length
        )
    if as_json or explain or marks_doubt:
        from smt.translator.translation import weigh_together

        weigh_together(chain.from_iterable(results))
    if as_json:
        objects = (
            {
                "source": line,
                **best.as_json(),
                "alternatives": [other.as_json() for other in others],
                "nearest": [one.as_json() for one in model.memory.nearest(line)],
            }
            for line, (best, *others) in zip(lines, results, strict=True)
        )
        texts = [json.dumps(answer, ensure_ascii=False) for answer in objects]
    elif explain:
        from smt.translator.explain import explain_nearest

        texts = [
            "\n\n".join([*(one.explain() for one in result), *explain_nearest(nearest)]) + "\n"
            for result, nearest in zip(results, map(model.memory.nearest, lines), strict=True)
        ]
    elif gloss:
        texts = [translation.gloss() + "\n" for result in results for translation in result]
    elif nbest:
        from smt.translator.moses import nbest_line

        texts = [nbest_line(n, one) for n, result in enumerate(results, first) for one in result]
    elif marks_doubt:
        texts = [
            terminal.marked(one.text, [one.spans[j] for j in one.doubtful]) for (one,) in results
        ]
    else:
        texts = [best.text for (best,) in results]
    return "\n".join(texts) + "\n", len(lines)
