"""The bonus of a phrase that a learned pair lends. `translator/memory/offers.py` works it out.

Tuning never sees it. A translator that has learned any pairs gives it the weight 1.
"""

from smt.decode.feature import OptionFeature

FEATURE = OptionFeature({"examples": 0.0})
