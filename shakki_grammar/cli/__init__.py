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
            # Argparse creates a formatter for every argument, and a formatter with no width imports
            # shutil to measure the terminal. That is slow, so we use a fixed width until there is
            # something to print.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
            # With abbreviations, a new option could break a script that abbreviates an old one.
            allow_abbrev=False,
        )

    def format_help(self) -> str:
        """Return the help, as wide as the terminal."""
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_help()

    def format_usage(self) -> str:
        """Return the usage line, as wide as the terminal."""
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_usage()

    def error(self, message: str) -> NoReturn:
        """Report a usage error. It may quote the arguments, so control characters are escaped."""
        super().error(printable(message))

    def add_output(self) -> None:
        """Add the option -o to a command that prints a file. `Program.run` implements it."""
        help = "write the output to the file OUT (default: standard output)"
        self.add_argument("-o", "--output", metavar="OUT", help=help)


class Program(ArgumentParser):
    """The parser of a whole program. If it has a `default` command, the command is optional.

    The shared options work both before and after a command's name. Argparse would let the command's
    default overwrite a value given before the name, so their defaults are passed to `run` instead.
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
            title="commands",
            prog=name,
            metavar=metavar,
            required=not default,
            parser_class=ArgumentParser,
        )

    def add_command(
        self, name: str, run: Command, help: str, example: str, description: str = ""
    ) -> ArgumentParser:
        """Add a command, and return its parser.

        `help` is its line in the list of commands. `description` opens the command's own help, and
        defaults to `help`. `example` is the text after the command's name in the example.
        """
        example = f"{self.prog} {name} {example}"
        parser = self._commands.add_parser(
            name, help=help, description=description or help, example=example
        )
        parser.set_defaults(run=run)
        self._add_shared_options(parser)
        return parser

    def run(self, arguments: Sequence[str] | None, **defaults: object) -> int:
        """Parse the arguments, run the chosen command, and return its exit status."""
        if arguments is None:
            # We are running as the main program, so everything imported so far stays in memory
            # until exit. Freezing it stops the garbage collector from scanning it, which saves
            # about a tenth of the run time.
            gc.freeze()
        console = Console(self.prog)

        def parse_and_run() -> None:
            args = self.parse_args(arguments, argparse.Namespace(output=None, **defaults))
            if args.output in (None, "-"):
                args.output = None
                args.run(args, console)
                return
            # The import is here because it is slow, and most runs do not need it.
            from .saving import redirect_output

            with redirect_output(args.output, console):
                args.run(args, console)

        return console.run(parse_and_run)


class Files(argparse.Action):
    """Stores the file names of an argument: a list, or one name if it has no `nargs`.

    On Windows it expands ``*`` and ``?``, because the shells there leave that to each program.

    ``**`` matches folders at any depth. A wildcard does not match a name that starts with a dot.
    """

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[str] | None,
        option_string: str | None = None,
    ) -> None:
        """Expand what the user typed for the argument, and store the result."""
        if isinstance(values, str):
            files = self._expand(values)
            if len(files) > 1:
                message = f"{values} matches {len(files)} files, but this command takes only one"
                raise argparse.ArgumentError(self, message)
            setattr(namespace, self.dest, files[0])
        else:
            files = [file for typed in values or [] for file in self._expand(typed)]
            setattr(namespace, self.dest, files)

    def _expand(self, typed: str) -> list[str]:
        has_wildcard = "*" in typed or "?" in typed
        if not (has_wildcard and SHELL_LEAVES_WILDCARDS):
            return [typed]
        # The import is here because it is slow, and most runs do not need it.
        import glob

        # Brackets are not wildcards on Windows, and downloads get names such as game[1].shakki.
        pattern = typed.replace("[", "[[]")
        if pattern.endswith("*.*"):
            # On Windows, that also matches a name with no dot.
            pattern = pattern.removesuffix(".*")
        files = sorted(glob.glob(pattern, recursive=True), key=str.casefold)
        if not files:
            raise argparse.ArgumentError(self, f"no file matches {typed}")
        return files
