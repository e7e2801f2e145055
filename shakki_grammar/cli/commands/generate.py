"""`shakki generate`: random records."""

from argparse import Namespace

from ...conform import generate
from ..console import Console, UsageError, standard_output
from ..inputs import grammars


def run(args: Namespace, console: Console) -> None:
    """Print the records, one a line."""
    write = standard_output()
    try:
        for record in generate(args.count, args.seed, fault=args.fault, grammar=grammars(args)[0]):
            write(f"{record}\n".encode())
    except ValueError as error:
        raise UsageError(error) from error
