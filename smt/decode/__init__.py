"""Phrase-based beam search over word ids."""
