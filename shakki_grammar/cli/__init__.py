"""The `shakki` and `campo` programs. This module has the argument parser that they share."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn, TypeAlias

from .. import __version__
from ..diagnostics import printable
from .console import Console

Command: TypeAlias = Callable[[argparse.Namespace, Console], None]
"""The function that runs one command."""

SHELL_LEAVES_WILDCARDS = sys.platform == "win32"


class ArgumentParser(argparse.ArgumentParser):
    """The parser of a program or of one of its commands. Its help ends with an example."""

    def __init__(self, prog: str, description: str, example: str, **_inherited: object) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=f"example:\n  {example}",
            # Argparse makes a formatter for every argument, and one with no width imports shutil
            # to measure the terminal. That is slow, so it waits until there is something to print.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
            # A flag that is added later would break the scripts that abbreviate another.
            allow_abbrev=False,
        )

    def format_help(self) -> str:
        """Return the help, as wide as the terminal."""
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_help()

    def format_usage(self) -> str:
        """Return the line of usage, as wide as the terminal."""
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_usage()

    def error(self, message: str) -> NoReturn:
        """Refuse the arguments. The message may quote them, so it is made safe to show."""
        super().error(printable(message))

    def add_output(self) -> None:
        """Give a command that prints a file the option -o, which `Program.run` carries out."""
        help = "write this file, not standard output"
        self.add_argument("-o", "--output", metavar="OUT", help=help)


class Program(ArgumentParser):
    """The parser of a whole program. With a `default` to run, it needs no command.

    The shared options work both before and after a command's name. Argparse would let the
    command's default overwrite a value given before it, so their defaults come from `run`.
    """

    def __init__(
        self,
        name: str,
        description: str,
        example: str,
        add_shared_options: Callable[[ArgumentParser], None],
        default: Command | None = None,
    ) -> None:
        super().__init__(name, description, example)
        self.set_defaults(run=default)
        self.add_argument("--version", action="version", version=f"{name} {__version__}")
        add_shared_options(self)
        self._add_shared_options = add_shared_options
        metavar = "[COMMAND]" if default else "COMMAND"
        self._commands = self.add_subparsers(
            prog=name, metavar=metavar, required=not default, parser_class=ArgumentParser
        )

    def add_command(self, name: str, run: Command, help: str, example: str) -> ArgumentParser:
        """Add a command, and return its parser. `example` is what follows the command's name."""
        example = f"{self.prog} {name} {example}"
        parser = self._commands.add_parser(name, help=help, description=help, example=example)
        parser.set_defaults(run=run)
        self._add_shared_options(parser)
        return parser

    def run(self, arguments: Sequence[str] | None, **defaults: object) -> int:
        """Parse the arguments, run the command that they name, and return its exit status."""
        if arguments is None:
            # We are the whole program, so what has been imported stays for good. Telling the
            # garbage collector so saves it a walk through all of that, which is a tenth of a run.
            gc.freeze()
        console = Console(self.prog)

        def parse_and_run() -> None:
            args = self.parse_args(arguments, argparse.Namespace(output=None, **defaults))
            if args.output in (None, "-"):
                args.output = None
                args.run(args, console)
                return
            # The import is here because it is slow, and most runs do not need it.
            from .saving import printing_to

            with printing_to(args.output, console):
                args.run(args, console)

        return console.run(parse_and_run)


class Files(argparse.Action):
    """Stores the files that an argument names: a list, or one name if it has no `nargs`.

    On Windows it expands ``*`` and ``?``, since the shells there leave that to programs.
    """

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[str] | None,
        option_string: str | None = None,
    ) -> None:
        """Take what was typed for the argument."""
        if isinstance(values, str):
            files = self._expand(values)
            if len(files) > 1:
                message = f"{values} matches {len(files)} files, and this command takes one"
                raise argparse.ArgumentError(self, message)
            setattr(namespace, self.dest, files[0])
        else:
            files = [file for typed in values or [] for file in self._expand(typed)]
            setattr(namespace, self.dest, files)

    def _expand(self, typed: str) -> list[str]:
        is_wild = "*" in typed or "?" in typed
        if not (is_wild and SHELL_LEAVES_WILDCARDS):
            return [typed]
        # The import is here because it is slow, and most runs do not need it.
        import glob

        # Brackets are not wild on Windows, and downloads get names such as game[1].shakki.
        pattern = typed.replace("[", "[[]")
        if pattern.endswith("*.*"):
            # On Windows, that also matches a name with no dot.
            pattern = pattern.removesuffix(".*")
        files = sorted(glob.glob(pattern, recursive=True), key=str.casefold)
        if not files:
            raise argparse.ArgumentError(self, f"no file matches {typed}")
        return files
