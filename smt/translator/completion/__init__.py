"""Completing a translation that someone has begun to type.

`typed.py` reads what was typed, `constraint.py` puts it in the decoder's terms, `completer.py`
searches, and `continuation.py` writes the rest.
"""
