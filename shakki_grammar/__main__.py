"""Lets `python -m shakki_grammar` run the `shakki` command."""

import sys

from .cli.shakki import main

if __name__ == "__main__":
    sys.exit(main())
