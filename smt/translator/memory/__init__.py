"""The pairs that a translator keeps, and how it learns from more of them.

memory.py       every pair as typed, and ways to find some, through index.py
recall.py       a stored translation in place of a decoded one; paragraphs.py, for part of a line
learner.py      what has been learned so far; changes.py keeps it in a file, and cache.py
linking.py      learned pairs to words and links
examples.py     those in arrays that grow
retrieval.py    the runs of words that a sentence shares with them
lending.py      the phrase pairs in those runs
offers.py       those as options for the decoder
adaptation.py   how far to trust the options, and how long to make translations
"""
