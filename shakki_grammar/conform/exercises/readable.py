"""The course's second exercise: `human_writeable_IO.py`, which reads the readable format."""

import io
from collections.abc import Iterable, Iterator
from itertools import permutations
from random import Random

from ...convert.position import full_names
from ...extension.grammars import Grammar
from ...pieces import CHESS_KINDS, SQUARES, Color, Kind
from ...readable.files import load_by_course_rules
from ...readable.words import IN_ENGLISH, IN_FINNISH, Language
from ..cases import Case, Position
from ..rules import READABLE_RULES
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

DATE = "24.12.2003"
_OTHER_DATES = ["5.7.2001", "05.07.2001"]
_NAMES = ["Eero", "Aino Virtanen", "LAURI", "van Wely", "#1", "R2:D2", "Musta", "White"]


# Writing small files. We do not use `readable.dumps`, since the files need unusual formatting.


def get_language(grammar: Grammar) -> Language:
    """Return the language of a grammar's readable files."""
    return IN_ENGLISH if grammar.dialect == IN_ENGLISH.dialect else IN_FINNISH


def piece_name(kind: Kind, language: Language) -> str:
    """Return the name of a piece, with a instead of ä, as in the course's solutions."""
    return language.kinds[kind].replace("ä", "a")


def first_line(language: Language) -> str:
    """Write the first line of a file."""
    return f"{language.dialect.magic} 1.2 {language.ending}"


def write_sections(shape: Shape, sides: list[Side]) -> list[list[str]]:
    """Write the lines of each section: the metadata, any comments, and the two colors."""
    language = get_language(shape.grammar)
    # The course does not say that the keys may come in any order, so we use the course's order.
    name_by_color = {side.color: side.name for side in sides}
    names = [f"{word} : {name_by_color[color]}" for color, word in language.colors.items()]
    sections = [[f"#{language.metadata}", f"{language.date} : {DATE}", *names]]
    if shape.has_comment:
        sections.append([f"#{language.comments}", "hi"])
    for side in sides:
        pieces = [f"{piece_name(kind, language)} : {square}" for kind, square in side.pieces]
        sections.append([f"#{language.colors[side.color]}", *pieces])
    return sections


def sample_sections(shape: Shape) -> list[list[str]]:
    """Write the sections of a small file in which every section has a line."""
    return write_sections(shape, shape.sides(black="*c4", white="*f5"))


def join_sections(shape: Shape, sections: Iterable[list[str]]) -> str:
    """Write a file of these sections."""
    lines = [first_line(get_language(shape.grammar))]
    for title, *rest in sections:
        lines += ["", title, "", *rest] if shape.has_blank_lines else [title, *rest]
    return "\n".join(lines) + "\n"


def write_file(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
    """Write a small file."""
    return join_sections(shape, write_sections(shape, shape.sides(black, white, name)))


def sample_file(shape: Shape) -> str:
    """Write a small file in which every section has a line."""
    return join_sections(shape, sample_sections(shape))


def with_section(shape: Shape, section: list[str], place: int) -> str:
    """Write a small file with pieces that has one more section."""
    lines = sample_sections(shape)
    lines.insert(place, section)
    return join_sections(shape, lines)


def with_comments(shape: Shape, *lines: str) -> str:
    """Write a small file whose comments are these lines."""
    metadata, *colors = write_sections(shape._replace(has_comment=False), shape.sides())
    comments = [f"#{get_language(shape.grammar).comments}", *lines]
    return join_sections(shape, [metadata, comments, *colors])


# The cases.


def _cases(shape: Shape, is_full: bool, seed: int) -> Iterator[Case]:
    """Yield the cases of a level. The cases of each rule are ordered from small to large.

    At the course's level, the first line of a valid file has three words, as the template requires.
    The bishop is spelled Lahetti, the date is present, and the keys are in the course's order.
    """
    yield from _names_and_pieces(shape)
    yield from _sections(shape)
    yield from _letter_case(shape)
    yield from _white_space(shape)
    yield from _look_alikes(shape)
    yield from _corrupt_sections(shape)
    yield from _corrupt_pieces(shape, is_full)
    for text in _bad_lines(shape):
        yield Case("only-our-error", text)
    if is_full:
        yield from _full_level_cases(shape)
    for date in _OTHER_DATES:
        hint = (
            "A date may be written with or without leading zeros. "
            "The reader does not need to check the date."
        )
        yield Case("whole-records", write_file(shape).replace(DATE, date), hint)
    random = Random(seed)
    for _ in range(RANDOM_RECORDS):
        yield Case("whole-records", _random_file(shape, random))


def _names_and_pieces(shape: Shape) -> Iterator[Case]:
    language = get_language(shape.grammar)
    for name, hint in [
        ("Marko", ""),
        ("LAURI", "Do not change a name to upper or lower case."),
        ("aino", "Do not change a name to upper or lower case."),
        ("Aino Virtanen", "A name may contain spaces, and may have any length."),
        ("Aleksandra" * 4, "A name may have any length."),
        ("Aino  V", "Remove the white space around a name, but keep the white space inside it."),
        ("Väinö", "A name may contain any characters."),
        (
            "#Marko",
            "Only a line that starts with # begins a section. A name may also start with #.",
        ),
        ("R2:D2", "Only the first colon ends the key, and the name may contain more colons."),
    ]:
        yield Case("names", write_file(shape, name=name), hint)
    for letter, kind in KINDS.items():
        hint = f"'{piece_name(kind, language)}' is a {kind.value}."
        yield Case("pieces", write_file(shape, black=f"{letter}b3"), hint)
    for version in "1.222", "13.5.2001", "x":
        yield Case("first-line", write_file(shape).replace(" 1.2 ", f" {version} "))


def _sections(shape: Shape) -> Iterator[Case]:
    hint = "Skip all lines of the comments section, up to the next section title."
    yield Case("comments", with_comments(shape, "hi"), hint)
    yield Case("comments", with_comments(shape, "one", "two", "three"), hint)
    yield Case("comments", with_comments(shape), "A section may have no lines.")
    yield Case(
        "comments",
        write_file(shape._replace(has_comment=False)),
        "The comments section is optional.",
    )

    hint = (
        "An unknown section title is not an error. "
        "The lines under it do not belong to the previous section."
    )
    for lines in ["hi"], [], ["one", "Score : 1-0"]:
        for place in range(1, len(sample_sections(shape)) + 1):
            yield Case("unknown-sections", with_section(shape, ["#Extra", *lines], place), hint)

    hint = "Do not rely on the order. The section title determines which player owns the pieces."
    yield Case("order", sample_file(shape._replace(white_first=not shape.white_first)), hint)
    for each in shape, shape._replace(has_comment=True):
        for order in permutations(sample_sections(each)):
            yield Case("order", join_sections(shape, order))

    yield Case(
        "last-line",
        sample_file(shape).rstrip("\n"),
        "Read the last line completely, even if no line break follows it.",
    )
    yield Case("last-line", write_file(shape).rstrip("\n"))

    # These cases also change the order, so a failure does not identify a single rule.
    yield Case("whole-records", with_section(shape, ["#Extra", "hi"], 0))
    metadata, *others = sample_sections(shape)
    for last in [metadata], [metadata, ["#Extra"]]:
        yield Case("whole-records", join_sections(shape, [*others, *last]).rstrip("\n"))


def _letter_case(shape: Shape) -> Iterator[Case]:
    language, text = get_language(shape.grammar), sample_file(shape)
    black, white = language.colors[Color.BLACK], language.colors[Color.WHITE]
    for what, words in [
        ("a section title", [f"#{language.metadata}", f"#{black}", f"#{white}"]),
        ("a key", [f"{black} :", f"{white} :", f"{language.date} :"]),
    ]:
        for word in words:
            for changed in word.upper(), word.lower():
                yield Case(
                    "letter-case",
                    text.replace(word, changed),
                    f"Ignore upper and lower case in {what}.",
                )
    for letter, kind in KINDS.items():
        word, text = piece_name(kind, language), write_file(shape, black=f"{letter}b3")
        for changed in word.upper(), word.lower():
            hint = "Ignore upper and lower case in the name of a piece."
            yield Case("letter-case", text.replace(f"{word} : b3", f"{changed} : b3"), hint)


def _white_space(shape: Shape) -> Iterator[Case]:
    first, rest = sample_file(shape).split("\n", 1)
    lines = rest.splitlines()

    def with_lines(changed: list[str], hint: str) -> Case:
        return Case("white-space", "\n".join([first, *changed, ""]), hint)

    for colon in ":", "   :   ", "\t:\t":
        hint = "There may be any white space around a colon, or none."
        yield with_lines([line.replace(" : ", colon) for line in lines], hint)
    yield with_lines([line for line in lines if line], "A file may have no blank lines at all.")
    for blank, hint in [
        ("", "A blank line may come anywhere, and does not end a section or the file."),
        ("  ", "A line that contains only white space counts as a blank line."),
    ]:
        for index in range(len(lines) + 1):
            yield with_lines([*lines[:index], blank, *lines[index:]], hint)
    for index, line in enumerate(lines):
        what = "a section title, even before its #" if line.startswith("#") else "a line"
        for padded in (f"{line}  ", f"  {line}", f"\t{line}\t") if line else ():
            hint = f"Ignore white space at the start and end of {what}."
            yield with_lines([*lines[:index], padded, *lines[index + 1 :]], hint)


def _look_alikes(shape: Shape) -> Iterator[Case]:
    language = get_language(shape.grammar)
    black, white = language.colors[Color.BLACK], language.colors[Color.WHITE]
    hint = (
        "Interpret each line according to the section that it is in, "
        "and never search the whole text for a word."
    )
    for name in white, f"#{white}", language.kinds[Kind.KING]:
        yield Case("look-alikes", write_file(shape, name=name), hint)
    yield Case("look-alikes", write_file(shape).replace(f"{white} : B", f"{white} : {black}"), hint)
    last = len(sample_sections(shape))
    for line in f"{black} : C", f"{piece_name(Kind.ROOK, language)} : h8", black, f"see #{black}":
        yield Case("look-alikes", with_comments(shape, line), hint)
        yield Case("look-alikes", with_section(shape, ["#Extra", line], last), hint)

    hint = (
        "Compare the whole section title. "
        "A title that only starts or ends like a known title is unknown."
    )
    piece_line = f"{piece_name(Kind.ROOK, language)} : e6"
    for known, line in (
        (black, piece_line),
        (white, piece_line),
        (language.metadata, f"{black} : C"),
    ):
        for title in f"#{known} 2", f"#Old {known}":
            yield Case("look-alikes", with_section(shape, [title, line], last), hint)


def _corrupt_sections(shape: Shape) -> Iterator[Case]:
    language, text = get_language(shape.grammar), sample_file(shape)
    magic = language.dialect.magic
    yield Case("header", text.replace(magic, magic[:2] + "O" + magic[3:], 1))
    yield Case("header", text.replace(language.ending, "Other", 1))

    all_sections = sample_sections(shape)
    for dropped in reversed(all_sections):
        others = [section for section in all_sections if section is not dropped]
        hint = (
            "The metadata section and the sections of both colors must be present. "
            "A color's section may be empty."
        )
        yield Case("missing-section", join_sections(shape, others), hint)
    yield Case("missing-section", f"{first_line(language)}\n")
    yield Case("missing-section", text.replace(f"#{language.metadata}\n", ""))

    for color, name in (Color.BLACK, "A"), (Color.WHITE, "B"):
        key = language.colors[color]
        yield Case("missing-name", text.replace(f"{key} : {name}\n", ""))


def _corrupt_pieces(shape: Shape, is_full: bool) -> Iterator[Case]:
    language, text = get_language(shape.grammar), write_file(shape, black="*a1")
    piece = piece_name(KINDS[shape.any_piece], language)

    def with_piece(word: str, square: str) -> str:
        return text.replace(f"{piece} : a1", f"{word} : {square}")

    for word in "Hevonen", f"{piece}x", piece[:-1]:
        yield Case("bad-piece", with_piece(word, "a1"))
    for square in "x1", "a9", "a0", "a10", "a", "":
        yield Case("bad-square", with_piece(piece, square))
    for character in alphabet(is_full):
        yield Case("bad-square", with_piece(piece, f"{character}1"))
        yield Case("bad-square", with_piece(piece, f"a{character}"))


def _bad_lines(shape: Shape) -> Iterator[str]:
    """Yield corrupt files that the course's rules do not cover."""
    language, text = get_language(shape.grammar), sample_file(shape)
    name_line = f"{language.colors[Color.BLACK]} : A\n"
    yield text.replace(" : c4", " c4")
    yield text.replace(name_line, name_line.replace(" : ", " "))
    yield text.replace(name_line, name_line * 2)
    yield text.replace(name_line, name_line.replace(" : A", " :"))


def _full_level_cases(shape: Shape) -> Iterator[Case]:
    language, text = get_language(shape.grammar), sample_file(shape)
    first = first_line(language)
    bishop = write_file(shape, black="Lb3")
    date_line = f"{language.date} : {DATE}\n"
    name_line = f"{language.colors[Color.BLACK]} : A\n"
    last_name_line = f"{language.colors[Color.WHITE]} : B\n"
    for changed in [
        bishop.replace(piece_name(Kind.BISHOP, language), language.kinds[Kind.BISHOP]),
        text.replace(first, first.lower()),
        text.replace(first, f"\n  {first}"),
        text.replace(" 1.2 ", "  version 1.2  "),
        text.replace("c4", "C4"),
        text.replace("#", "# "),
        f"{text}#\n",
        text.replace("\n", "\r\n"),
        text.replace(date_line, ""),
        text.replace(date_line + name_line, name_line + date_line),
        text.replace(last_name_line, f"{last_name_line}Event : club night\n"),
    ]:
        yield Case("rulings", changed)
    for corrupt in _bad_lines(shape):
        yield Case("bad-line", corrupt)
    for start in "", language.dialect.magic, first.removesuffix(language.ending):
        yield Case("header", start)


def _random_file(shape: Shape, random: Random) -> str:
    """Write a random file that uses all the variations that the course allows."""
    language = get_language(shape.grammar)
    squares = random.sample(sorted(SQUARES), random.randint(0, 32))
    sides = []
    for first, color in enumerate(random.sample([Color.BLACK, Color.WHITE], 2)):
        pieces = [(random.choice(CHESS_KINDS), square) for square in squares[first::2]]
        sides.append(Side(color, random.choice(_NAMES), pieces))
    all_sections = write_sections(shape._replace(has_comment=random.random() < 0.5), sides)
    all_sections += [["#Extra", "Score : 1-0"]] * random.randint(0, 1)
    random.shuffle(all_sections)

    def gap() -> str:
        return random.choice(["", "", " ", "   "])

    lines = [first_line(language)]
    for section in all_sections:
        for line in section:
            word, colon, value = line.partition(" : ")
            word = random.choice([word, word, word.lower(), word.upper()])
            lines.append(gap() + word + gap() + colon.strip() + gap() + value + gap())
            lines += [gap()] * random.randint(0, 1)
    return "\n".join(lines).replace(DATE, random.choice([DATE, *_OTHER_DATES]))


# Reading a file, shrinking one, and the hints that need an experiment.


def _read(text: str, grammar: Grammar) -> Position:
    """Return the correct answer by the course's rules, which differ from this library's rules."""
    game = load_by_course_rules(io.StringIO(text, newline=""), grammar)
    return Position(*full_names(game), game.board.fen())


def _shrink(text: str, grammar: Grammar) -> Iterator[str]:
    """Yield smaller files, each with one section or line removed, or one line shortened."""
    date = get_language(grammar).date.lower()
    first, *lines = text.lstrip().splitlines(keepends=True) or [""]
    # The first line is kept unchanged, together with any blank lines before it.
    first = text[: text.index(first)] + first
    titles = [index for index, line in enumerate(lines) if line.lstrip().startswith("#")]
    for start, end in zip(titles, [*titles[1:], len(lines)], strict=False):
        yield "".join([first, *lines[:start], *lines[end:]])
    for index, line in enumerate(lines):
        content = line.removesuffix("\n")
        key, colon, value = content.partition(":")
        shorter = [content.lstrip(), content.rstrip()]
        if colon:
            shorter.append(f"{key.rstrip()} : {value.lstrip()}")
        before, after = "".join([first, *lines[:index]]), "".join(lines[index + 1 :])
        # The course does not say that a file may omit its date.
        if index not in titles and date not in line.lower():
            yield before + after
            words = value.strip() if colon else content.strip()
            start = content.rfind(words)
            shorter += [content[:start] + part for part in drop_parts(words) if part]
        for each in shorter:
            yield before + each + line[len(content) :] + after


def _find_hint(failure: Failure) -> str | None:
    if failure.has_colors_swapped:
        colors = get_language(failure.shape.grammar).colors
        return f"'{colors[Color.BLACK]}' is black, and '{colors[Color.WHITE]}' is white."
    without_spaces = write_file(failure.shape).replace(" : ", ":")
    if failure.loads_nothing and failure.loads_both_players(without_spaces):
        return (
            "The reader works only when there is no white space around a colon, "
            "but white space is allowed there."
        )
    return None


READABLE = ReaderExercise(
    "readable",
    file="human_writeable_IO.py",
    class_name="HumanWriteableIO",
    has_lines=True,
    rules=READABLE_RULES,
    read=_read,
    write=write_file,
    own_cases=_cases,
    shrink=_shrink,
    find_hint=_find_hint,
)
