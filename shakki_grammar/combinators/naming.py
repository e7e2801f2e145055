"""The names of rules, by which a trace and the printed grammar speak of parsers.

A rule of ours is named after the variable that holds it: `plr_data` is `plr-data`. Any other
parser is named by its `desc`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

from ._parsy import Parser
from .built import Built, Name, Sealed, recipe_of
from .replacing import parts_in

T = TypeVar("T")

# These change the value or the message, and accept just what their first part does.
_WRAPPERS = {
    "map", "result", "desc", "combine", "combine_dict", "concat", "mark", "tag", "located", "coded",
    "rule", "forward",
}  # fmt: skip


def name_rules(
    namespace: Mapping[str, object], names: Iterable[str], alphabet: tuple[Parser[object], ...]
) -> None:
    """Name each of a module's rules after its variable.

    The parsers in `alphabet` match one character. A pattern in these rules that matches the
    same characters as one of them is printed by its name.
    """
    rules = []
    for name in names:
        rule = namespace[name]
        # The grammar also runs on parsy's own parsers, which have no place for a name.
        if isinstance(rule, Built):
            rule.name = Name(_spelled(name), is_documented=True, alphabet=alphabet)
            rules.append(rule)
    # Inside our rules a `desc` only words an error, so it must not become the name of a rule.
    for part in parts_in(*rules):
        if isinstance(part, Built) and part.name is None and part.recipe.name == "desc":
            part.name = Name("")


def called(name: str, parser: Built[T]) -> Built[T]:
    """Give a parser that has just been made the name of a rule, and return it."""
    parser.name = Name(_spelled(name))
    return parser


def rule_name(parser: object) -> Name:
    """Return the name of the rule that a parser is. Its text is empty if it has none."""
    if isinstance(parser, Built) and parser.name is not None:
        return parser.name
    return Name(description_of(parser))


def description_of(parser: object) -> str:
    """Return the words of the `desc` that names a parser, or nothing if no `desc` does."""
    if isinstance(parser, Built) and parser.name is None and parser.recipe.name == "desc":
        return str(parser.recipe.parts[1])
    return ""


def wrapped_by(parser: object) -> object | None:
    """Give the part whose text a parser accepts unchanged, if it has one."""
    kind, parts, _ = recipe_of(parser)
    if kind not in _WRAPPERS or not parts:
        return None
    return parts[0].parser if isinstance(parts[0], Sealed) else parts[0]


def layers_of(parser: object) -> list[object]:
    """List a parser and what it wraps, as far as they are all one rule."""
    own_name = rule_name(parser).text
    layers = [parser]
    while (inner := wrapped_by(layers[-1])) and inner not in layers:
        if rule_name(inner).text not in ("", own_name):
            break
        layers.append(inner)
    return layers


def _spelled(python_name: str) -> str:
    """Spell a name as ABNF does. `any_` has its underscore because Python has an `any`."""
    return python_name.rstrip("_").replace("_", "-")
