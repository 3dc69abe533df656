"""`smt learn`"""

from pathlib import Path

import click

from smt.cli import options


@click.command()
@options.corpus
@options.model
@click.option("--forget", is_flag=True, help="Remove these pairs from those that were learned.")
@options.source
@options.target
@options.encoding
@options.quiet
def command(
    corpus: tuple[Path, ...],
    model_path: Path | None,
    forget: bool,
    source: str | None,
    target: str | None,
    encoding: str | None,
) -> None:
    """Teach a translator more pairs, such as corrections, without training it again.

    CORPUS is anything that train reads, or else stdin. The pairs are kept in learned.jsonl in the
    model's folder, which may be edited, and stay there when the model is trained again.
    """
    from smt.core.report import log
    from smt.corpus import open_for
    from smt.corpus.parallel import no_pairs
    from smt.translator.memory.changes import Change, after_all, write_changes
    from smt.translator.model import Translator

    options.require_corpus(corpus)
    path = options.chosen_model(model_path, ["translator"])
    opened = open_for(
        Translator.load(path), corpus, source=source, target=target, encoding=encoding
    )
    given = [(source.strip(), target.strip()) for source, target in opened.pairs()]
    if not (pairs := after_all(map(Change, filter(all, given)))):
        raise no_pairs(opened.where)
    if halves := sum(any(pair) and not all(pair) for pair in given):
        log.warning("Pairs skipped for an empty side: %d.", halves)
    had, size = write_changes(path, [Change(pair, forget) for pair in pairs])
    Translator.update_cache(path)
    if forget and had < len(pairs):
        log.warning(
            "Pairs that had not been learned: %d. Those of training stay.", len(pairs) - had
        )
    verb, count = ("forgotten", had) if forget else ("learned", len(pairs) - had)
    log.info("Pairs %s: %s. The model now has %s.", verb, f"{count:,}", f"{size:,}")
