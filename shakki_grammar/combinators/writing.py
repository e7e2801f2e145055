"""Makes a writer of a parser, by undoing each step of its recipe.

The walk is done once, and gives a function from a value to its text. `writers.py` has the small
functions that it is put together from.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import inf
from typing import TypeVar

from ..diagnostics import UnwritableError
from ..diagnostics.misuse import require
from . import inverses, writers
from ._parsy import Parser
from .built import recipe_of
from .comparing import agree, has_equality
from .failures import diagnostic_of
from .fixed_text import cannot_undo, cannot_undo_parsy, fixed_text, separator_text
from .internals import has_a_step
from .inverses import Inverse
from .replacing import parts_in
from .running import parse_all
from .tabled import TabledRun
from .writers import Refusal, Writer

T = TypeVar("T")

# The value of each of these is the very text that it matched, if that is so of its parts too.
_KEEP_TEXT = {
    "string", "regex", "rest", "char_from", "any_char", "test_char", "seq", "many", "times", "alt",
    "optional", "concat", "__add__", "desc", "coded", "rule",
}  # fmt: skip
_LOOKS_AROUND = re.compile(r"\(\?(?:=|<=)")


def write(parser: Parser[T], value: T) -> str:
    """Give the text that `parser` parses as `value`, or raise `UnwritableError` if it has none.

    A parser with a step that cannot be undone is a `TypeError`.

    >>> from shakki_grammar.combinators import digits, string
    >>> write(digits(2).sep_by(string(",")), [7, 12])
    '07,12'
    """
    require(parser, Parser, "a parser and then a value")
    try:
        text = writer_of(parser)(value)
    except Refusal as refusal:
        raise UnwritableError(str(refusal)) from refusal.__cause__
    read_back(parser, text, value, "the writer")
    return text


def read_back(parser: Parser[T], text: str, value: T, who: str) -> T:
    """Parse what `who` wrote for `value`, or raise `UnwritableError` if that gives another."""
    result = parse_all(parser, text)
    if not result.status:
        fault = diagnostic_of(result, text, "bad-syntax")
        message = f"{who} wrote {text!r}, which its own parser refuses: {fault.message}"
        raise UnwritableError(message) from fault.cause
    if not agree(result.value, value):
        wrote, read = _shown(value), _shown(result.value)
        raise UnwritableError(f"{who} wrote {wrote} as {text!r}, which reads back as {read}")
    return result.value


def _shown(value: object) -> str:
    """Show the attributes that were compared, where `repr` would show only an address."""
    if has_equality(value) or type(value).__repr__ is not object.__repr__:
        return repr(value)
    attributes = object.__getstate__(value) or {}
    return f"a {type(value).__name__} with the attributes {attributes!r}"


def writer_of(parser: Parser[object]) -> Writer:
    """Make the writer of a parser, or raise `TypeError` at a step that cannot be undone."""
    return _writer(parser, ())


def _writer(parser: Parser[object], around: tuple[object, ...]) -> Writer:
    """Make the writer of a parser that is inside those `around` it."""
    if parser in around or _is_not_yet_given(parser):
        return writers.later(parser, lambda: _undone(parser, (parser,)))
    writer = _undone(parser, (*around, parser))
    if isinstance(parser, TabledRun):
        return writers.from_a_table(parser.text_of, writer)
    return writer


def _undone(parser: Parser[object], around: tuple[object, ...]) -> Writer:
    def undo(part: object) -> Writer:
        assert isinstance(part, Parser)
        return _writer(part, around)

    name, parts, _ = recipe_of(parser)
    match name, parts:
        case "string", [str(text), *_]:
            return writers.one_of({text: text})
        case "regex", [re.Pattern() as pattern] if _LOOKS_AROUND.search(pattern.pattern):
            # This may match only beside other text, so it is checked when the whole is read back.
            return writers.any_text
        case "regex" | "rest" | "char_from" | "any_char" | "test_char", _:
            return writers.as_it_is(parser)
        case "concat" | "__add__", _ if _keeps_its_text(parser):
            return writers.as_it_is(parser)
        case "digits", [int(width), *_]:
            return writers.number(parser, width)
        case "one_of", [Mapping() as table]:
            return writers.one_of(table)
        case "result", [inner, value]:
            return writers.one_of({fixed_text(inner): value})
        case "success", [value]:
            return writers.one_of({"": value})
        case "eof", _:
            return writers.one_of({"": None})
        case "fail", [expected]:
            return writers.nothing(expected)
        case "coded" | "rule" | "forward", [inner, *_]:
            return undo(inner)
        case "desc", [inner, str(label)]:
            return writers.labelled(undo(inner), label)
        case "then", [dropped, inner]:
            return writers.between(fixed_text(dropped), undo(inner), "")
        case "skip", [inner, dropped]:
            return writers.between("", undo(inner), fixed_text(dropped))
        case "seq", inners:
            return writers.in_a_row([undo(inner) for inner in inners])
        case "seq by name", [Mapping() as named]:
            return writers.by_name({key: undo(inner) for key, inner in named.items()})
        case "alt", inners:
            return writers.first_of(parser, [undo(inner) for inner in inners])
        case "optional", [inner, default]:
            return writers.first_of(parser, [undo(inner), writers.one_of({"": default})])
        case "many", [inner]:
            return writers.repeated(undo(inner), 0, inf)
        case "times", [inner, int(count)] | [inner, int(count), None]:
            return writers.repeated(undo(inner), count, count)
        case "times", [inner, int(low), int(high) | float(high)]:
            return writers.repeated(undo(inner), low, high)
        case "sep_by", [inner, Parser() as separator, int(low), int(high) | float(high)]:
            return writers.repeated(undo(inner), low, high, separator_text(separator))
        case "length_prefixed", [size, body]:
            return writers.with_its_size(undo(size), undo(body))
        case "map", [inner, function]:
            writer = writers.padded(undo(inner)) if function is int else undo(inner)
            return _through(inverses.inverse_of_map(function), parser, writer)
        case "combine", [inner, function]:
            row = recipe_of(inner)
            arguments = len(row.parts) if row.name == "seq" else None
            return _through(inverses.inverse_of_combine(function, arguments), parser, undo(inner))
        case "combine_dict", [inner, function] if recipe_of(inner).name == "seq by name":
            (by_name,) = recipe_of(inner).parts
            assert isinstance(by_name, Mapping)
            if any(key.startswith("_") for key in by_name):
                raise cannot_undo("a name that starts with _", "join that part with >> or <<")
            inverse = inverses.inverse_of_combine_dict(function, list(by_name))
            return _through(inverse, parser, undo(inner))
        case "located", [_, build]:
            # The function was given the text, so its inverse can give that back.
            return _through(inverses.given_inverse(build), parser, writers.any_text)
        case "", _:
            raise cannot_undo_parsy()
        case _:
            shown = "+" if name == "__add__" else name
            raise cannot_undo(f"the step {shown!r}", "say it with other steps")


def _keeps_its_text(parser: Parser[object]) -> bool:
    steps = [part for part in parts_in(parser) if isinstance(part, Parser)]
    return all(recipe_of(each).name in _KEEP_TEXT for each in steps)


def _is_not_yet_given(parser: Parser[object]) -> bool:
    """Tell whether this is a forward declaration, ours or parsy's, before its `become`."""
    return recipe_of(parser)[:2] == ("forward", ()) or not has_a_step(parser)


def _through(inverse: Inverse | None, parser: Parser[object], inner: Writer) -> Writer:
    """Undo the function of a step such as `map`, which is the last part of its recipe."""
    if inverse:
        return writers.through(inverse, inner)
    step, parts, _ = recipe_of(parser)
    name = inverses.name_of(parts[-1])
    raise cannot_undo(f"{step}({name})", f"give its inverse, as in invertible({name}, inverse)")
