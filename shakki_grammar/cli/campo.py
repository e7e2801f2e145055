"""The `campo` program: its arguments and its commands."""

import argparse
import io
import shutil
import sys
from collections.abc import Sequence

from ..campo import Terrain, dumps_terrain, has_route, load_terrain, random_terrain
from ..campo.dialogue import DEFAULT_WIDTH, Dialogue
from ..campo.fairness import LEVELS, fair_terrain, is_fair, is_won_by_running, level_terrain
from ..campo.files import find_terrain_file
from ..campo.texts import LANGUAGES, text
from ..diagnostics import printable
from ..streams import BOM
from . import ArgumentParser, Files, Program
from .console import Console, UsageError, has_color, input_file

_MAX_ANSWER_LENGTH = 10_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `campo`, and return its exit status."""
    return _parser().run(arguments, lang="pt", seed=None, winnable=False, fair=False, level=None)


def _parser() -> Program:
    description = "Campo DEISIado: cross a hidden minefield."
    example = "campo --lang en --level easy"
    program = Program("campo", description, example, _add_shared_options, default=_menu)

    help = "report the errors in each terrain file, or say whether its field is fair"
    check = program.add_command("check", _check, help, "field.txt")
    help = "a terrain file, or - for standard input"
    check.add_argument("files", metavar="FILE", nargs="+", action=Files, help=help)

    help = "play one game on a terrain file"
    play = program.add_command("play", _play, help, "field.txt")
    play.add_argument("file", metavar="FILE", action=Files, help="the terrain file")

    help = "print a random terrain file"
    new = program.add_command("new", _new, help, "5 8 --mines 9 --winnable -o field.txt")
    new.add_argument("rows", metavar="ROWS", type=int, nargs="?", help="the number of rows")
    new.add_argument(
        "columns", metavar="COLUMNS", type=int, nargs="?", help="the number of columns"
    )
    help = "the number of mines (the default depends on the field's size)"
    new.add_argument("--mines", metavar="N", type=int, help=help)
    new.add_output()
    return program


def _add_shared_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    unset = argparse.SUPPRESS
    add("--lang", choices=LANGUAGES, default=unset, help="the game's language (default: pt)")
    help = "the random seed; the same seed generates the same field"
    add("--seed", metavar="N", type=int, default=unset, help=help)
    help = "generate only fields that have a route to the goal"
    add("--winnable", action="store_true", default=unset, help=help)
    help = "generate only fields that can be won without guessing"
    add("--fair", action="store_true", default=unset, help=help)
    help = "generate a fair field of this difficulty, and skip the menu"
    add("--level", choices=LEVELS, default=unset, help=help)


def _menu(args: argparse.Namespace, console: Console) -> None:
    if args.level:
        _make_dialogue(args).play_level(args.level)
    else:
        _make_dialogue(args).run()


def _check(args: argparse.Namespace, console: Console) -> None:
    for file in args.files:
        with console.reporting():
            terrain = _read_terrain(file, args)
            if not has_route(terrain):
                console.note(f"{file}: {text(args.lang, 'no route')}")
            unfair_reason = "won by running" if is_won_by_running(terrain) else "needs a guess"
            verdict = text(args.lang, "fair" if is_fair(terrain) else unfair_reason)
            print(f"{printable(file)}: {verdict}")


def _new(args: argparse.Namespace, console: Console) -> None:
    try:
        print(dumps_terrain(_make_terrain(args)), end="")
    except ValueError as error:
        raise UsageError(error) from error


def _make_terrain(args: argparse.Namespace) -> Terrain:
    if args.level:
        if args.rows is not None or args.mines is not None:
            raise UsageError(
                "--level sets the size and the number of mines; omit ROWS, COLUMNS and --mines"
            )
        return level_terrain(args.level, args.seed)
    if args.columns is None:
        raise UsageError("the field's size is missing; specify ROWS and COLUMNS, or use --level")
    if args.fair:
        return fair_terrain(args.rows, args.columns, args.mines, seed=args.seed)
    return random_terrain(
        args.rows, args.columns, args.mines, winnable=args.winnable, seed=args.seed
    )


def _play(args: argparse.Namespace, console: Console) -> None:
    if args.level:
        raise UsageError(
            "--level generates its own field; use either `campo --level` or `campo play`"
        )
    if args.file == "-":
        raise UsageError("the moves come from standard input, so the terrain must be a file")
    _make_dialogue(args).play_once(_read_terrain(args.file, args))


def _read_terrain(file: str, args: argparse.Namespace) -> Terrain:
    with input_file(find_terrain_file(file), args.output) as (stream, _):
        return load_terrain(stream, language=args.lang)


def _make_dialogue(args: argparse.Namespace) -> Dialogue:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape", newline=None)
    color = has_color(sys.stdout)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else DEFAULT_WIDTH
    return Dialogue(
        _read_answer, print, args.lang, color, args.seed, args.winnable, args.fair, width
    )


def _read_answer() -> str:
    sys.stdout.flush()
    answer = sys.stdin.readline(_MAX_ANSWER_LENGTH) if sys.stdin else ""
    if not answer:
        raise EOFError
    # Skip the rest of a very long line, so that it is not read as the next answer.
    part = answer
    while len(part) == _MAX_ANSWER_LENGTH and not part.endswith("\n"):
        part = sys.stdin.readline(_MAX_ANSWER_LENGTH)
    return answer.removeprefix(BOM)
