"""Files to pairs: the one reader of corpora, glossaries and numeral lists, and safe output."""

from smt.corpus.numbers import whole_number
from smt.corpus.opening import CorpusLike, as_pairs, open_corpus, open_for, read_glossary
from smt.corpus.output import open_output
from smt.corpus.parallel import Corpus
from smt.corpus.streams import read_lines, read_runs
from smt.corpus.writing import check_pairs_destination, write_pairs

__all__ = [
    "Corpus",
    "CorpusLike",
    "as_pairs",
    "check_pairs_destination",
    "open_corpus",
    "open_for",
    "open_output",
    "read_glossary",
    "read_lines",
    "read_runs",
    "whole_number",
    "write_pairs",
]
