"""The cases of the second exercise, apart from those that both exercises have."""

from collections.abc import Iterator
from itertools import permutations
from random import Random

from ...pieces import CHESS_KINDS, SQUARES, Color, Kind
from ...syntax import FINNISH
from ..cases import CHARACTERS, FOREIGN_CHARACTERS, RANDOM_RECORDS, Case, Shape, Side, case
from .files import DATE, file, first_line, joined, language_of, sections, sections_of, word_for

_KINDS = {letter: kind for kind, letter in FINNISH.letters.items()}
_NAMES = ["Eero", "Aino Virtanen", "LAURI", "van Wely", "#1", "R2:D2", "Musta", "White"]


def cases(shape: Shape, is_full: bool, seed: int) -> Iterator[Case]:
    """Yield the cases of a level. Those of one rule come from small to large."""
    yield from _names_and_pieces(shape)
    yield from _sections(shape)
    yield from _letter_case(shape)
    yield from _white_space(shape)
    yield from _look_alikes(shape)
    yield from _corrupt_sections(shape)
    yield from _corrupt_pieces(shape, is_full)
    for text in _bad_lines(shape):
        yield case("only-our-error", text)
    if is_full:
        yield from _beyond_the_course(shape)
    random = Random(seed)
    for _ in range(RANDOM_RECORDS):
        yield case("whole-records", _random_file(shape, random))


def _with_pieces(shape: Shape) -> str:
    """Write a small file in which every section has a line."""
    return file(shape, black="*c4", white="*f5")


def _with_section(shape: Shape, section: list[str], place: int) -> str:
    """Write a small file with pieces that has one more section."""
    lines = sections(shape, black="*c4", white="*f5")
    lines.insert(place, section)
    return joined(shape, lines)


def _with_comments(shape: Shape, *lines: str) -> str:
    """Write a small file whose comments are these lines."""
    metadata, *colors = sections(shape._replace(has_comment=False))
    comments = [f"#{language_of(shape.grammar).comments}", *lines]
    return joined(shape, [metadata, comments, *colors])


def _names_and_pieces(shape: Shape) -> Iterator[Case]:
    language = language_of(shape.grammar)
    for name, hint in [
        ("Marko", ""),
        ("LAURI", "A name keeps the case of its letters."),
        ("aino", "A name keeps the case of its letters."),
        ("Aino Virtanen", "A name may have spaces, and any length."),
        ("Aino  V", "Only the white space around a name means nothing, and not that inside it."),
        ("B", "The two players may have the same name."),
        ("#Marko", "Only a line that starts with # opens a section. A name may start with it."),
        ("R2:D2", "Only the first colon ends the key, and a name may have more of them."),
    ]:
        yield case("names", file(shape, name=name), hint)
    for letter, kind in _KINDS.items():
        hint = f"'{word_for(kind, language)}' is a {kind.value}."
        yield case("pieces", file(shape, black=f"{letter}b3"), hint)
    for version in "1.222", "13.5.2001", "x":
        yield case("first-line", file(shape).replace(" 1.2 ", f" {version} "))


def _sections(shape: Shape) -> Iterator[Case]:
    hint = "The lines under the title of the comments are passed over, up to the next title."
    yield case("comments", _with_comments(shape, "hi"), hint)
    yield case("comments", _with_comments(shape, "one", "two", "three"), hint)
    yield case("comments", _with_comments(shape), "A section may have no lines.")
    yield case("comments", file(shape._replace(has_comment=False)), "The comments are optional.")

    hint = "An unknown title is no error, and the lines under it belong to no earlier section."
    for lines in ["hi"], [], ["one", "Score : 1-0"]:
        for place in range(len(sections(shape)) + 1):
            yield case("unknown-sections", _with_section(shape, ["#Extra", *lines], place), hint)

    hint = "Only the title of a section says whose its pieces are."
    yield case("order", _with_pieces(shape._replace(white_first=not shape.white_first)), hint)
    for each in shape, shape._replace(has_comment=True):
        for order in permutations(sections(each, black="*c4", white="*f5")):
            yield case("order", joined(shape, order))

    yield case("last-line", _with_pieces(shape).rstrip("\n"), "The last line ends the text too.")
    metadata, *others = sections(shape, black="*c4", white="*f5")
    for last in [metadata], [metadata, ["#Extra"]]:
        yield case("last-line", joined(shape, [*others, *last]).rstrip("\n"))


def _letter_case(shape: Shape) -> Iterator[Case]:
    language, text = language_of(shape.grammar), _with_pieces(shape)
    black, white = language.colors[Color.BLACK], language.colors[Color.WHITE]
    for what, words in [
        ("a title", [f"#{language.metadata}", f"#{black}", f"#{white}"]),
        ("a key", [f"{black} :", f"{white} :", f"{language.date} :"]),
    ]:
        for word in words:
            for changed in word.upper(), word.lower():
                yield case("letter-case", text.replace(word, changed), f"Case is free in {what}.")
    for letter, kind in _KINDS.items():
        word, text = word_for(kind, language), file(shape, black=f"{letter}b3")
        for changed in word.upper(), word.lower():
            hint = "Case is free in the name of a piece."
            yield case("letter-case", text.replace(f"{word} : b3", f"{changed} : b3"), hint)


def _white_space(shape: Shape) -> Iterator[Case]:
    first, rest = _with_pieces(shape).split("\n", 1)
    lines = rest.splitlines()

    def with_lines(changed: list[str], hint: str) -> Case:
        return case("white-space", "\n".join([first, *changed, ""]), hint)

    for colon in ":", "   :   ", "\t:\t":
        hint = "There may be any white space around a colon, or none."
        yield with_lines([line.replace(" : ", colon) for line in lines], hint)
    yield with_lines([line for line in lines if line], "There need be no blank lines.")
    for blank, hint in [
        ("", "A blank line may come anywhere, and does not end a section or the file."),
        ("  ", "A line of only white space is a blank line."),
    ]:
        for index in range(len(lines) + 1):
            yield with_lines([*lines[:index], blank, *lines[index:]], hint)
    for index, line in enumerate(lines):
        what = "a title, even before its #" if line.startswith("#") else "a line"
        for padded in (f"{line}  ", f"  {line}", f"\t{line}\t") if line else ():
            hint = f"White space means nothing at either end of {what}."
            yield with_lines([*lines[:index], padded, *lines[index + 1 :]], hint)


def _look_alikes(shape: Shape) -> Iterator[Case]:
    language = language_of(shape.grammar)
    black, white = language.colors[Color.BLACK], language.colors[Color.WHITE]
    hint = "Go by the section that a line is in, and never search the text for a word."
    for name in white, f"#{white}", language.kinds[Kind.KING]:
        yield case("look-alikes", file(shape, name=name), hint)
    last = len(sections(shape))
    for line in f"{black} : C", f"{word_for(Kind.ROOK, language)} : h8", black, f"see #{black}":
        yield case("look-alikes", _with_comments(shape, line), hint)
        yield case("look-alikes", _with_section(shape, ["#Extra", line], last), hint)

    hint = "A title that only starts or ends like a known one is unknown."
    piece_line = f"{word_for(Kind.ROOK, language)} : e6"
    for known, line in (
        (black, piece_line),
        (white, piece_line),
        (language.metadata, f"{black} : C"),
    ):
        for title in f"#{known} 2", f"#Old {known}":
            yield case("look-alikes", _with_section(shape, [title, line], last), hint)


def _corrupt_sections(shape: Shape) -> Iterator[Case]:
    language, text = language_of(shape.grammar), _with_pieces(shape)
    magic = language.dialect.magic
    yield case("header", text.replace(magic, magic[:2] + "O" + magic[3:], 1))
    yield case("header", text.replace(language.ending, "Other", 1))

    all_sections = sections(shape, black="*c4", white="*f5")
    for left_out in reversed(all_sections):
        others = [section for section in all_sections if section is not left_out]
        hint = "A color's section may be empty, but it must be there, and so must the metadata."
        yield case("missing-section", joined(shape, others), hint)
    yield case("missing-section", f"{first_line(language)}\n")

    for color, name in (Color.BLACK, "A"), (Color.WHITE, "B"):
        key = language.colors[color]
        yield case("missing-name", text.replace(f"{key} : {name}\n", ""))


def _corrupt_pieces(shape: Shape, is_full: bool) -> Iterator[Case]:
    language, text = language_of(shape.grammar), file(shape, black="*a1")
    piece = word_for(_KINDS[shape.any_piece], language)

    def with_piece(word: str, square: str) -> str:
        return text.replace(f"{piece} : a1", f"{word} : {square}")

    for word in "Hevonen", f"{piece}x", piece[:-1]:
        yield case("bad-piece", with_piece(word, "a1"))
    for square in "x1", "a9", "a0", "a10", "a", "":
        yield case("bad-square", with_piece(piece, square))
    for character in CHARACTERS + FOREIGN_CHARACTERS if is_full else CHARACTERS:
        yield case("bad-square", with_piece(piece, f"{character}1"))
        yield case("bad-square", with_piece(piece, f"a{character}"))


def _bad_lines(shape: Shape) -> Iterator[str]:
    """Yield corrupt files of which the course says nothing."""
    language, text = language_of(shape.grammar), _with_pieces(shape)
    name_line = f"{language.colors[Color.BLACK]} : A\n"
    yield text.replace(" : c4", " c4")
    yield text.replace(name_line, name_line.replace(" : ", " "))
    yield text.replace(name_line, name_line * 2)


def _beyond_the_course(shape: Shape) -> Iterator[Case]:
    language, text = language_of(shape.grammar), _with_pieces(shape)
    first = first_line(language)
    bishop = file(shape, black="Lb3")
    date_line = f"{language.date} : {DATE}\n"
    name_line = f"{language.colors[Color.BLACK]} : A\n"
    for changed in [
        bishop.replace(word_for(Kind.BISHOP, language), language.kinds[Kind.BISHOP]),
        file(shape, name="Väinö"),
        text.replace(first, first.lower()),
        text.replace(first, f"\n  {first.replace(' 1.2 ', '  version 1.2  ')}"),
        text.replace("c4", "C4"),
        text.replace("#", "# "),
        text.replace("\n", "\r\n"),
        text.replace(date_line, ""),
        text.replace(date_line + name_line, name_line + date_line),
        text.replace(date_line, f"{date_line}Event : club night\n"),
    ]:
        yield case("rulings", changed)
    for corrupt in _bad_lines(shape):
        yield case("bad-line", corrupt)
    for start in "", language.dialect.magic, first.removesuffix(language.ending):
        yield case("header", start)


def _random_file(shape: Shape, random: Random) -> str:
    """Write a file that uses at random all the freedom that the course gives."""
    language = language_of(shape.grammar)
    squares = random.sample(sorted(SQUARES), random.randint(0, 32))
    both = []
    for first, color in enumerate(random.sample([Color.BLACK, Color.WHITE], 2)):
        pieces = [(random.choice(CHESS_KINDS), square) for square in squares[first::2]]
        both.append(Side(color, random.choice(_NAMES), pieces))
    all_sections = sections_of(language, both, has_comment=random.random() < 0.5)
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
    return "\n".join(lines).replace(DATE, random.choice([DATE, "05.07.2001", "24.12.2003"]))
