"""The `campo` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from ..campo import Terrain, dumps_terrain, has_route, load_terrain, random_terrain
from ..campo.dialogue import Dialogue, terrain_path
from ..campo.texts import LANGUAGES, text
from .arguments import ArgumentParser
from .console import Console, UsageError, has_color, input_file

_LONGEST_ANSWER = 10_000


def main(arguments: Sequence[str] | None = None) -> int:
    return _parser().run(arguments, lang="pt", seed=None, winnable=False)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("campo", "Campo DEISIado: cross a hidden minefield.", "campo --lang en --winnable")
    parser.set_defaults(run=lambda args, _: _dialogue(args).run())
    command = parser.commands(_shared_options, required=False)
    command(_check, "campo check field.txt").add_argument(
        "files", metavar="FILE", nargs="+", help="- is standard input"
    )
    command(_play, "campo play field.txt").add_argument("file", metavar="FILE")
    new = command(_new, "campo new 5 8 --mines 9 --winnable > field.txt")
    new.add_argument("rows", metavar="ROWS", type=int)
    new.add_argument("columns", metavar="COLUMNS", type=int)
    new.add_argument("--mines", metavar="N", type=int, help="default: by the field's size")
    return parser


def _shared_options(parser: ArgumentParser) -> None:
    unset = argparse.SUPPRESS
    parser.add_argument("--lang", choices=LANGUAGES, default=unset, help="default: pt")
    parser.add_argument("--seed", metavar="N", type=int, default=unset, help="make the same field each time")
    parser.add_argument("--winnable", action="store_true", default=unset, help="make only fields with a route")


def _check(args: argparse.Namespace, console: Console) -> None:
    """report every fault in each terrain file"""
    for file in args.files:
        with console.reporting():
            if not has_route(_terrain(file, args)):
                console.note(f"{file}: {text(args.lang, 'no route')}")


def _new(args: argparse.Namespace, console: Console) -> None:
    """print a random terrain file"""
    try:
        terrain = random_terrain(args.rows, args.columns, args.mines, winnable=args.winnable, seed=args.seed)
    except ValueError as error:
        raise UsageError(error) from error
    print(dumps_terrain(terrain), end="")


def _play(args: argparse.Namespace, console: Console) -> None:
    """play one game on a terrain file"""
    if args.file == "-":
        raise UsageError("the moves come from standard input, so the terrain must be a file")
    _dialogue(args).play_once(_terrain(args.file, args))


def _terrain(file: str, args: argparse.Namespace) -> Terrain:
    with input_file(terrain_path(file)) as (stream, _):
        return load_terrain(stream, language=args.lang)


def _dialogue(args: argparse.Namespace) -> Dialogue:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape", newline=None)
    return Dialogue(_read_answer, print, args.lang, has_color(sys.stdout), args.seed, args.winnable)


def _read_answer() -> str:
    sys.stdout.flush()
    answer = last = sys.stdin.readline(_LONGEST_ANSWER) if sys.stdin else ""
    if not answer:
        raise EOFError
    while len(last) == _LONGEST_ANSWER and not last.endswith("\n"):  # one answer, however long its line
        last = sys.stdin.readline(_LONGEST_ANSWER)
    return answer.removeprefix("\ufeff")
