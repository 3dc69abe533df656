"""`smt eval`"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smt.cli import options
from smt.core.errors import InputError
from smt.core.report import log

if TYPE_CHECKING:
    from smt.evaluation import Evaluation

_FOR_TRANSLATORS = "lowercase", "tokenize", "tokenized", "max_length"
_ENOUGH_PAIRS = 10


@click.command()
@options.corpus
@options.model
@click.option("--lowercase", is_flag=True, help="Ignore case.")
@click.option(
    "--tokenize",
    metavar="NAME",
    help="BLEU's tokeniser, such as 13a, intl, zh, char or ja-mecab.  [default: by the language]",
)
@click.option("--links", type=options.PATH, help="Score any aligner's Pharaoh output.")
@click.option("--gold", type=options.PATH, help="The reference links for --links.")
@options.gold_one_based
@options.gold_reversed
@options.source
@options.target
@options.encoding
@options.tokenized
@options.max_length
@options.threads
@options.quiet
def command(
    corpus: tuple[Path, ...],
    model_path: Path | None,
    lowercase: bool,
    tokenize: str | None,
    links: Path | None,
    gold: Path | None,
    gold_one_based: bool,
    gold_reversed: bool,
    source: str | None,
    target: str | None,
    encoding: str | None,
    tokenized: bool,
    max_length: int,
    threads: int | None,
) -> None:
    """Score a model on test pairs, or links against gold links.

    A folder's test.* files are read. A translator gets BLEU and chrF, a numeral model exact match,
    and links precision, recall and alignment error rate.
    """
    if links or gold:
        if corpus or model_path or not (links and gold):
            raise click.UsageError(
                "To score links, give --links and --gold, and no corpus or model."
            )
        options.ignore("links", "source", "target", *_FOR_TRANSLATORS)
        _score_links(links, gold, gold_one_based, gold_reversed, encoding)
        return

    from smt import api
    from smt.cli import numerals
    from smt.corpus import open_for

    options.refuse("a corpus", "gold_one_based", "gold_reversed")
    options.require_corpus(corpus)
    model = api.load_for_decoding(options.chosen_model(model_path, api.DECODING_KINDS))
    test = open_for(model, corpus, split="test", source=source, target=target, encoding=encoding)
    if not api.is_translator(model):
        options.ignore("a numeral model", *_FOR_TRANSLATORS)
        numerals.evaluate(model, test.pairs())
        return
    scores = api.evaluate(
        model,
        test,
        lowercase=lowercase,
        tokenize=tokenize,
        tokenized=tokenized,
        max_length=max_length,
        threads=threads,
    )
    for name, value, margin, signature in (scores.bleu, scores.chrf):
        click.echo(f"{name} = {value:.2f} ± {margin:.2f} (95% interval)  {signature}")
    click.echo(f"length ratio = {scores.length_ratio:.3f} (characters)")
    click.echo(f"exact = {scores.exact} of {scores.sentences}")


def describe(scores: "Evaluation") -> str:
    return (
        f"BLEU {scores.bleu.value:.1f}, chrF {scores.chrf.value:.1f}, "
        f"length ratio {scores.length_ratio:.2f}, {scores.exact} of {scores.sentences} exact"
    )


def _score_links(
    links: Path, gold: Path, one_based: bool, reverse: bool, encoding: str | None
) -> None:
    from smt.align.formats.gold import accuracy, parse_gold, parse_links, sentences_in
    from smt.corpus import read_lines

    link_lines, gold_lines = (list(read_lines(path, encoding)) for path in (links, gold))
    found = parse_links(link_lines, str(links))
    wanted = parse_gold(gold_lines, str(gold), one_based=one_based, reverse=reverse)
    surplus = [*found[len(wanted) :], *(pair.possible for pair in wanted[len(found) :])]
    if surplus and not any(surplus):
        raise InputError(
            f"{links} has {len(found):,} lines and {gold} has {len(wanted):,}. The extra lines "
            "are blank, and so stand for pairs with no links. If they are not pairs, remove them."
        )
    shares = accuracy(found, wanted)
    gold_links = [pair.possible for pair in wanted]
    pairs = [sentences_in(line) for line in gold_lines]
    if reverse:
        with suppress(InputError):  # The sentences may be the other way round too, or may not.
            turned = [pair and (pair[1], pair[0]) for pair in pairs]
            _check_positions(gold, gold_links, turned)
            pairs = turned
    if not any(pairs):
        pairs = [sentences_in(line) for line in link_lines]
    for path, rows in ((gold, gold_links), (links, found)):
        _check_positions(path, rows, pairs)
        # Without the sentences, all that can show is that no first word is ever linked.
        if sum(map(bool, rows)) >= _ENOUGH_PAIRS and all(all(link) for row in rows for link in row):
            remedy = "Give --gold-one-based." if path is gold else "Make its links count from 0."
            log.warning("%s never has position 0, so it seems to count from 1. %s", path, remedy)
    for name, share in zip(("precision", "recall", "AER"), shares, strict=True):
        click.echo(f"{name} = {share:.2%}")


def _check_positions(
    path: Path, rows: Sequence[Collection[tuple[int, int]]], pairs: Sequence[tuple[str, str] | None]
) -> None:
    from smt.align.formats.gold import check_fit

    for n, (row, pair) in enumerate(zip(rows, pairs, strict=False), 1):
        if pair:
            check_fit(row, pair, f"{path}, line {n}")
