"""The stored samples, and the values that today's code makes of the same input.

Each folder of `samples` was written by the release of that name. Never write those files again.
"""

from pathlib import Path

import shakki_grammar as shakki
from shakki_grammar import convert
from shakki_grammar.combinators import rest

from ..support import PLACEMENT, REMATCH, SHORT

SAMPLES = Path(__file__).parent / "samples"
FIRST = SAMPLES / "8ecd081"
SECOND = SAMPLES / "0da0e86"
THIRD = SAMPLES / "f7dbad3"

FENS = [
    "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1",
    "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 3 40",
    f"{PLACEMENT} w - - 0 1",
]
NAMES = [("Häkkinen-Söderström, Päivi", "Eero"), ("Aino", "x" * 200), ("Lauri", "Marko")]

TEXT = shakki.ChunkType("TXT", str, rest, str, long=True)
LONG_TEXTS = ("pitkä " * 40, "x" * 99)
EPD = f'4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id "{"long " * 30}"; c0 "a \\"b\\"";'
PGN = f"""[Event "{"Kerhoilta " * 12}"]
[Site "Espoo \\"T\\""]
[Date "1972.??.??"]
[Round "3"]
[White "Häkkinen-Söderström, Päivi"]
[Black "Eero"]
[Result "1-0"]
[SetUp "1"]
[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]

1-0"""


def games_with_long_values():
    with_texts = shakki.loads(REMATCH).add(TEXT, LONG_TEXTS[0]).add(TEXT, LONG_TEXTS[1])
    return [with_texts, convert.from_fen(EPD), convert.from_pgn(PGN)]


LONG_COMMENTS = ("pitkä " * 40, "lyhyt")
RATED = "SHAKKI1205072001PLR14M4EeroKe8/1850PLR11V4Aino/1500END00"


def game_with_a_long_comment():
    return shakki.loads(SHORT).add_comment(LONG_COMMENTS[0]).add_comment(LONG_COMMENTS[1])
