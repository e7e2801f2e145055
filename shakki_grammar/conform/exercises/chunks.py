"""The course's first exercise: `chunkIO.py`, which reads SHAKKI's chunks."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations
from pathlib import Path

from ...api import diagnose, loads
from ...diagnostics import UnwritableError
from ...extension.grammars import Grammar
from ...extension.players import player_chunk, with_name_and_pieces
from ...frames import (
    END,
    END_TAG,
    MAX_DATA,
    SIZE_WIDTH,
    TAG_WIDTH,
    chunks_offset,
    headers,
    size_text,
    write_chunk,
)
from ...pieces import PIECES, Color, Kind
from ...reader.headers import find_record_start
from ...syntax import Chunk, Dialect, is_player
from ..cases import Case, Position
from ..generating import generate, unknown_tags, write_player_data, write_version
from ..rules import CHUNK_RULES, RULE_BY_CODE
from .common import (
    KINDS,
    RANDOM_RECORDS,
    Failure,
    ReaderExercise,
    Shape,
    Side,
    alphabet,
    drop_parts,
)

CORPUS = Path(__file__).parents[1] / "corpus"
DATE = "05072001"
COMMENT = write_chunk("CMT", "hi")


# Writing small records in any grammar, and changing one part of them.


def write_header(grammar: Grammar) -> str:
    """Write the first word of a record, and the version 12."""
    return grammar.dialect.magic + write_version(grammar, 12)


def join_chunks(grammar: Grammar, chunks: Iterable[str]) -> str:
    """Write a record of these chunks."""
    return write_header(grammar) + DATE + "".join(chunks) + END


def write_side_data(grammar: Grammar, side: Side) -> str:
    """Write the data of a PLR chunk. If the grammar cannot, return empty (corrupt) data."""
    with suppress(UnwritableError):
        return write_player_data(grammar, *side)
    return ""


def write_player(grammar: Grammar, side: Side) -> str:
    """Write a PLR chunk."""
    return write_chunk("PLR", write_side_data(grammar, side))


def write_chunks(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> list[str]:
    """Write the chunks of a small record."""
    sides = shape.sides(black, white, name)
    players = [write_player(shape.grammar, side) for side in sides]
    return [COMMENT, *players] if shape.has_comment else players


def write_record(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
    """Write a small record."""
    return join_chunks(shape.grammar, write_chunks(shape, black=black, white=white, name=name))


def with_chunk(shape: Shape, chunk: str) -> str:
    """Write a small record that has one more chunk, just before its players."""
    *others, first, second = write_chunks(shape)
    return join_chunks(shape.grammar, [*others, chunk, first, second])


def split_player(
    shape: Shape, part: str, *, color: Color = Color.BLACK, pieces: str = ""
) -> tuple[str, str, str]:
    """Split a player's data at its "color", its "name" or its last "piece".

    Return the text before the part, the part, and the text after it. If a user's grammar has no
    such rule, the part is the whole data.
    """
    sides = shape.sides(black=pieces) if color is Color.BLACK else shape.sides(white=pieces)
    data = next(write_side_data(shape.grammar, side) for side in sides if side.color is color)
    outline = shape.grammar.spelling.outline(data)
    last_piece = outline.pieces[-1] if outline.pieces else None
    found = {"color": outline.color, "name": outline.name, "piece": last_piece}[part]
    start, end = (found.span.start, found.span.end) if found else (0, len(data))
    return data[:start], data[start:end], data[end:]


def with_player(shape: Shape, chunk: str, color: Color = Color.BLACK) -> str:
    """Write a small record in which this text replaces one player's chunk."""
    *others, first, second = write_chunks(shape)
    is_first = (color is Color.WHITE) == shape.white_first
    players = [chunk, second] if is_first else [first, chunk]
    return join_chunks(shape.grammar, [*others, *players])


def with_data(shape: Shape, data: str, color: Color = Color.BLACK) -> str:
    """Write a small record in which one player's chunk has this data."""
    return with_player(shape, write_chunk("PLR", data), color)


# The cases.


def _cases(shape: Shape, is_full: bool, seed: int) -> Iterator[Case]:
    """Yield the cases of a level. The cases of each rule are ordered from small to large.

    The course specifies the ranges of the day and the month, but its template skips the version and
    the date. So only the full level checks them. Only that level has other versions, a lower-case
    magic word, and characters such as ² in a size or a square.
    """
    yield from _names_and_pieces(shape)
    yield from _skipped_chunks(shape)
    yield from _orders(shape)
    yield from _look_alikes(shape)
    yield from _corrupt_framing(shape)
    yield from _corrupt_players(shape)
    yield from _corrupt_pieces(shape, is_full)
    yield from _pieces_past_their_chunk(shape)
    if is_full:
        yield from _full_level_cases(shape)
    hint = "The day may be 01 to 31, and the month may be 01 to 12."
    yield Case("whole-records", write_record(shape).replace(DATE, "31121999"), hint)
    # A user's rule may reject every random record, even though it accepts the small ones.
    with suppress(ValueError):
        for text in generate(RANDOM_RECORDS, seed, plain=not is_full, grammar=shape.grammar):
            yield Case("whole-records", text)
    yield from _corpus_cases(shape.grammar, is_full)


def _names_and_pieces(shape: Shape) -> Iterator[Case]:
    for name in "Al", "Marko", "Ka4", "a1", "9", "A B", " A ", "M", "O'N.":
        yield Case("names", write_record(shape, name=name))
    for name in "Väinö", "李明":
        hint = "A name may contain any characters. Its length counts characters, not bytes."
        yield Case("names", write_record(shape, name=name), hint)
    # These names are valid only in a user's grammar that allows long names.
    for length in 10, 25, 40:
        yield Case("names", write_record(shape, name="Magnus".ljust(length, "s")))
    yield Case("pieces", write_record(shape, black="Kb3"))
    pawn = "A piece with no letter is a pawn. A pawn takes two characters, not three."
    yield Case("pieces", write_record(shape, black="b3"), pawn)
    for piece in "Db3", "Tb3", "Lb3", "Rb3":
        yield Case("pieces", write_record(shape, black=piece), _letters_hint(shape.grammar))
    yield Case("pieces", write_record(shape, black="b3Dc5"), pawn)


def _letters_hint(grammar: Grammar) -> str:
    letters = grammar.spelling.letters
    kinds = Kind.KNIGHT, Kind.ROOK, Kind.BISHOP, Kind.QUEEN
    if not all(kind in letters for kind in kinds):
        return ""
    sentence = "In this format, {} is a knight, {} is a rook, {} is a bishop and {} is a queen."
    return sentence.format(*(letters[kind] for kind in kinds))


def _skipped_chunks(shape: Shape) -> Iterator[Case]:
    unknown = unknown_tags(shape.grammar)[0]
    skipped = "An unknown tag is not an error, but the chunk's data must still be read and skipped."
    hint = (
        "After reading a chunk header, also read the chunk's data. "
        "The size in the header is the number of characters in the data."
    )
    yield Case("comments", with_chunk(shape, COMMENT), hint)
    yield Case("unknown-chunks", with_chunk(shape, write_chunk(unknown, "hi")), skipped)
    for tag, rule in ("CMT", "comments"), (unknown, "unknown-chunks"):
        for data in "x", "012345678", "a b ", "hyvä":
            yield Case(rule, with_chunk(shape, write_chunk(tag, data)))
        empty = "A chunk may be empty. Only the tag END ends a record."
        yield Case(rule, with_chunk(shape, write_chunk(tag, "")), empty)
        for count in 2, 40:
            hint = "There may be any number of chunks, and many may have the same tag."
            yield Case(rule, with_chunk(shape, write_chunk(tag, "hi") * count), hint)
        for size in 10, 25, MAX_DATA:
            yield Case("sizes", with_chunk(shape, write_chunk(tag, "x" * size)))
    for tag in "EXT", "ENX", "XND", "PLX", "XLR", "CMX":
        hint = "Compare all three characters of a tag."
        yield Case("unknown-chunks", with_chunk(shape, write_chunk(tag, "hi")), hint)
    for tag in "MP3", "xyz", "123", "a-!", "A B", "ÄÖÅ":
        hint = "An unknown tag may be any three characters."
        yield Case("unknown-chunks", with_chunk(shape, write_chunk(tag, "hi")), hint)
    yield Case("sizes", write_record(shape, black="*c4Tf5Lc6"))
    for name in "Kristian", "Aleksandr":
        yield Case("sizes", write_record(shape, name=name), "A name may have up to 9 characters.")


def _orders(shape: Shape) -> Iterator[Case]:
    players = write_chunks(shape._replace(has_comment=False))
    hint = (
        "Do not rely on the order. Identify a chunk by its tag, and a player by the color letter."
    )
    if shape.has_comment:
        hint = (
            "Do not rely on the order. Identify a chunk by its tag. "
            "A record may have no comment at all."
        )
    for order in [*permutations(players), *permutations([COMMENT, *players])]:
        yield Case("order", join_chunks(shape.grammar, order), hint)


def _look_alikes(shape: Shape) -> Iterator[Case]:
    hint = "Use each chunk's size to find the next chunk, and never search the text for a tag."
    for text in END_TAG, "PLR", "CMT", END, "PLR03":
        yield Case("look-alikes", write_record(shape, name=text), hint)
        yield Case("look-alikes", with_chunk(shape, write_chunk("CMT", text)), hint)
    yield Case("look-alikes", write_record(shape, name="c", black="c4"))
    like_black = write_record(shape).replace("1B", f"1{shape.grammar.dialect.black}")
    yield Case(
        "look-alikes",
        like_black,
        "A letter is a color only at the start of a PLR chunk's data. "
        "The same letter may also appear in a name.",
    )
    third_player = write_player(shape.grammar, Side(Color.BLACK, "C", []))
    yield Case("look-alikes", with_chunk(shape, write_chunk("CMT", third_player)), hint)


def _corrupt_framing(shape: Shape) -> Iterator[Case]:
    valid = write_record(shape)
    for index in 2, len(shape.grammar.dialect.magic) - 1, 0:
        yield Case("header", valid[:index] + "O" + valid[index + 1 :])
    start, magic = write_header(shape.grammar), shape.grammar.dialect.magic
    yield Case("header", valid.replace(start, magic.rjust(len(start), "X")))
    yield Case("end", valid.removesuffix(END))
    for end in "END07", "END07abcdefg", "END10", "ENDxx":
        yield Case("end", valid.removesuffix(END) + end, "The size of END is always 00.")
    for length in range(len(valid)):
        if length != len(valid) - len(END):
            yield Case("ends-early", valid[:length])
    for chunk_header in "CMTxx", "CMTx0", "CMT0x", "CMT-5":
        yield Case("bad-size", with_chunk(shape, chunk_header))
    # The course's template reads a size with int(), which accepts a sign.
    yield Case("only-our-error", with_chunk(shape, "CMT+2hi"))


def _corrupt_players(shape: Shape) -> Iterator[Case]:
    grammar = shape.grammar
    yield Case("two-players", join_chunks(grammar, []))
    for color in Color.BLACK, Color.WHITE:
        yield Case("two-players", with_player(shape, "", color))
    for color in Color.BLACK, Color.WHITE:
        third = write_player(grammar, Side(color, "C", []))
        hint = (
            "Count the PLR chunks. "
            "Adding a player silently replaces an earlier player of the same color."
        )
        yield Case("two-players", join_chunks(grammar, [*write_chunks(shape), third]), hint)

        other = Color.WHITE if color is Color.BLACK else Color.BLACK
        hint = (
            "Check that the colors differ. "
            "Adding a player silently replaces an earlier player of the same color."
        )
        yield Case("two-colors", with_player(shape, third, other), hint)

        before, _, after = split_player(shape, "color", color=color)
        corrupt = [("bad-color", f"{before}X{after}"), ("bad-color", "")]
        before, _, after = split_player(shape, "name", color=color)
        corrupt += [("bad-name", before + name + after) for name in ("0", "9A", "x", "")]
        for rule, data in corrupt:
            yield Case(rule, with_data(shape, data, color))
            hint = "A corrupt PLR chunk is an error, and must never be skipped."
            yield Case(rule, with_chunk(shape, write_chunk("PLR", data)), hint)
        # The name is complete, but its last character is outside the chunk.
        chunk = write_chunk("PLR", f"{before}2A") + "B"
        yield Case("bad-name", with_player(shape, chunk, color))


def _corrupt_pieces(shape: Shape, is_full: bool) -> Iterator[Case]:
    letter_width = len(shape.grammar.spelling.letters.get(Kind.KING, ""))
    for pieces in "Ka1", "a1":
        before, piece, after = split_player(shape, "piece", pieces=pieces)
        for index in range(len(piece)):
            is_the_letter = pieces == "Ka1" and index < letter_width
            rule = "bad-piece" if is_the_letter else "bad-square"
            # The course's own examples come first, since the first failure is the one shown.
            for character in ("HNQ" if is_the_letter else "x90") + alphabet(is_full):
                changed = piece[:index] + character + piece[index + 1 :]
                text = with_data(shape, before + changed + after)
                # The course does not say that the case of a letter matters.
                if not is_full and _is_piece_in_wrong_case(shape.grammar, changed, index):
                    yield Case("only-our-error", text)
                else:
                    yield Case(rule, text)
        for length in range(1, len(piece)):
            yield Case("bad-square", with_data(shape, before + piece[:length] + after))


def _pieces_past_their_chunk(shape: Shape) -> Iterator[Case]:
    hint = (
        "The size determines where a chunk ends, "
        "and each piece must fit completely inside the chunk."
    )
    for pieces, color in ("Ka4", Color.BLACK), ("a4", Color.BLACK), ("Ka4", Color.WHITE):
        before, piece, _ = split_player(shape, "piece", color=color, pieces=pieces)
        for outside in range(1, len(piece)):
            size = size_text(len(before + piece) - outside)
            chunk = f"PLR{size}{before}{piece}"
            yield Case("piece-overrun", with_player(shape, chunk, color), hint)


def _is_piece_in_wrong_case(grammar: Grammar, text: str, index: int) -> bool:
    """Return whether a text would be a piece if one of its letters were in the other case."""
    swapped = text[:index] + text[index].swapcase() + text[index + 1 :]
    result = grammar.syntax.piece(swapped, 0)
    return result.status and result.index == len(swapped)


def _full_level_cases(shape: Shape) -> Iterator[Case]:
    """Yield one or two cases for each rule of the full level, for grammars without a corpus."""
    valid = write_record(shape)
    yield Case("rulings", f"\n{valid}\n")
    start = write_header(shape.grammar)
    for date in "05132001", "0507200x":
        yield Case("bad-date", valid.replace(start + DATE, start + date))
    yield Case("framing", valid.removesuffix(END) + "CMT01hi" + END)


def _corpus_cases(grammar: Grammar, is_full: bool) -> Iterator[Case]:
    """Yield a level's corpus cases in the grammar's dialect. Custom syntax has no corpus."""
    if grammar.overrides or not (
        grammar.has_builtin_syntax("CMT") and grammar.has_builtin_syntax("PLR")
    ):
        return
    course_files = (CORPUS / "course.txt").read_text("utf-8").split()
    for folder in "valid", "invalid":
        for path in sorted((CORPUS / folder).glob("*.shakki")):
            is_course_file = f"{folder}/{path.stem}" in course_files
            if not (is_full or is_course_file):
                continue
            text = _translate(path.read_bytes().decode(), grammar.dialect)
            code = json.loads(path.with_suffix(".json").read_bytes()).get("code")
            if code is None:
                yield Case("whole-records" if is_course_file else "rulings", text)
            elif code in [each.code for each in diagnose(text, grammar=grammar)]:
                yield Case(RULE_BY_CODE.get(code, code), text)


def _translate(text: str, dialect: Dialect) -> str:
    """Translate a corpus record into a dialect without parsing it, since it may be corrupt.

    This may also change a name. That is harmless, because the expected answer is read from the
    translated text.
    """
    colors = {"M": dialect.black, "V": dialect.white}
    zeros = "0" * (dialect.version_digits - len("12"))
    text = text.replace("SHAKKI", dialect.magic + zeros, 1)
    text = re.sub("(?<=PLR[0-9]{2})[MV]", lambda found: colors[found[0]], text)
    return re.sub("[KDTLR](?=[a-z][0-9])", lambda found: dialect.letters[KINDS[found[0]]], text)


# Reading a record, and shrinking one.


def _read(text: str, grammar: Grammar) -> Position:
    game = loads(text, grammar=grammar)
    return Position(game.white.name, game.black.name, game.board.fen())


def _shrink(text: str, grammar: Grammar) -> Iterator[str]:
    """Yield smaller records, each with one chunk or part of one chunk's data removed."""
    for header in headers(text, find_record_start(text) + chunks_offset(grammar.dialect)):
        before, after = text[: header.start], text[header.end :]
        yield before + after
        parsed = grammar.syntax.chunk(text, header.start)
        # Shortening a corrupt chunk would only add more errors.
        if parsed.status:
            with suppress(UnwritableError):
                for data in _shrink_data(parsed.value, grammar):
                    yield before + write_chunk(header.tag, data) + after


def _shrink_data(chunk: Chunk[object], grammar: Grammar) -> Iterator[str]:
    if not is_player(chunk):
        yield from drop_parts(chunk.data)
        return
    name, placements = chunk.value.name, chunk.value.placements
    smaller = [(shorter, placements) for shorter in drop_parts(name) if shorter]
    for index, (square, piece) in enumerate(placements):
        before, after = placements[:index], placements[index + 1 :]
        pawn = square, PIECES[piece.color][Kind.PAWN]
        smaller += [(name, before), (name, before + after), (name, (*before, pawn, *after))]
    for new_name, new_placements in smaller:
        changed = with_name_and_pieces(chunk.value, new_name, new_placements)
        yield player_chunk(grammar, changed).data


# The hints that need an experiment.


def _find_hint(failure: Failure) -> str | None:
    if failure.has_colors_swapped:
        dialect = failure.shape.grammar.dialect
        if dialect.black == "M":
            return f"{dialect.black} (musta) is black, and {dialect.white} (valkoinen) is white."
        return f"{dialect.black} is black, and {dialect.white} is white."
    one_digit = (
        "The reader uses only {} of a chunk's size. "
        "A size has two digits, so PLR17 has 17 characters of data."
    )
    if failure.loads_nothing and _loads_with_changed_sizes(failure, "{last}0"):
        return one_digit.format("the first digit")
    if failure.loads_nothing and _loads_with_changed_sizes(failure, "{last}"):
        return one_digit.format("one digit")
    if failure.rule == "sizes" and _loads_with_changed_sizes(failure, "9{last}"):
        return one_digit.format("the last digit")
    return None


def _loads_with_changed_sizes(failure: Failure, pattern: str) -> bool:
    """Return whether the reader loads a record in which only one digit of each size is right."""
    changed = []
    # A reader that ignores the size of a player must still use the size of a comment.
    for chunk in write_chunks(failure.shape._replace(has_comment=True)):
        data_start = TAG_WIDTH + SIZE_WIDTH
        size = pattern.format(last=chunk[data_start - 1])
        changed.append(chunk[:TAG_WIDTH] + size + chunk[data_start:])
    return failure.loads_both_players(join_chunks(failure.shape.grammar, changed))


CHUNKS = ReaderExercise(
    "chunks",
    file="chunkIO.py",
    class_name="ChunkIO",
    has_lines=False,
    rules=CHUNK_RULES,
    read=_read,
    write=write_record,
    own_cases=_cases,
    shrink=_shrink,
    find_hint=_find_hint,
)
