"""`shakki conform`: a verdict on each reader."""

import dataclasses
import json
import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

from ...conform import Report, judge
from ...conform.readers import require_reader
from ...conform.report import table
from ..console import Console, UsageError


def run(args: Namespace, console: Console) -> None:
    """Judge the readers, and print the reports."""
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


def _judge_all(args: Namespace, console: Console) -> list[Report]:
    for path in args.paths:
        require_reader(path, may_lack_the_file=len(args.paths) > 1)
    readers = [(path, None) for path in args.paths] + [(None, each) for each in args.command]
    is_stopping = False

    def on_progress(done: int, total: int) -> None:
        if is_stopping:
            raise KeyboardInterrupt
        if len(readers) == 1:
            console.progress(f"{done} of {total} cases")

    def judge_one(path: str | None, command: str | None) -> Report:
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
