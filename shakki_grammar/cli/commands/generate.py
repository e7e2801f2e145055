"""`shakki generate`: prints random records."""

from argparse import Namespace

from ...conform import generate
from ..console import Console, UsageError, standard_output
from ..inputs import chosen_grammar


def run(args: Namespace, console: Console) -> None:
    """Print the records, one per line."""
    write = standard_output()
    grammar = chosen_grammar(args)
    try:
        for record in generate(
            args.count, args.seed, fault=args.fault, grammar=grammar, on_loss=console.note
        ):
            write(f"{record}\n".encode())
    except ValueError as error:
        raise UsageError(error) from error
