"""Writes small readable files in either language, reads them, and makes a file smaller.

We do not use `readable.dumps`, since these files are meant to be untidy, and some corrupt.
"""

import io
from collections.abc import Iterable, Iterator

from ...convert.position import full_names
from ...extension.grammars import Grammar
from ...pieces import Kind
from ...readable.files import load_as_in_the_course
from ...readable.words import IN_ENGLISH, IN_FINNISH, Language
from ..answers import Position
from ..cases import Shape, Side, sides

DATE = "5.7.2001"


def language_of(grammar: Grammar) -> Language:
    """Give the language of a grammar's readable files."""
    return IN_ENGLISH if grammar.dialect == IN_ENGLISH.dialect else IN_FINNISH


def word_for(kind: Kind, language: Language) -> str:
    """Give the name of a piece, without the dots of ä, as the course's solutions have it."""
    return language.kinds[kind].replace("ä", "a")


def first_line(language: Language) -> str:
    """Write the first line of a file."""
    return f"{language.dialect.magic} 1.2 {language.ending}"


def sections_of(language: Language, both: list[Side], *, has_comment: bool) -> list[list[str]]:
    """Write the lines of each section: the metadata, any comments, and the two colors."""
    # The course does not say that the keys may come in any order, so we keep to its own.
    name_of = {side.color: side.name for side in both}
    names = [f"{word} : {name_of[color]}" for color, word in language.colors.items()]
    sections = [[f"#{language.metadata}", f"{language.date} : {DATE}", *names]]
    if has_comment:
        sections.append([f"#{language.comments}", "hi"])
    for side in both:
        pieces = [f"{word_for(kind, language)} : {square}" for kind, square in side.pieces]
        sections.append([f"#{language.colors[side.color]}", *pieces])
    return sections


def sections(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> list[list[str]]:
    """Write the sections of a small file."""
    both = sides(shape, black=black, white=white, name=name)
    return sections_of(language_of(shape.grammar), both, has_comment=shape.has_comment)


def joined(shape: Shape, sections: Iterable[list[str]]) -> str:
    """Write a file of these sections."""
    lines = [first_line(language_of(shape.grammar))]
    for title, *rest in sections:
        lines += ["", title, "", *rest] if shape.has_blank_lines else [title, *rest]
    return "\n".join(lines) + "\n"


def file(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
    """Write a small file."""
    return joined(shape, sections(shape, black=black, white=white, name=name))


def position(text: str, grammar: Grammar) -> Position:
    """Return the right answer. A student is judged by the course's rules, and not by ours."""
    game = load_as_in_the_course(io.StringIO(text, newline=""), grammar)
    return Position(*full_names(game), game.board.fen())


def smaller_texts(text: str, grammar: Grammar) -> Iterator[str]:
    """Yield the file without each section, and without each line that is no title."""
    date = language_of(grammar).date.lower()
    first, *lines = text.splitlines(keepends=True) or [""]
    titles = [index for index, line in enumerate(lines) if line.lstrip().startswith("#")]
    for start, end in zip(titles, [*titles[1:], len(lines)], strict=False):
        yield "".join([first, *lines[:start], *lines[end:]])
    for index, line in enumerate(lines):
        # The course does not say that a file may lack its date.
        if index not in titles and date not in line.lower():
            yield "".join([first, *lines[:index], *lines[index + 1 :]])
