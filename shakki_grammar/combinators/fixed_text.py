"""Chooses the text to write for a parser whose value is thrown away, as ``a``'s is in ``a >> b``.

Only punctuation, white space and fixed words can be chosen. Other text may mean something to a
person, and writing the value again would lose it in silence.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress

from ._parsy import Parser
from .built import recipe_of
from .replacing import parts_in

# A pattern is plain if it is a row of these: one character or a set of them, and how many.
_PUNCTUATION = r"(?:\\[snrt\W]|[^\w\\\]^-])"
_ATOM = re.compile(rf"(\\[snrt\W]|[^\\.^$*+?{{}}\[\]|()]|\[{_PUNCTUATION}+-?\])([*+?]?)")
_LOOKS_AHEAD = re.compile(r"\(\?[=!][^()]*\)")
_ESCAPES = {r"\s": " ", r"\n": "\n", r"\r": "\r", r"\t": "\t"}


def fixed_text(part: object, around: tuple[object, ...] = ()) -> str:
    """Give the text for a parser that is inside those `around` it, or raise `TypeError`."""

    def text_of(inner: object) -> str:
        return fixed_text(inner, (*around, part))

    name, parts, _ = recipe_of(part)
    match name, parts:
        case _ if part in around:
            pass
        case "string", [str(text), *_]:
            return text
        case "char_from", [str(characters)] if re.fullmatch(r"\W+|.", characters):
            return characters[0]
        case "one_of", [Mapping() as table] if len(set(map(repr, table.values()))) == 1:
            return str(next(iter(table)))
        case "regex", [re.Pattern() as pattern]:
            return _text_for(pattern.pattern)
        case "success" | "eof" | "peek" | "should_fail", _:
            return ""
        case "optional" | "many", [inner, *_]:
            # Nothing is written, but what may be there must be text that we could have chosen.
            text_of(inner)
            return ""
        case "times", [inner, int(count), *_]:
            return text_of(inner) * count
        case "seq" | "then" | "skip" | "__add__", inners:
            return "".join(map(text_of, inners))
        case "desc" | "coded" | "rule" | "forward" | "result" | "map" | "concat", [inner, *_]:
            return text_of(inner)
        case "alt", inners if isinstance(part, Parser) and len(_meanings_in(part)) <= 1:
            for inner in inners:
                with suppress(TypeError):
                    return text_of(inner)
        case "", _:
            raise cannot_undo_parsy()
    raise _thrown_away(f"the step {name!r}")


def separator_text(separator: Parser[object]) -> str:
    """Give the text between two items. One that may be absent may still be needed there."""
    usual = [text for text in " ,;" if separator(text, 0).index == 1]
    return fixed_text(separator) or "".join(usual[:1])


def _meanings_in(choice: Parser[object]) -> set[str]:
    """Give the values that `result` has given to the texts of a choice."""
    recipes = map(recipe_of, parts_in(choice))
    return {repr(recipe.parts[1]) for recipe in recipes if recipe.name == "result"}


def _text_for(pattern: str) -> str:
    """Give the shortest text of a plain pattern, such as ``,`` for ``, *``."""
    atoms = _LOOKS_AHEAD.sub("", pattern)
    if _ATOM.sub("", atoms):
        raise _thrown_away(f"regex({pattern!r})")
    text = ""
    for atom, how_many in _ATOM.findall(atoms):
        characters = atom.removeprefix("[")
        first = characters[:2] if characters.startswith("\\") else characters[0]
        if how_many not in ("*", "?"):
            text += _ESCAPES.get(first, first[-1])
    return text


def cannot_undo(what: str, remedy: str) -> TypeError:
    """Make the error for a step that has no way back."""
    return TypeError(f"there is no way to undo {what}; {remedy}")


def cannot_undo_parsy() -> TypeError:
    """Make the error for a parser that has no recipe."""
    what = "a parser that has no recipe, such as one of parsy's own"
    return cannot_undo(what, "take it from shakki_grammar.combinators")


def _thrown_away(what: str) -> TypeError:
    remedy = 'keep its value, or put the text to write first, as in string(",") | ...'
    return cannot_undo(f"{what}, whose text is thrown away", remedy)
