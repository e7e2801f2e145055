"""`shakki conform`: grades readers and prints a report for each."""

import dataclasses
import glob
import json
import os
import re
import shlex
import sys
import tomllib
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from ...conform.exercises import CHUNKS, EXERCISES, READABLE, TESTS, Exercise, guess_exercise
from ...conform.grading import run_exam
from ...conform.process import Checkpoint
from ...conform.readers import CommandReader, PythonReader, Reader, find_program
from ...conform.report import (
    Report,
    format_csv,
    format_html,
    format_points,
    format_table,
    is_earlier_report,
)
from ...conform.submissions import (
    TOOL_FOLDERS,
    find_candidates,
    is_python_file,
    is_student_work,
    is_submission,
    is_zip,
)
from ...conform.worker import DEFAULT_MODULES
from ...extension.grammars import Grammar
from ...streams.atomic import replacing
from ..console import (
    SECONDS_BETWEEN_UPDATES,
    Console,
    UsageError,
    is_same_file,
    print_file,
    require_not_an_input,
)
from ..inputs import chosen_grammar, output_extension
from ..saving import defer_signals

# One word may contain several paths, as in --file=a, the class path a:b, or sh -c "a;b".
_PATH_SEPARATORS = re.compile(r"[=,;|&<>()]" if sys.platform == "win32" else r"[=,;|&<>():]")
_FORMAT_BY_EXTENSION = {".csv": "csv", ".json": "json", ".html": "html", ".htm": "html"}
_INVALID_FILE_NAME_CHARACTERS = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def run(args: Namespace, console: Console) -> None:
    """Grade the readers, and print the reports."""
    if not args.paths and not args.command:
        raise UsageError("specify a chunkIO.py or its folder, or pass --command")
    if args.output and not is_earlier_report(args.output):
        require_not_an_input(args.output, _input_files(args))
    args.format = args.format or _FORMAT_BY_EXTENSION.get(output_extension(args), "text")
    with defer_signals() as has_a_signal:
        try:
            reports = _grade_all(args, console, has_a_signal)
        except ValueError as error:
            raise UsageError(error) from error
    if any(report.failed for report in reports):
        console.fail()
    console.output_is_complete = True

    console.prepare_for_output()
    if args.format == "json":
        print(json.dumps([dataclasses.asdict(report) for report in reports], indent=2))
    elif args.format == "html":
        print(format_html(reports), format_points(reports), sep="\n")
    elif args.format == "csv":
        print_file(format_csv(reports))
    else:
        print(format_table(reports) if len(reports) > 1 else reports[0])


def _grade_all(args: Namespace, console: Console, has_a_signal: Callable[[], bool]) -> list[Report]:
    is_cancelled = False
    cases_done = ""

    def checkpoint() -> None:
        if is_cancelled or has_a_signal():
            raise KeyboardInterrupt

    def on_progress(done: int, total: int) -> None:
        nonlocal cases_done
        cases_done = f"{done} of {total} cases"

    grammar = chosen_grammar(args)
    _note_unused_options(grammar, args.template, console)
    points = _read_points(args.points) if args.points else {}
    jobs = [
        (reader, exercise.with_points(points))
        for reader, exercise in _list_jobs(args, console, checkpoint)
    ]
    files = _prepare_feedback(args, [reader for reader, _ in jobs]) if args.feedback else []
    # Each reader runs in a process of its own, so threads are enough to use every core.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = [
            pool.submit(run_exam, reader, exercise, grammar, args.level, args.seed, on_progress)
            for reader, exercise in jobs
        ]
        reports: list[Report] = []
        for future in futures:
            while wait([future], SECONDS_BETWEEN_UPDATES).not_done:
                readers_done = f"{len(reports)} of {len(jobs)} readers"
                console.progress(readers_done if len(jobs) > 1 else cases_done)
            reports.append(future.result())
        _note_unused_points(points, reports, console)
        for reader, _ in jobs:
            # A table row has no room for the note, so we print it separately.
            if reader.note and len(jobs) > 1:
                console.note(f"{reader.name}: {reader.note}")
        for file, report in zip(files, reports, strict=False):
            text = format_html([report]) if args.format == "html" else report
            with replacing(file, console.note) as stream:
                stream.write(f"{text}\n".encode())
        return reports
    finally:
        # Each thread ends its own child process when its next checkpoint raises.
        is_cancelled = True
        pool.shutdown(cancel_futures=True)


def _list_jobs(
    args: Namespace, console: Console, checkpoint: Checkpoint
) -> list[tuple[Reader, Exercise]]:
    """List the readers to grade. In a class, one student's failure does not stop the others."""
    is_a_class = len(args.paths) + len(args.command) > 1
    default = _choose_exercise(args, console)
    jobs: list[tuple[Reader, Exercise]] = []
    for name in args.paths:
        path = Path(name)
        if is_a_class and path.name in TOOL_FOLDERS:
            continue
        # The name of a reader's own file determines its exercise.
        is_one_file = not path.is_dir() and not is_zip(path)
        exercise = guess_exercise([path]) if is_one_file and not args.exercise else default
        exercise = default if exercise is TESTS else exercise
        is_graded = is_submission(path, exercise.file) or _is_misnamed(path)
        if is_a_class and os.path.lexists(path) and not is_graded:
            reason = f"it is not a {default.file}, a folder or a zip"
            if find_candidates(path, TESTS.file):
                reason += "; to grade tests, run the command again with --exercise tests"
            console.note(f"{name} is skipped, since {reason}")
        elif not (is_a_class and args.feedback and is_same_file(name, args.feedback)):
            options = args.template, args.timeout, args.handed_in, checkpoint
            jobs.append((PythonReader(name, exercise, *options), exercise))
        # In a class, a missing file is that student's failure.
        may_lack_the_file = is_a_class or args.handed_in or not path.is_dir()
        if not (may_lack_the_file or find_candidates(path, exercise.file)):
            raise UsageError(f"{name} has no {exercise.file}")
        if path.is_dir() and not is_a_class:
            _note_a_possible_class(path, exercise.file, console)
    for command in args.command:
        program = CommandReader(command, args.timeout, checkpoint)
        if not is_a_class:
            program.require_program()
        jobs.append((program, default))
    if not jobs:
        raise UsageError(f"none of the paths is a {default.file}, a folder or a zip")
    return jobs


def _is_misnamed(path: Path) -> bool:
    """Return whether a Python file may be a reader with a wrong name, such as eero.py.

    That student must get a row. The course's other files, such as eero_board.py, get none.
    """
    if not is_python_file(path):
        return False
    course_files = [module.name for module in DEFAULT_MODULES.glob("*.py")]
    course_files += [exercise.file for exercise in EXERCISES.values()]
    return not any(find_candidates(path, file) for file in course_files)


def _note_a_possible_class(folder: Path, wanted: str, console: Console) -> None:
    """Print a note if the only submission looks like the folder of a whole class."""
    entries = [each for each in folder.iterdir() if is_student_work(each.name)]
    submissions = [each for each in entries if is_submission(each, wanted)]
    if len(submissions) > 1 and not (folder / wanted).exists():
        console.note(f"{folder} is graded as one student; for a class, pass {folder / '*'}")


def _read_points(file: str) -> dict[str, object]:
    try:
        return tomllib.loads(Path(file).read_text("utf-8-sig"))
    except ValueError as error:
        raise UsageError(
            f"{file} must be a UTF-8 TOML file with lines such as 'pieces = 50': {error}"
        ) from error


def _prepare_feedback(args: Namespace, readers: list[Reader]) -> list[str]:
    """Create the feedback folder, and return the path of a new file in it for each reader."""
    paths = [os.path.abspath(reader.name) for reader in readers if reader.is_python]
    # Each file is named after the part of the path that differs between the students.
    start = len(os.path.commonpath(map(os.path.dirname, paths))) if paths else 0
    suffix = ".html" if args.format == "html" else ".txt"
    files: dict[str, str] = {}
    for reader in readers:
        name = os.path.abspath(reader.name)[start:] if reader.is_python else reader.name
        stem = _INVALID_FILE_NAME_CHARACTERS.sub("_", name.lstrip(os.sep))[:200]
        file = os.path.join(args.feedback, stem + suffix)
        # Some file systems ignore letter case.
        if file.casefold() in files:
            raise UsageError(
                f"two submissions would have the same feedback file {file}; rename one of them"
            )
        if args.output and os.path.realpath(file) == os.path.realpath(args.output):
            raise UsageError(f"{file} is a student's feedback file; choose another file for -o")
        # A teacher may have added their own comments to an earlier report.
        if os.path.lexists(file):
            raise UsageError(
                f"{file} already exists; choose another folder for --feedback, or remove the file"
            )
        files[file.casefold()] = file
    os.makedirs(args.feedback, exist_ok=True)
    return list(files.values())


def _note_unused_options(grammar: Grammar, template: str | None, console: Console) -> None:
    """Print a note about an option that has less effect than the user may expect."""
    custom_tags = [tag for tag in grammar.chunk_types if tag not in ("CMT", "PLR")]
    if custom_tags:
        console.note(
            "this grammar's custom chunks appear only in the random cases: "
            f"{', '.join(custom_tags)}"
        )
    if template and os.path.isdir(template):
        modules = [path.name for path in DEFAULT_MODULES.glob("*.py")]
        if not any(Path(template, module).exists() for module in modules):
            console.note(
                f"{template} has none of the course's modules, so the built-in versions are used"
            )


def _note_unused_points(points: dict[str, object], reports: list[Report], console: Console) -> None:
    """Print a note about each rule in --points that no report has, such as a rule of level full."""
    tested = {share.rule for report in reports for share in report.rules}
    for rule in points:
        if rule not in tested:
            console.note(f"the rule {rule} was not tested, so its points do not count")


def _choose_exercise(args: Namespace, console: Console) -> Exercise:
    """Choose one exercise for all folders, so that their points can be compared."""
    if args.exercise:
        return EXERCISES[args.exercise]
    paths = [Path(name) for name in args.paths]
    chosen = guess_exercise(paths)
    folders = [path for path in paths if path.is_dir() or is_zip(path)]
    for other in CHUNKS, READABLE:
        if other is not chosen and any(find_candidates(folder, other.file) for folder in folders):
            console.note(
                f"{chosen.file} is graded; to grade {other.file}, pass --exercise {other.name}"
            )
    return chosen


def _input_files(args: Namespace) -> Iterator[str]:
    """Yield each path that the arguments may refer to, and the entries of each such folder."""
    paths = [*args.paths, *filter(None, [args.template, args.points])]
    for command in args.command:
        paths += _find_paths(command)
    for path in paths:
        yield path
        # An entry may be a link to a file outside the folder.
        with suppress(OSError):
            yield from (os.path.join(path, name) for name in os.listdir(path))


def _find_paths(command: str) -> Iterator[str]:
    """Yield each part of a command that could be a path. Most are not, which is harmless."""
    words = _split_words(command)
    # A word may itself be a command, for a shell to run.
    words += [inner for word in words for inner in _split_words(word)]
    parts = [part for word in words for part in _PATH_SEPARATORS.split(word)]
    for part in {command, *words, *parts}:
        yield part
        # Java expands the class path lib/* itself.
        yield from glob.glob(part)
        program = find_program(part)
        if program:
            yield program


def _split_words(command: str) -> list[str]:
    if sys.platform == "win32":
        # On Windows, a backslash is not an escape character.
        command = command.replace("\\", "/")
    try:
        return shlex.split(command)
    except ValueError:
        # A quote is not closed, as in the name O'Hara.
        return [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', command)]
