"""Weights for the decoder, from sentences whose translations are known."""
