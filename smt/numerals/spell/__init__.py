"""Spelling: which of its forms a word or junction takes, and how sure that is.

speller.py applies spelling rules and learn.py finds them, with the help of the other modules.
"""
