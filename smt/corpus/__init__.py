"""Files to pairs: the one reader of corpora, glossaries and numeral lists, and safe output."""

from smt.corpus.numbers import whole_number
from smt.corpus.opening import CorpusLike, open_corpus, read_glossary
from smt.corpus.output import open_output
from smt.corpus.parallel import Corpus
from smt.corpus.streams import read_lines

__all__ = [
    "Corpus",
    "CorpusLike",
    "open_corpus",
    "open_output",
    "read_glossary",
    "read_lines",
    "whole_number",
]
