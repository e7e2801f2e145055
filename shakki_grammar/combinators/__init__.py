"""A typed version of parsy, with a few extra combinators that work for any text format.

Every parser here is a `parsy.Parser`. That class cannot be subscripted at run time, so a module
that writes ``Parser[int]`` must start with ``from __future__ import annotations``.

>>> clock = seq(digits(2), string(":") >> digits(2))
>>> clock.combine(lambda minutes, seconds: 60 * minutes + seconds).parse("05:30")
330
>>> write(clock, [5, 30])
'05:30'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._parsy import ParseError, Parser, Result
from .constructors import (
    alt,
    any_char,
    char_from,
    coded,
    counted,
    decimal_digit,
    digit,
    digits,
    eof,
    fail,
    fault,
    from_enum,
    index,
    length_prefixed,
    letter,
    line_info,
    located,
    one_of,
    peek,
    regex,
    rest,
    seq,
    string,
    string_from,
    success,
    switch,
    test_char,
    tokens,
    validated,
    whitespace,
)
from .nodes import Seq, forward_declaration
from .results import run
from .undoing import invertible
from .writing import write

__all__ = [
    "ParseError",
    "Parser",
    "Result",
    "Seq",
    "Trace",
    "abnf",
    "alt",
    "any_char",
    "char_from",
    "coded",
    "counted",
    "decimal_digit",
    "digit",
    "digits",
    "eof",
    "fail",
    "fault",
    "forward_declaration",
    "from_enum",
    "index",
    "invertible",
    "length_prefixed",
    "letter",
    "line_info",
    "located",
    "one_of",
    "peek",
    "regex",
    "rest",
    "run",
    "samples",
    "seq",
    "string",
    "string_from",
    "success",
    "switch",
    "test_char",
    "tokens",
    "trace",
    "validated",
    "whitespace",
    "write",
]

if TYPE_CHECKING:
    from .notation import abnf
    from .sampling import samples
    from .steps import Trace
    from .tracing import trace
else:
    # Parsing does not need these names, so each is imported only when it is first used.
    _LAZY_MODULES = {
        "abnf": ".notation",
        "samples": ".sampling",
        "Trace": ".steps",
        "trace": ".tracing",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
