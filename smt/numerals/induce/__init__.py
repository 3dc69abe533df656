"""Grammar induction: find the rules under which the examples take the fewest bits.

search.py, moves.py    which grammars are tried
scorer.py              a grammar's bits: prior.py for its rules, and for the examples:
em.py, polish.py       where each phrase is cut into words and junctions
description_length.py  the bits of the pieces
"""
