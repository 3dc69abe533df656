"""`python cli.py ...` is `smt ...`, run from a checkout."""

from smt.cli import main

if __name__ == "__main__":
    main()
