"""Makes students' folders from the correct solutions in `solutions`, with mistakes planted."""

from pathlib import Path
from typing import NamedTuple

SOLUTIONS = Path(__file__).parent / "solutions"


def solution(style):
    return (SOLUTIONS / f"{style}.txt").read_text("utf-8")


CHUNK_IO = solution("by_slices")
HUMAN_IO = solution("by_lines")
ONLY_RAISES = """from corrupted_chess_file_error import *
class ChunkIO:
    def load_game(self, input):
        raise CorruptedChessFileError("no")
"""


class Mistake(NamedTuple):
    """A change to a solution, the rule of its first finding, and part of the expected hint."""

    old: str
    new: str
    rule: str
    hint: str | None = None
    got: str = ""


def student(folder, source):
    folder.mkdir(exist_ok=True)
    file = "human_writeable_IO.py" if "HumanWriteableIO" in source else "chunkIO.py"
    (folder / file).write_text(source, "utf-8")
    return folder


def changed(source, old, new):
    assert old in source
    return source.replace(old, new, 1)


def assert_is_named(mistake, report):
    first = report.findings[0]
    assert first.rule == mistake.rule, report
    assert mistake.got in first.got, report
    assert first.hint is None if mistake.hint is None else mistake.hint in first.hint, report
    assert len(report.findings) <= 3, report
    assert report.failed > 0
    assert 0 <= report.points < report.max_points == 100
    assert sum(share.points for share in report.rules) == report.points
    if first.rule not in ("runs", "players"):
        assert report.points > 0, report
