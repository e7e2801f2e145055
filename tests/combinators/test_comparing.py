"""A value is checked when it is written, even if its class has no ``==``."""

import re
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property

import pytest

import shakki_grammar as shakki
from shakki_grammar import ChunkType, UnwritableError
from shakki_grammar.combinators import invertible, rest, string, write
from shakki_grammar.combinators.comparing import values_equal

from ..support import BLACK, SHORT, WHITE, record


class Note:
    def __init__(self, text):
        self.text = text


class Slotted:
    __slots__ = ("text",)

    def __init__(self, text):
        self.text = text


class Looped:
    def __init__(self, text):
        self.text = text
        self.owners = [self]


@dataclass(eq=False)
class Unequal:
    text: str


@dataclass(frozen=True)
class Box:
    content: object


class Array:
    def __eq__(self, other):
        return self

    def __bool__(self):
        raise ValueError("the truth value of an array is ambiguous")


@pytest.mark.parametrize(
    "make",
    [
        Note,
        Slotted,
        Looped,
        Unequal,
        lambda text: Box(Note(text)),
        lambda text: [(1, Note(text))],
        lambda text: {"note": Note(text)},
    ],
)
def test_attributes_are_compared(make):
    notes = ChunkType("NOT", type(make("")), rest.map(make), lambda value: "hi")
    game = shakki.loads(SHORT)
    assert shakki.dumps(game.add(notes, make("hi"))) == record(BLACK, WHITE, "NOT02hi")
    with pytest.raises(UnwritableError, match="reads back as"):
        game.add(notes, make("hi there"))


def test_the_message_shows_the_attributes():
    cut_short = rest.map(invertible(Note, lambda note: note.text[:2]))
    with pytest.raises(UnwritableError) as raised:
        write(cut_short, Note("hello"))
    assert str(raised.value) == (
        "the writer wrote a Note with the attributes {'text': 'hello'} as 'he', "
        "which reads back as a Note with the attributes {'text': 'he'}"
    )


@pytest.mark.parametrize(
    ("read", "written"),
    [
        (Note("a"), Slotted("a")),
        ([Note("a")], [Note("a"), Note("a")]),
        (object(), object()),
        (shakki.Color.WHITE, shakki.Color.BLACK),
        (OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)),
    ],
)
def test_values_that_differ(read, written):
    assert not values_equal(read, written)


def test_the_order_of_attributes_does_not_count():
    assert values_equal({"a": Note("a"), "b": 1}, {"b": 1, "a": Note("a")})


@pytest.mark.parametrize("make", [re.compile(".*").match, lambda text: Note(Array())])
def test_a_value_that_cannot_be_compared_is_rejected(make):
    with pytest.raises(UnwritableError, match=r"cannot be compared.*__eq__"):
        write(rest.map(invertible(make, lambda value: "hi")), make("hi"))


def test_a_function_is_the_same_as_itself():
    assert write(string("<").result(min) | string(">").result(max), max) == ">"


@pytest.mark.parametrize(
    ("make", "message"),
    [(Note, "does not read back"), (re.compile(".*").match, "cannot be compared")],
)
def test_check_compares_the_values_of_a_tree_that_was_built_by_hand(make, message):
    notes = ChunkType("NOT", type(make("")), rest.map(make), str)
    grammar = shakki.SHAKKI.with_chunk(notes)
    tree = shakki.parse(record(BLACK, WHITE, "NOT02hi"), grammar=grammar)
    *players, note = tree.chunks
    changed = replace(tree, chunks=(*players, replace(note, value=make("bye"))))
    with pytest.raises(shakki.CorruptedChessFileError, match=message):
        shakki.check(changed, grammar=grammar)


def test_what_a_cached_property_has_stored_is_not_compared():
    class Counted(Note):
        @cached_property
        def length(self):
            return len(self.text)

    used = Counted("hi")
    assert used.length == 2
    assert values_equal(Counted("hi"), used)
    assert not values_equal(Counted("ho"), used)
    assert vars(used) == {"text": "hi", "length": 2}
