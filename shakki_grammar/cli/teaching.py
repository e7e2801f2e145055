"""The commands for students and teachers. Each one's docstring is its help.

They import `conform` only when they run, since it is slow to import and no other command needs it.
"""

import dataclasses
import json
import os
from argparse import Namespace
from typing import TYPE_CHECKING

from .console import Console, UsageError, standard_output
from .inputs import grammars

if TYPE_CHECKING:
    from ..conform import Report


def conform(args: Namespace, console: Console) -> None:
    """judge your own reader of SHAKKI, or a class's"""
    from ..conform.report import table

    if not args.paths and not args.command:
        raise UsageError("name a chunkIO.py or its folder, or give --command")
    try:
        reports = _judge_all(args, console)
    except ValueError as error:
        raise UsageError(error) from error
    console.progress("")
    if any(report.failed for report in reports):
        console.fail()
    if args.format == "json":
        print(json.dumps([dataclasses.asdict(report) for report in reports], indent=2))
    else:
        print(table(reports) if len(reports) > 1 else reports[0])


def _judge_all(args: Namespace, console: Console) -> "list[Report]":
    from concurrent.futures import ThreadPoolExecutor

    from ..conform import judge
    from ..conform.readers import require_reader

    for path in args.paths:
        require_reader(path, may_lack_the_file=len(args.paths) > 1)
    readers = [(path, None) for path in args.paths] + [(None, each) for each in args.command]
    is_stopping = False

    def on_progress(done: int, total: int) -> None:
        if is_stopping:
            raise KeyboardInterrupt
        if len(readers) == 1:
            console.progress(f"{done} of {total} cases")

    def judge_one(path: str | None, command: str | None) -> "Report":
        options = {name: getattr(args, name) for name in ("level", "seed", "template", "timeout")}
        return judge(path, command=command, on_progress=on_progress, **options)

    # Each reader runs in a process of its own, so threads are enough to use every core.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = [pool.submit(judge_one, path, command) for path, command in readers]
        reports = []
        for future in futures:
            reports.append(future.result())
            console.progress(f"{len(reports)} of {len(readers)} readers")
        return reports
    finally:
        is_stopping = True
        pool.shutdown(cancel_futures=True)


def generate(args: Namespace, console: Console) -> None:
    """print random records, sound or with one fault each"""
    from ..conform import generate

    write = standard_output()
    try:
        for record in generate(args.count, args.seed, fault=args.fault, grammar=grammars(args)[0]):
            write(f"{record}\n".encode())
    except ValueError as error:
        raise UsageError(error) from error
