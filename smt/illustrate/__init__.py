"""From a corpus, a model or another aligner's links to pictures and pages.

sources.py       works out what there is to draw
chosen.py        the lines that were asked for, and the links that files give them
alignments.py    an aligner's pictures, also after each pass of training
readings.py      a numeral model's trees
illustration.py  the result, and its formats
"""

from smt.illustrate.illustration import Illustration, output_format
from smt.illustrate.sources import illustrate

__all__ = ["Illustration", "illustrate", "output_format"]
