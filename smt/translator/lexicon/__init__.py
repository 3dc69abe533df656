"""The dictionary that people read: entries of several words, in their real case, with examples."""
