"""What the argument parsers of both commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeAlias

from .. import __version__
from ..diagnostics import printable
from .console import Console

Command: TypeAlias = Callable[[argparse.Namespace, Console], None]


class ArgumentParser(argparse.ArgumentParser):
    """A program or one of its commands. Its help ends with an example."""

    def __init__(self, prog: str, description: str, example: str, **_inherited: object) -> None:
        epilog, formatter = f"example:\n  {example}", argparse.RawDescriptionHelpFormatter
        # No abbreviations: a flag added later would break the scripts that used them.
        super().__init__(prog, description=description, epilog=epilog, formatter_class=formatter, allow_abbrev=False)

    def commands(
        self, shared_options: Callable[[ArgumentParser], None], *, required: bool
    ) -> Callable[[Command, str], ArgumentParser]:
        """A function that adds a command, given what it runs and its example, whose second word is its name.

        Shared options work both before and after the name, so they get their defaults from `run`.
        """
        self.add_argument("--version", action="version", version=f"{self.prog} {__version__}")
        shared_options(self)
        commands = self.add_subparsers(
            prog=self.prog, metavar="COMMAND" if required else "[COMMAND]", required=required
        )

        def add(run: Command, example: str) -> ArgumentParser:
            parser = commands.add_parser(example.split()[1], help=run.__doc__, description=run.__doc__, example=example)
            parser.set_defaults(run=run)
            shared_options(parser)
            return parser

        return add

    def run(self, arguments: Sequence[str] | None, **defaults: object) -> int:
        def command() -> None:
            args = self.parse_args(arguments, argparse.Namespace(**defaults))
            args.run(args, console)

        console = Console(self.prog)
        return console.run(command)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))
