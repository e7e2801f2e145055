"""`shakki grammar`: the rules of a grammar, as ABNF or as railroad diagrams."""

from argparse import Namespace

from ...combinators.notation import abnf
from ...combinators.notation.rules import rules_of
from ..console import Console, print_file
from ..inputs import grammars


def run(args: Namespace, console: Console) -> None:
    """Print the rules of the grammar from --grammar, or else those of SHAKKI."""
    file = grammars(args)[0].syntax.file
    if args.svg:
        # The import is here because it needs an extra, which the text does not.
        from ...combinators.notation.diagrams import diagrams_of

        print_file(diagrams_of(rules_of(file)))
    else:
        print(abnf(file), end="")
