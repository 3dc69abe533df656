"""What was done about a word that the phrase table lacks.

It was `copied`, perhaps `respelled` on the way, or it `borrowed` the translation of a word that is
so much `unlike` it, or of the two parts of a `compound`. `translator/unknown.py` makes the options
that have these values.
"""

from smt.decode.feature import OptionFeature

FEATURE = OptionFeature(
    {"copied": 0.4, "respelled": 0.0, "borrowed": 0.1, "unlike": -3.0, "compound": 1.0}
)
