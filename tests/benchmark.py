"""The figures for speed, memory and repair in docs/figures.md.

Run: python -m tests.benchmark [SECTION ...]
"""

import os
import platform
import random
import runpy
import sys
import tempfile
import time
import timeit
import tracemalloc
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median

import chess
import chess.pgn

import shakki_grammar as shakki
from shakki_grammar import campo, convert, readable
from shakki_grammar.campo.rules import build_view
from shakki_grammar.campo.solver import Solver
from shakki_grammar.combinators import regex, trace

from . import edits as by_hand
from .convert.games import random_game
from .support import BLACK, BOOKS, HEADER, ROOT, WHITE, chunk, python, record

ROUNDS = 9


def positions(name):
    if (path := BOOKS / f"{name}.epd").exists():
        return path.read_text().splitlines()
    print(f"({path.name} is absent, so these positions are generated)")
    chance, fens = random.Random(1), []
    while len(fens) < 300:
        board = chess.Board()
        while not board.is_game_over() and (
            board.ply() < 8 if name == "openings" else len(board.piece_map()) > 11
        ):
            board.push(chance.choice(list(board.legal_moves)))
        fens.append(board.fen())
    return fens


def race(*contestants):
    """Return the microseconds that each (function, inputs) takes for one input.

    They take turns in short laps, and the best time at each lap counts.
    """
    count, totals = len(contestants[0][1]), [0.0] * len(contestants)
    for start in range(0, count, 200):
        best = [float("inf")] * len(contestants)
        for _ in range(ROUNDS):
            for number, (function, inputs) in enumerate(contestants):
                lap, began = inputs[start : start + 200], time.perf_counter()
                for item in lap:
                    function(item)
                best[number] = min(best[number], time.perf_counter() - began)
        totals = [total + lap for total, lap in zip(totals, best, strict=True)]
    return [total / count * 1e6 for total in totals]


def slicing_loop(text):
    """The floor: a board from a record that is trusted to be valid."""
    board, at = {}, 16
    while (tag := text[at : at + 3]) != "END":
        end = at + 5 + int(text[at + 3 : at + 5])
        if tag == "PLR":
            color, here = text[at + 5], at + 7 + int(text[at + 6])
            while here < end:
                width = 3 if text[here].isupper() else 2
                board[text[here + width - 2 : here + width]] = color, text[here : here + width - 2]
                here += width
        at = end
    return board


def speed():
    for name in "openings", "endgames":
        fens = positions(name)
        games = [convert.from_fen(fen) for fen in fens]
        texts = [shakki.dumps(game) for game in games]
        times = race(
            (chess.Board, fens), (shakki.loads, texts), (slicing_loop, texts), (shakki.dumps, games)
        )
        print(f"{name}, {len(fens):,} positions")
        for label, each in zip(
            ["chess.Board(fen)", "loads", "slicing loop", "dumps"], times, strict=True
        ):
            print(f"  {label:18}{each:6.1f} us {each / times[0]:6.2f}x")


def overrides():
    games = [convert.from_fen(fen) for fen in positions("openings")]
    own = runpy.run_path(ROOT / "examples" / "long_names.py")["grammar"]
    texts = [shakki.dumps(game) for game in games]
    with_a_regex = shakki.SHAKKI.with_syntax(square=regex("[a-h][1-8]"))
    plain, without_a_table, overridden = race(
        (shakki.loads, texts),
        (partial(shakki.loads, grammar=with_a_regex), texts),
        (partial(shakki.loads, grammar=own), [shakki.dumps(game, grammar=own) for game in games]),
    )
    print(f"loads with examples/long_names.py {overridden:.1f} us {overridden / plain:.2f}x")
    print(f"loads with a regex for square {without_a_table:.1f} us {without_a_table / plain:.2f}x")


READ = "import sys, chess\nfor line in open(sys.argv[1]): chess.Board(line)"
REWRITE = "import sys, chess\nfor line in open(sys.argv[1]): print(chess.Board(line).fen())"


def cpu_seconds(arguments, env):
    """Return the CPU time of a command. Windows does not tell it, so there we go by the clock."""
    before = seconds_of_children()
    python(*arguments, env=env, check=True)
    return seconds_of_children() - before


def seconds_of_children():
    if os.name == "nt":
        return time.perf_counter()
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def commands():
    openings = positions("openings")
    with tempfile.TemporaryDirectory() as folder:
        fens, records = Path(folder, "fens"), Path(folder, "records")
        fens.write_text("".join(f"{openings[n % len(openings)]}\n" for n in range(10_000)))
        env = {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        shakki_command = ["-m", "shakki_grammar"]
        python(*shakki_command, "convert", fens, "--to", "shakki", "-o", records, env=env)
        runs = {
            "read": ["-c", READ, fens],
            "check": [*shakki_command, "check", records],
            "FEN to SHAKKI": [*shakki_command, "convert", fens, "--to", "shakki"],
            "rewrite": ["-c", REWRITE, fens],
            "SHAKKI to FEN": [*shakki_command, "convert", records, "--to", "fen"],
        }
        rounds = [
            {label: cpu_seconds(arguments, env) for label, arguments in runs.items()}
            for _ in range(ROUNDS)
        ]
    print("10,000 openings, in CPU time")
    for label in runs:
        script = "read" if label in ("read", "check") else "rewrite"
        seconds = median(times[label] for times in rounds)
        ratio = median(times[label] / times[script] for times in rounds)
        print(f"  {label:18}{seconds:6.2f} s {ratio:6.2f}x {script}")


BUILD = """import sys, chess.pgn
file = open(sys.argv[1], encoding="latin-1")
while (board := chess.pgn.read_game(file, Visitor=chess.pgn.BoardBuilder)) is not None:
    print(board.fen())"""


def pgn():
    if (path := BOOKS / "scarborough_2001.pgn").exists():
        text = path.read_text("latin-1")
    else:
        print(f"({path.name} is absent, so these games are generated)")
        chance = random.Random(1)
        boards = [random_game(chance, 80) for _ in range(385)]
        text = "".join(f"{chess.pgn.Game.from_board(board)}\n\n" for board in boards)
    with tempfile.TemporaryDirectory() as folder:
        games = Path(folder, "games.pgn")
        env = {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        theirs = ["-c", BUILD, games]
        ours = ["-m", "shakki_grammar", "convert", games, "--to", "fen"]
        for copies in 1, 5:
            games.write_text(text * copies, "utf-8")
            rounds = [(cpu_seconds(ours, env), cpu_seconds(theirs, env)) for _ in range(ROUNDS)]
            seconds = median(first for first, _ in rounds)
            ratio = median(first / second for first, second in rounds)
            print(f"PGN to FEN, {385 * copies:,} games {seconds:6.2f} s {ratio:6.2f}x BoardBuilder")


def imports():
    code = "import time; t = time.perf_counter(); import {}; print(time.perf_counter() - t)"
    with tempfile.TemporaryDirectory() as cache:  # compiled, as an installed package is
        env = {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        runs = [
            [
                float(python("-c", code.format(m), env=env).stdout)
                for m in ("parsy", "shakki_grammar")
            ]
            for _ in range(30)
        ]
    theirs, ours = (min(times) * 1000 for times in zip(*runs, strict=True))
    print(
        f"import parsy {theirs:.1f} ms, import shakki_grammar {ours:.1f} ms, {ours / theirs:.2f}x"
    )


def start():
    runs = {
        "import chess": ["-c", "import chess"],
        "shakki show": ["-m", "shakki_grammar", "show", ROOT / "examples" / "rematch.shakki"],
    }
    with tempfile.TemporaryDirectory() as cache:  # compiled, as an installed package is
        env = {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [[cpu_seconds(each, env) for each in runs.values()] for _ in range(101)]
    theirs, ours = (median(times) * 1000 for times in zip(*rounds, strict=True))
    ratio = median(second / first for first, second in rounds)
    print(f"import chess {theirs:.0f} ms, shakki show {ours:.0f} ms, {ratio:.2f}x")


def scale():
    for size in 1, 10, 100:
        valid = record(BLACK, WHITE, chunk("CMT", "x" * 55) * (2 * size - 1))
        for label, function, text in (
            ("loads", shakki.loads, valid),
            ("text", readable.loads, readable.dumps(shakki.loads(valid))),
            ("fix", shakki.fix, valid.replace("PLR17", "PLR18")),
        ):
            (each,) = race((function, [text] * 10))
            tracemalloc.start()
            function(text)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"{label:5} of {len(text):6,} characters {each:8.0f} us {peak / 1000:6.1f} kB")


def traces():
    # Pieces are the most steps that a character can take.
    players = chunk("PLR", "M1A" + "b3" * 46)
    for count in 25, 50, 100, 199, 9999:
        text = record(players * count)
        steps = trace(shakki.SHAKKI.record, text)
        print(f"{len(text):9,} characters", end="")
        tracing = partial(trace, shakki.SHAKKI.record, text)
        for label, work, setup in (
            ("trace", tracing, "gc.enable()"),
            ("without the collector", tracing, "gc.disable()"),
            ("table", steps.__str__, "gc.enable()"),
            ("picture", steps._repr_svg_, "gc.enable()"),
        ):
            times = timeit.repeat(work, setup, time.process_time, repeat=5, number=1)
            print(f", {label} {min(times):.2f} s", end="")
        print()


def _command(label, *arguments):
    """The seconds and peak resident memory of a whole `shakki` process. The memory needs Linux."""
    code = """if True:
        import pathlib, re, sys
        from shakki_grammar.cli.shakki import main
        main(sys.argv[1:])
        status = pathlib.Path("/proc/self/status")
        text = status.read_text() if status.exists() else "VmHWM: nan"
        print(re.search(r"VmHWM:\\s*(\\w+)", text)[1])"""
    began = time.perf_counter()
    kibibytes = float(python("-c", code, *arguments).stdout)
    print(f"{label:42}{time.perf_counter() - began:6.2f} s {kibibytes * 1024 / 1e6:5.0f} MB")


def files():
    fens = positions("openings")
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in"), Path(folder, "out")
        for count in 1000, 10_000, 100_000:
            source.write_text("".join(f"{fens[n % len(fens)]}\n" for n in range(count)))
            _command(f"convert {count:,} FENs", "convert", source, "--to", "shakki", "-o", target)
            _command(f"check {count:,} records", "check", target)
            os.environ["VISUAL"] = "sed -i s/1.2/1.3/"
            _command(f"edit one of {count:,} records", "edit", target, "--record", count)
        for label, text in (
            ("the shortest chunks", HEADER + "CMT00" * 10_000_000),
            ("junk", "x" * 50_000_000),
        ):
            source.write_text(text)
            _command(f"reject 50 MB of {label}", "check", source)
        source.write_text(record("PLR00" * 199_000))
        _command("reject 1 MB of PLR00", "check", source)
        source.write_text(record(BLACK, WHITE, chunk("CMT", "END00\n") * 3000))
        _command("check 3,000 lines that end in END00", "check", source)


def repair():
    chance, tally = random.Random(1), {"restored": 0, "declined": 0, "still loads": 0, "wrong": 0}
    for fen in positions("openings") + positions("endgames"):
        game = convert.from_fen(fen)
        original, victim = shakki.dumps(game), chance.choice(game.tree.chunks)
        for error in -3, -2, -1, 1, 2, 3:
            at = victim.span.start + 3
            damaged = f"{original[:at]}{len(victim.data) + error:02}{original[at + 2 :]}"
            try:
                tally[
                    {original: "restored", damaged: "still loads"}.get(
                        shakki.fix(damaged).text, "wrong"
                    )
                ] += 1
            except shakki.CorruptedChessFileError:
                tally["declined"] += 1
    print(f"a size off by 1 to 3: {tally}, {tally['restored'] / sum(tally.values()):.2%} restored")


def edits():
    chance = random.Random(1)
    games = [convert.from_fen(fen) for fen in positions("openings") + positions("endgames")]
    rows = {f"{count} edits": partial(by_hand.edited_record, count=count) for count in (1, 2, 3)}
    rows["an edit and a wrapped line"] = by_hand.wrapped_record
    rows["a mistyped piece"] = by_hand.mistyped_record
    rows["a rename to Kone2 or the like"] = by_hand.record_with_a_name_like_a_piece
    rows["an edit of such a player's pieces"] = by_hand.record_of_a_name_like_a_piece
    for label, edit in rows.items():
        tally = Counter(by_hand.outcome(*edit(game, chance=chance)) for game in games)
        broken = len(games) - tally["still loads"]
        shares = [f"{tally[each] / broken:.1%} {each}" for each in ("restored", "wrong")]
        print(f"{label}: {broken} no longer load, {dict(tally)}, {', '.join(shares)}")


def game():
    state = campo.start(campo.random_terrain(99, 26, 500, winnable=True, seed=1))
    target = next(
        cell for cell in state.terrain.around(state.player, 2) if cell not in state.terrain.mines
    )
    turn, whole, field = race(
        (lambda _: campo.draw(campo.move(state, target), color=True), [0]),
        (lambda _: campo.draw(state, color=True, reveal=True), [0]),
        (lambda _: campo.random_terrain(99, 26, 99 * 26 - 50, winnable=True), [0]),
    )
    print(
        f"99x26: a turn {turn / 1000:.1f} ms, revealed {whole / 1000:.1f} ms, "
        f"densest field {field / 1000:.1f} ms"
    )


def fair():
    for mines in 15, 515, 770, 1000:
        making, hints = [], []
        for seed in range(10):
            began = time.process_time()
            terrain = campo.fair_terrain(99, 26, mines, seed=seed)
            making.append(time.process_time() - began)
            # A field that is not fair leaves the solver stuck, and then a hint takes longest.
            for field in terrain, campo.random_terrain(99, 26, mines, seed=seed):
                hints += hint_times(field)
        print(
            f"99x26, {mines} mines: made in {max(making):.2f} s, a hint {max(hints):.3f} s at most"
        )


def hint_times(terrain):
    solver = Solver(terrain.rows, terrain.columns, len(terrain.mines))
    state = campo.start(terrain)
    while state.outcome is None:
        began = time.process_time()
        solver.see(build_view(state))
        hint = solver.hint()
        yield time.process_time() - began
        if hint is None:
            return
        state = campo.move(state, hint.cell)


if __name__ == "__main__":
    sections = {
        section.__name__: section
        for section in (
            speed, overrides, commands, pgn, imports, start, scale, traces, files, repair, edits,
            game, fair,
        )
    }  # fmt: skip
    print(f"Python {platform.python_version()}, python-chess {chess.__version__}")
    for name in sys.argv[1:] or sections:
        sections[name]()
