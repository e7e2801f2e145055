"""What a program may rely on, as one fact a line: python -m tests.released.surface

`surface.txt` has the facts of every release. To pin a new release, add the lines that this prints
for it. Never take a line away.
"""

import argparse
import enum
import importlib
import inspect
import re

from ..support import ROOT

MODULES = ["", ".grammar", ".combinators", ".convert", ".course", ".campo", ".conform", ".readable"]
PROGRAMS = ["shakki", "campo"]
PAGES_WITH_CODES = ["docs/diagnostics.md", "docs/formats.md", "docs/campo.md"]
PROTOCOLS = {"__contains__", "__getitem__", "__iter__", "__len__", "__setitem__", "_repr_svg_"}


def facts():
    for suffix in MODULES:
        module = importlib.import_module(f"shakki_grammar{suffix}")
        for name in module.__all__:
            yield from facts_of_value(f"shakki_grammar{suffix}.{name}", getattr(module, name))
    for program in PROGRAMS:
        module = importlib.import_module(f"shakki_grammar.cli.{program}")
        yield from facts_of_command(program, module._parser())
    for page in PAGES_WITH_CODES:
        table = (ROOT / page).read_text("utf-8").split("| Code |")[1].split("\n\n")[0]
        for first_cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE):
            yield from (f"code {code}" for code in re.findall("`(.*?)`", first_cell))


def facts_of_value(name, value):
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from facts_of_signature(name, value)
    elif isinstance(value, enum.Enum):
        yield f"{name} = {value.value!r}"
    elif type(value) is int:
        yield f"{name} = {value}"
    elif inspect.isclass(value) and is_ours(value):
        yield from facts_of_class(name, value)


def is_ours(cls):
    return cls.__module__.startswith("shakki_grammar")


def facts_of_class(name, cls):
    for base in cls.__mro__[1:]:
        if base.__name__ in ("Board", "FormatError", "Mapping", "Parser", "ValueError", "tuple"):
            yield f"{name} is a {base.__name__}"
    own = {member for base in cls.__mro__ if is_ours(base) for member in vars(base)}
    if issubclass(cls, enum.Enum):
        own = set(cls.__members__)
    elif own & {"__init__", "__new__"}:
        yield from facts_of_signature(name, cls.__init__ if "__init__" in own else cls.__new__)
    for member in sorted(own):
        if not member.startswith("_") or member in PROTOCOLS:
            yield from facts_of_value(f"{name}.{member}", getattr(cls, member))


def facts_of_signature(name, function):
    """A later release may add a parameter only at the end, and only with a default."""
    parameters = inspect.signature(function).parameters.values()
    parameters = [each for each in parameters if each.name not in ("self", "_cls")]
    required = []
    for position, each in enumerate(parameters):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{name}(*{each.name})"
            continue
        place = "keyword" if each.kind is each.KEYWORD_ONLY else f"position {position}"
        if each.default is each.empty:
            required.append(each.name)
            yield f"{name}({each.name}) {place}"
        else:
            yield f"{name}({each.name}={shown(each.default)}) {place}"
    yield f"{name} requires ({', '.join(required)})"


def shown(default):
    if hasattr(default, "dialect"):
        return default.dialect.magic
    return "..." if callable(default) else repr(default)


def facts_of_command(name, parser):
    yield name
    required = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, subparser in action.choices.items():
                yield from facts_of_command(f"{name} {command}", subparser)
            continue
        for word in action.option_strings or [action.metavar or action.dest]:
            yield f"{name} {word}" + (
                " VALUE" if action.option_strings and action.nargs != 0 else ""
            )
            yield from (f"{name} {word} {choice}" for choice in action.choices or ())
            if action.nargs == "+":
                yield f"{name} {word}..."
            if action.required:
                required.append(word)
    yield f"{name} requires ({', '.join(required)})"


if __name__ == "__main__":
    print(*facts(), sep="\n")
