"""The public name of what shows messages and progress bars, as the command does."""

from smt.core.report import show_messages

__all__ = ["show_messages"]
