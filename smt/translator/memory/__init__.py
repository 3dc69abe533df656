"""The pairs that a translator keeps, and how it learns from more of them."""
