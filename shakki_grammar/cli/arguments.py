"""What the argument parsers of both programs share."""

from __future__ import annotations

import argparse
import gc
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeAlias

from .. import __version__
from ..diagnostics import printable
from .console import Console

Command: TypeAlias = Callable[[argparse.Namespace, Console], None]
"""The function that runs one command."""


class ArgumentParser(argparse.ArgumentParser):
    """The parser of a program or of one of its commands. Its help ends with an example."""

    def __init__(self, prog: str, description: str, example: str, **_inherited: object) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=f"example:\n  {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # A flag that is added later would break the scripts that abbreviate another.
            allow_abbrev=False,
        )

    def commands(
        self, add_shared_options: Callable[[ArgumentParser], None], *, required: bool
    ) -> Callable[[str, Command, str, str], ArgumentParser]:
        """Give a function that adds a command, from its name, function, help and example.

        The shared options work both before and after a command's name. Argparse would let the
        command's default overwrite a value given before it, so their defaults come from `run`.
        """
        self.add_argument("--version", action="version", version=f"{self.prog} {__version__}")
        add_shared_options(self)
        metavar = "COMMAND" if required else "[COMMAND]"
        commands = self.add_subparsers(prog=self.prog, metavar=metavar, required=required)

        def add_command(name: str, run: Command, help: str, example: str) -> ArgumentParser:
            parser = commands.add_parser(name, help=help, description=help, example=example)
            parser.set_defaults(run=run)
            add_shared_options(parser)
            return parser

        return add_command

    def add_output(self) -> None:
        """Give a command that prints a file the option -o, which `run` carries out."""
        help = "write this file, not standard output"
        self.add_argument("-o", "--output", metavar="OUT", type=_output, help=help)

    def run(self, arguments: Sequence[str] | None, **defaults: object) -> int:
        """Parse the arguments, run the command that they name, and give its exit status."""
        if arguments is None:
            # We are the whole program, so what has been imported stays for good. Telling the
            # garbage collector so saves it a walk through all of that, which is a tenth of a run.
            gc.freeze()
        console = Console(self.prog)

        def parse_and_run() -> None:
            args = self.parse_args(arguments, argparse.Namespace(output=None, **defaults))
            if args.output is None:
                args.run(args, console)
                return
            # The import is here because it is slow, and most runs do not need it.
            from .saving import printing_to

            with printing_to(args.output, console):
                args.run(args, console)

        return console.run(parse_and_run)

    def error(self, message: str) -> NoReturn:
        """Refuse the arguments. The message may quote them, so it is made safe to show."""
        super().error(printable(message))


def _output(name: str) -> str | None:
    return None if name == "-" else name
