"""`smt decode`"""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO, cast

import click

from smt.cli import options

if TYPE_CHECKING:
    from smt.numerals import NumeralModel
    from smt.translator.model import Translator
    from smt.workers import Workers


class _Request(NamedTuple):
    beam: int | None
    nbest: int | None
    explain: bool
    as_json: bool
    max_length: int


@click.command()
@click.argument("text", nargs=-1)
@options.model
@click.option("-i", "--input", "input_path", type=options.PATH, help="Translate this file's lines.")
@click.option("-o", "--output", type=options.PATH, help="[default: stdout]")
@click.option(
    "--beam",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Partial translations tried at each step: fewer is faster.",
)
@click.option(
    "--nbest", type=click.IntRange(1, 1000), metavar="N", help="List up to N answers for each line."
)
@click.option("--explain", is_flag=True, help="Show the working.")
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
    glossary: Path | None,
    numerals_path: Path | None,
    encoding: str | None,
    threads: int | None,
    cluster: str | None,
    **request: Any,
) -> None:
    """Translate TEXT, or a file, or stdin, a line for a line.

    A numeral model reads phrases to digits, and writes digits as phrases.
    """
    from smt import api
    from smt.cli import numerals
    from smt.corpus import open_output
    from smt.workers import make_workers

    if text and input_path:
        raise click.UsageError("Give the text as arguments or with -i, not both.")
    if request["explain"] and request["as_json"]:
        raise click.UsageError("Choose one of --explain and --json.")
    runs: Iterable[list[str]] = (
        ["\n".join(text).split("\n")] if text else _runs(input_path or "-", encoding)
    )
    if numerals_path:
        runs = _digitized(runs, api.load_numerals(numerals_path))
    model = None
    if model_path or not numerals_path:
        model_path = options.chosen_model(model_path, api.DECODING_KINDS)
        model = api.load_for_decoding(model_path)
    inputs = options.files_of(input_path, glossary, model_path, numerals_path)

    with open_output(output, inputs) as opened:
        file = cast(TextIO, opened)
        if model is None:
            _write(file, ("".join(f"{line}\n" for line in run) for run in runs))
            return
        if api.is_translator(model):
            model = model.with_glossary(glossary, encoding) if glossary else model
            workers = make_workers(threads, cluster)
            _write(file, _translated(runs, model, _Request(**request), workers))
            return
        shown = {name: request[name] for name in ("explain", "as_json")}
        lines = chain.from_iterable(runs)
        answered = numerals.decode(model, lines, file, nbest=request["nbest"] or 1, **shown)
    if not answered:
        raise SystemExit(1)


def _runs(path: Path | str, encoding: str | None) -> Iterator[list[str]]:
    from smt.corpus import read_lines

    lines, size = read_lines(path, encoding), 10_000 if Path(path).is_file() else 1
    return iter(lambda: list(islice(lines, size)), [])


def _digitized(runs: Iterable[list[str]], model: "NumeralModel") -> Iterator[list[str]]:
    return ([model.digitize(line) for line in run] for run in runs)


def _write(file: TextIO, texts: Iterable[str]) -> None:
    for text in texts:
        file.write(text)
        file.flush()


def _translated(
    runs: Iterable[list[str]], model: "Translator", request: _Request, workers: "Workers"
) -> Iterator[str]:
    """Finish each run of lines before reading the next, which may be waiting for the answer."""
    from smt.report import progress
    from smt.translator.model import batches

    done = 0
    with progress("Translating") as advance:
        for run in runs:
            numbered = []
            for batch in batches(run, request.nbest or 1):
                numbered.append((done, batch))
                done += len(batch)
            for text in workers.map(_answer, numbered, model, request):
                yield text
                advance(1)


def _answer(batch: tuple[int, list[str]], model: "Translator", request: _Request) -> str:
    first, lines = batch
    beam, nbest, explain, as_json, max_length = request
    results = model.decode_many(lines, nbest or 1, beam=beam, max_length=max_length)
    if as_json:
        objects = (
            {
                "source": line,
                **best.as_json(),
                "alternatives": [rival.as_json() for rival in rivals],
            }
            for line, (best, *rivals) in zip(lines, results, strict=True)
        )
        texts = [json.dumps(answer, ensure_ascii=False) for answer in objects]
    elif explain:
        texts = [translation.explain() + "\n" for result in results for translation in result]
    elif nbest:
        from smt.translator.moses import nbest_line

        texts = [nbest_line(n, one) for n, result in enumerate(results, first) for one in result]
    else:
        texts = [best.text for (best,) in results]
    return "\n".join(texts) + "\n"
