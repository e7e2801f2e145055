"""Collections of PGN games in many layouts, both valid and with one corrupt game."""

import io
import random
import re
from typing import NamedTuple

import chess
import pytest

from shakki_grammar import convert

from .games import random_game

RESULTS = ["1-0", "0-1", "1/2-1/2", "*", "½-½", "0:1", "1 - 0", "0.5-0.5"]
ASIDES = [
    "{a plan}",
    "{see 1. d4, 1-0}",
    "{as in\n1. c4 }",
    "(1. a3 (1. h3) a6)",
    "$1",
    "+=",
    "; so\n",
]
JUNK = ["{", "}", "(", ")", "[", "]", '"', ";", "0", "0.", "1.", "0-0", "Qh9", "Ke4", "@", "\n\n"]


class Written(NamedTuple):
    text: str
    white: str
    fen: str


def tags(chance, white):
    pairs = [("Event", "Club"), ("White", white), ("Black", "B"), ("Result", "?")]
    between = chance.choice(["\n", "\n", " ", ""])
    before_the_moves = chance.choice(["\n\n", "\n", " ", "\n\n\n"])
    return between.join(f'[{name} "{value}"]' for name, value in pairs) + before_the_moves


def moves(chance, game, asides):
    number = chance.choice(["{}. ", "{}.", "{} ", ""]) if asides else "{}. "
    board = chess.Board()
    words = []
    for move in game.move_stack:
        before = number.format(board.fullmove_number) if board.turn else ""
        words.append(before + board.san_and_push(move))
        if asides and chance.random() < 0.15:
            words.append(chance.choice(asides))
    return "".join(word + chance.choice("    \n") for word in words)


def written(chance, name, has_tags):
    """Write a game. In a game with no tags, only its numbers and its line show where it starts."""
    game = random_game(chance, chance.randint(4, 14))
    if not has_tags:
        return Written(moves(chance, game, []) + chance.choice(RESULTS) + "\n", "White", game.fen())
    end = chance.choice([*RESULTS, "\n"]) + chance.choice(["\n\n", "\n", " ", "\n\ufeff"])
    return Written(tags(chance, name) + moves(chance, game, ASIDES) + end, name, game.fen())


def collection(chance):
    has_tags = chance.random() < 0.8
    return [written(chance, f"P{number}", has_tags) for number in range(4)]


def damaged(chance, text, earlier):
    """Insert junk into a game or delete a part, but keep what separates it from its neighbors."""
    body = text.rstrip()
    first = 0
    # After a game with no result, that is the first tag. With no tags, it is the first moves.
    if earlier and not earlier.rstrip("\ufeff\n ").endswith(tuple(RESULTS)):
        first = len('[Event "')
    if first_moves := re.match(r"1\.\s\S+\s\S+\s", body):
        first = first_moves.end()
    start = chance.randrange(first, len(body))
    end = start + chance.choice([0, 0, 1, 3, len(body)])
    junk = chance.choice(JUNK) if start == end else ""
    return f"{body[:start]}{junk}{body[end:]}\n"


def outcomes(chance, texts):
    """Return the white player and the position of each game, or None for each error."""
    found = []
    data = "".join(texts).replace("\n", chance.choice(["\n", "\r\n", "\r"])).encode()
    for game in convert.iter_games(io.BytesIO(data), "pgn", on_error=lambda _: found.append(None)):
        found.append((game.white.name, convert.to_fen(game)))
    return found


@pytest.mark.parametrize("seed", range(100))
def test_every_game_is_read(seed):
    chance = random.Random(seed)
    games = collection(chance)
    assert outcomes(chance, [game.text for game in games]) == [game[1:] for game in games]


@pytest.mark.parametrize("seed", range(400))
def test_a_corrupt_game_does_not_affect_the_others(seed):
    chance = random.Random(seed)
    games = collection(chance)
    at = chance.randrange(len(games))
    texts = [game.text for game in games]
    texts[at] = damaged(chance, texts[at], "".join(texts[:at]))
    before = [game[1:] for game in games[:at]]
    after = [game[1:] for game in games[at + 1 :]]

    found = outcomes(chance, texts)
    assert found[: len(before)] == before, texts
    assert found[len(found) - len(after) :] == after, texts
    is_accounted_for = len(found) > len(before) + len(after)
    assert is_accounted_for or not texts[at].strip(), texts
