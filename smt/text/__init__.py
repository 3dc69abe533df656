"""Strings to word ids, and back."""
