"""What a number system is made of. Read rules.py, then tree.py, then parse.py."""
