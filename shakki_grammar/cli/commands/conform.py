"""`shakki conform`: a verdict on each reader."""

import dataclasses
import json
import os
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from ...conform import Report
from ...conform.child import Checkpoint
from ...conform.exam import Exam
from ...conform.exercises import EXERCISES, Exercise
from ...conform.files import files_of_readers, is_earlier_report
from ...conform.judging import report_on
from ...conform.page import page
from ...conform.readers import STAND_INS, CommandReader, PythonReader, Reader, require_program
from ...conform.submissions import file_of, likely_exercise, require_submission
from ...conform.tables import as_csv, table
from ...extension.grammars import Grammar
from ..console import SECONDS_BETWEEN_UPDATES, Console, UsageError, print_file
from ..inputs import chosen_grammar
from ..overwriting import require_not_an_input
from ..signals import signals_put_off


def run(args: Namespace, console: Console) -> None:
    """Judge the readers, and print the reports."""
    if not args.paths and not args.command:
        raise UsageError("name a chunkIO.py or its folder, or give --command")
    if args.output and not is_earlier_report(args.output):
        require_not_an_input(args.output, files_of_readers(args.paths, args.command, args.template))
    with signals_put_off() as has_a_signal:
        try:
            reports = _judge_all(args, console, has_a_signal)
        except ValueError as error:
            raise UsageError(error) from error
    if any(report.failed for report in reports):
        console.fail()
    console.output_is_complete = True

    console.make_way_for_output()
    if args.format == "json":
        print(json.dumps([dataclasses.asdict(report) for report in reports], indent=2))
    elif args.format == "html":
        print(page(reports))
    elif args.format == "csv":
        print_file(as_csv(reports))
    else:
        print(table(reports) if len(reports) > 1 else reports[0])


def _judge_all(args: Namespace, console: Console, has_a_signal: Callable[[], bool]) -> list[Report]:
    is_leaving = False
    cases_done = ""

    def checkpoint() -> None:
        if is_leaving or has_a_signal():
            raise KeyboardInterrupt

    def on_progress(done: int, total: int) -> None:
        nonlocal cases_done
        cases_done = f"{done} of {total} cases"

    jobs = _readers_and_exams(args, console, checkpoint)
    # Each reader runs in a process of its own, so threads are enough to use every core.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = [pool.submit(report_on, reader, exam, on_progress) for reader, exam in jobs]
        reports: list[Report] = []
        for future in futures:
            while wait([future], SECONDS_BETWEEN_UPDATES).not_done:
                readers_done = f"{len(reports)} of {len(jobs)} readers"
                console.progress(readers_done if len(jobs) > 1 else cases_done)
            reports.append(future.result())
        return reports
    finally:
        # Each thread ends its own child process when its next checkpoint raises.
        is_leaving = True
        pool.shutdown(cancel_futures=True)


def _readers_and_exams(
    args: Namespace, console: Console, checkpoint: Checkpoint
) -> list[tuple[Reader, Exam]]:
    """List what is to be judged. In a class, one student's failure does not stop the others."""
    grammar = chosen_grammar(args)
    _note_what_is_not_used(grammar, args.template, console)
    is_a_class = len(args.paths) + len(args.command) > 1
    usual = _exercise_of_the_class(args, console)
    jobs: list[tuple[Reader, Exercise]] = []
    for name in args.paths:
        path = Path(name)
        # The name of a file says which exercise it is for.
        exercise = usual if args.exercise or path.is_dir() else likely_exercise([path])
        is_stray = os.path.lexists(path) and not path.is_dir() and not file_of(path, exercise)
        if is_a_class and is_stray:
            console.note(f"{name} is skipped, since it is neither a {usual.file} nor a folder")
            continue
        require_submission(path, exercise, may_lack_the_file=is_a_class or args.handed_in)
        student = PythonReader(
            name,
            exercise,
            args.template,
            args.timeout,
            handed_in=args.handed_in,
            checkpoint=checkpoint,
        )
        jobs.append((student, exercise))
    for command in args.command:
        if not is_a_class:
            require_program(command)
        jobs.append((CommandReader(command, args.timeout, checkpoint=checkpoint), usual))
    if not jobs:
        raise UsageError(f"none of the paths is a {usual.file}, or a folder")
    is_full = args.level == "full"
    return [(reader, Exam(exercise, grammar, is_full, args.seed)) for reader, exercise in jobs]


def _note_what_is_not_used(grammar: Grammar, template: str | None, console: Console) -> None:
    """Point out an option that does less than its user may think."""
    own_tags = [tag for tag, _ in grammar.bodies if tag not in ("CMT", "PLR")]
    if own_tags:
        console.note(f"no case has this grammar's own chunks: {', '.join(own_tags)}")
    if template and os.path.isdir(template):
        modules = [path.name for path in STAND_INS.glob("[a-z]*.py")]
        if not any(Path(template, module).exists() for module in modules):
            console.note(f"{template} has none of the course's modules, so ours stand in")


def _exercise_of_the_class(args: Namespace, console: Console) -> Exercise:
    """Choose one exercise for all folders, so that their points can be compared."""
    if args.exercise:
        return EXERCISES[args.exercise]
    folders = [path for path in map(Path, args.paths) if path.is_dir()]
    chosen = likely_exercise(folders)
    for other in EXERCISES.values():
        if other is not chosen and any(file_of(folder, other) for folder in folders):
            console.note(f"{chosen.file} is judged; for {other.file}, give --exercise {other.name}")
    return chosen
