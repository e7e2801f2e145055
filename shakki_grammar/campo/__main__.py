"""Lets `python -m shakki_grammar.campo` run the `campo` command."""

import sys

from ..cli.campo import main

if __name__ == "__main__":
    sys.exit(main())
