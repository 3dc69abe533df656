"""Statistical machine translation, word alignment and numeral learning."""
