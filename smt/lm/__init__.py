"""N-gram language models: interpolated modified Kneser-Ney, queried as an automaton."""

from smt.lm.model import LanguageModel

__all__ = ["LanguageModel"]
