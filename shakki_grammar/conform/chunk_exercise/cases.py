"""The cases of the first exercise, apart from those that both exercises have."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ...extension.grammars import Grammar, spelling_of
from ...frames import END, END_TAG, MAX_DATA, size_text, write_chunk
from ...pieces import Color, Kind
from ..cases import CHARACTERS, FOREIGN_CHARACTERS, RANDOM_RECORDS, Case, Shape, case, side
from ..generating import generate, unknown_tags
from .corpus import corpus_cases
from .records import (
    COMMENT,
    DATE,
    around,
    chunks,
    header,
    joined,
    player,
    record,
    with_chunk,
    with_data,
    with_player,
)


def cases(shape: Shape, is_full: bool, seed: int) -> Iterator[Case]:
    """Yield the cases of a level. Those of one rule come from small to large."""
    yield from _sound_players(shape)
    yield from _skipped_chunks(shape)
    yield from _orders(shape)
    yield from _look_alikes(shape)
    yield from _corrupt_frames(shape)
    yield from _corrupt_players(shape)
    yield from _corrupt_pieces(shape, is_full)
    yield from _pieces_past_their_chunk(shape)
    for text in _bad_name_lengths(shape):
        yield case("only-our-error", text)
    if is_full:
        yield from _beyond_the_course(shape)
    # A user's rule may refuse every random record, though it takes our small ones.
    with suppress(ValueError):
        for text in generate(RANDOM_RECORDS, seed, plain=not is_full, grammar=shape.grammar):
            yield case("whole-records", text)
    yield from corpus_cases(shape.grammar, is_full)


def _sound_players(shape: Shape) -> Iterator[Case]:
    for name in "Al", "Marko", "Ka4", "a1", "9", "A B", " A ", "M", "B":
        yield case("names", record(shape, name=name))
    # These are sound only in a user's grammar that has room for them.
    for length in 10, 25, 40:
        yield case("names", record(shape, name="Magnus".ljust(length, "s")))
    yield case("pieces", record(shape, black="Kb3"))
    for piece in "Db3", "Tb3", "Lb3", "Rb3":
        yield case("pieces", record(shape, black=piece), _letters(shape.grammar))
    yield case("pieces", record(shape, black="b3"), "A piece with no letter is a pawn.")


def _letters(grammar: Grammar) -> str:
    letters = spelling_of(grammar).letters
    kinds = Kind.KNIGHT, Kind.ROOK, Kind.BISHOP, Kind.QUEEN
    if not all(kind in letters for kind in kinds):
        return ""
    sentence = "{} is a knight here, and {} a rook. {} is a bishop, and {} a queen."
    return sentence.format(*(letters[kind] for kind in kinds))


def _skipped_chunks(shape: Shape) -> Iterator[Case]:
    unknown = unknown_tags(shape.grammar)[0]
    skipped = "An unknown tag is no error, but its data must be read and passed over."
    yield case("comments", with_chunk(shape, COMMENT))
    yield case("unknown-chunks", with_chunk(shape, write_chunk(unknown, "hi")), skipped)
    for tag, rule in ("CMT", "comments"), (unknown, "unknown-chunks"):
        for data in "x", "012345678", "a b ":
            yield case(rule, with_chunk(shape, write_chunk(tag, data)))
        empty = "A chunk may be empty. Only the tag END ends a record."
        yield case(rule, with_chunk(shape, write_chunk(tag, "")), empty)
        for size in 10, 25, MAX_DATA:
            yield case("sizes", with_chunk(shape, write_chunk(tag, "x" * size)))
    for count in 2, 40:
        hint = "There may be any number of chunks, and of comments among them."
        yield case("comments", with_chunk(shape, COMMENT * count), hint)
    for tag in "EXT", "ENX", "XND", "PLX", "XLR", "CMX":
        hint = "All three characters of a tag count."
        yield case("unknown-chunks", with_chunk(shape, write_chunk(tag, "hi")), hint)
    for name in "Kristian", "Aleksandr":
        yield case("sizes", record(shape, name=name))
    yield case("sizes", record(shape, black="*c4*f5*c6"))


def _orders(shape: Shape) -> Iterator[Case]:
    players = chunks(shape._replace(has_comment=False))
    for order in [*permutations(players), *permutations([COMMENT, *players])]:
        hint = "Only the tag says what a chunk is, and only the letter says whose a player is."
        yield case("order", joined(shape.grammar, order), hint)


def _look_alikes(shape: Shape) -> Iterator[Case]:
    hint = "Follow the sizes, and never search the text for a tag."
    for text in END_TAG, "PLR", "CMT", END, "PLR03":
        yield case("look-alikes", record(shape, name=text), hint)
        yield case("look-alikes", with_chunk(shape, write_chunk("CMT", text)), hint)
    yield case("look-alikes", record(shape, name="c", black="c4"))
    third_player = player(shape.grammar, side(Color.BLACK, "C"))
    yield case("look-alikes", with_chunk(shape, write_chunk("CMT", third_player)), hint)


def _corrupt_frames(shape: Shape) -> Iterator[Case]:
    sound = record(shape)
    for index in 2, len(shape.grammar.dialect.magic) - 1, 0:
        yield case("header", sound[:index] + "O" + sound[index + 1 :])
    start, magic = header(shape.grammar), shape.grammar.dialect.magic
    yield case("header", sound.replace(start, magic.rjust(len(start), "X")))
    yield case("end", sound.removesuffix(END))
    for length in reversed(range(len(sound))):
        if length != len(sound) - len(END):
            yield case("ends-early", sound[:length])
    for head in "CMTxx", "CMTx0", "CMT0x":
        yield case("bad-size", with_chunk(shape, head))


def _corrupt_players(shape: Shape) -> Iterator[Case]:
    grammar = shape.grammar
    yield case("two-players", joined(grammar, []))
    for color in Color.BLACK, Color.WHITE:
        yield case("two-players", with_player(shape, "", color))
    for color in Color.BLACK, Color.WHITE:
        third = player(grammar, side(color, "C"))
        hint = "The PLR chunks must be counted: adding a player replaces one without a word."
        yield case("two-players", joined(grammar, [*chunks(shape), third]), hint)

        other = Color.WHITE if color is Color.BLACK else Color.BLACK
        hint = "Adding a player replaces the one of the same color without a word."
        yield case("two-colors", with_player(shape, third, other), hint)

        before, _, after = around(shape, "color", color=color)
        yield case("bad-color", with_data(shape, f"{before}X{after}", color))


def _corrupt_pieces(shape: Shape, is_full: bool) -> Iterator[Case]:
    letter_width = len(spelling_of(shape.grammar).letters.get(Kind.KING, ""))
    characters = CHARACTERS + FOREIGN_CHARACTERS if is_full else CHARACTERS
    for pieces in "Ka1", "a1":
        before, piece, after = around(shape, "piece", pieces=pieces)
        for index in range(len(piece)):
            is_the_letter = pieces == "Ka1" and index < letter_width
            rule = "bad-piece" if is_the_letter else "bad-square"
            # The course's own examples come first, since the first failure is the one shown.
            for character in ("HNQ" if is_the_letter else "x90") + characters:
                spoiled = piece[:index] + character + piece[index + 1 :]
                text = with_data(shape, before + spoiled + after)
                # The course does not say that the case of a letter matters.
                is_open = not is_full and _is_a_piece(shape.grammar, spoiled, index)
                yield case("only-our-error" if is_open else rule, text)
        for length in range(1, len(piece)):
            yield case("bad-square", with_data(shape, before + piece[:length] + after))


def _pieces_past_their_chunk(shape: Shape) -> Iterator[Case]:
    hint = "The size says where a chunk ends, and a piece must end there or before."
    for pieces, color in ("Ka4", Color.BLACK), ("a4", Color.BLACK), ("Ka4", Color.WHITE):
        before, piece, _ = around(shape, "piece", color=color, pieces=pieces)
        for outside in range(1, len(piece)):
            size = size_text(len(before + piece) - outside)
            chunk = f"PLR{size}{before}{piece}"
            yield case("piece-overrun", with_player(shape, chunk, color), hint)


def _is_a_piece(grammar: Grammar, text: str, index: int) -> bool:
    """Tell whether a text would be a piece if one of its letters were in the other case."""
    swapped = text[:index] + text[index].swapcase() + text[index + 1 :]
    result = grammar.syntax.piece(swapped, 0)
    return result.status and result.index == len(swapped)


def _bad_name_lengths(shape: Shape) -> Iterator[str]:
    before, _, after = around(shape, "name")
    for name in "0", "9A", "x":
        yield with_data(shape, before + name + after)


def _beyond_the_course(shape: Shape) -> Iterator[Case]:
    """Yield a case or two of each rule of the full level, for grammars that have no corpus."""
    sound = record(shape)
    yield case("rulings", record(shape, name="Väinö"))
    yield case("rulings", f"\n{sound}\n")
    for text in _bad_name_lengths(shape):
        yield case("bad-name", text)
    start = header(shape.grammar)
    for date in "05132001", "0507200x":
        yield case("bad-date", sound.replace(start + DATE, start + date))
    yield case("framing", sound.removesuffix(END) + write_chunk(END_TAG, "abc"))
