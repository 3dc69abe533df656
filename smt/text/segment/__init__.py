"""Morphological segmentation: words as stems and affixes.

`segmentation` holds the result and applies it to new words. It is learned by `em` and `affixes`
from a tiny corpus, or by `endings` from a larger one. `relatives` needs no learning: it finds the
known words that share an unknown word's stem, or make up its compound.
"""
