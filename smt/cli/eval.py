"""`smt eval`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from smt.cli import options
from smt.core.errors import InputError

if TYPE_CHECKING:
    from smt.evaluation import Evaluation


@click.command()
@options.corpus
@options.model
@click.option("--lowercase", is_flag=True, help="Ignore case.")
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
        options.ignore("links", "lowercase", "source", "target", "tokenized", "max_length")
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
        options.ignore("a numeral model", "lowercase", "tokenized", "max_length")
        numerals.evaluate(model, test.pairs())
        return
    scores = api.evaluate(
        model,
        test,
        lowercase=lowercase,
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
    from smt.align.formats.gold import accuracy, parse_gold, parse_links
    from smt.corpus import read_lines

    found = parse_links(read_lines(links, encoding), str(links))
    wanted = parse_gold(read_lines(gold, encoding), str(gold), one_based=one_based, reverse=reverse)
    surplus = [*found[len(wanted) :], *(pair.possible for pair in wanted[len(found) :])]
    if surplus and not any(surplus):
        raise InputError(
            f"{links} has {len(found):,} lines and {gold} has {len(wanted):,}. The extra lines "
            "are blank, and so stand for pairs with no links. If they are not pairs, remove them."
        )
    for name, share in zip(("precision", "recall", "AER"), accuracy(found, wanted), strict=True):
        click.echo(f"{name} = {share:.2%}")
