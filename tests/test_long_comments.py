"""A comment of over 99 characters is one comment, in every format."""

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert, dumps, loads, readable

from .support import BLACK, SHORT, WHITE, chunk, record

WORDS = " ".join(["Valkea voittaa shakituksella"] * 9)
GAME = loads(SHORT).add_comment(WORDS).add_comment("toinen")


@pytest.mark.parametrize("text", [WORDS, "x" * 99, "x" * 100, "x" * 198, " " * 250, "ä\n" * 200])
def test_a_comment_of_any_length_comes_back(text):
    game = loads(SHORT).add_comment(text).add_comment("next")
    assert loads(dumps(game), strict=True).comments == (text, "next")
    assert loads(dumps(game, grammar=shakki.CHESS), grammar=shakki.CHESS).comments == game.comments
    assert convert.from_json(convert.to_json(game)) == game
    assert readable.loads(readable.dumps(game)) == game


def test_a_plain_reader_sees_whole_words():
    parts = [part.text for part in GAME.find_all(shakki.Comment)]
    assert " ".join(parts).split() == [*WORDS.split(), "toinen"]


def test_it_is_one_in_pgn():
    text = convert.to_pgn(GAME)
    assert text.count("{") == 2
    assert convert.from_pgn(text).comments == GAME.comments


@pytest.mark.parametrize(
    ("command", "whole"),
    [
        (["show", "-"], f"Comment: {WORDS}\n"),
        (["convert", "-", "--to", "html"], f">{WORDS}</p>"),
        (["convert", "-", "--to", "readable"], f"\n{WORDS}\ntoinen\n"),
    ],
)
def test_it_is_shown_as_one(cli, command, whole):
    assert whole in cli(*command, stdin=dumps(GAME)).out


@pytest.mark.parametrize("between", ["", chunk("+CC", "x"), chunk("+CC", "") * 2])
def test_chunks_that_no_marker_joins_are_two_comments(between):
    game = loads(record(chunk("CMT", "x" * 99), between, chunk("CMT", "y"), BLACK, WHITE))
    assert game.comments == ("x" * 99, "y")
    assert readable.loads(readable.dumps(game)) == game


def test_the_markers_go_with_the_comments():
    assert dumps(GAME.without("CMT")) == SHORT


def test_a_part_that_was_edited_by_hand_is_repaired():
    fixed = shakki.fix(dumps(GAME).replace("Valkea", "Musta", 1))
    assert loads(fixed.text).comments == (WORDS.replace("Valkea", "Musta", 1), "toinen")
