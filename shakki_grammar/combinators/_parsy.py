"""parsy's own objects. The stub beside this file gives them types."""

from parsy import (
    ParseError,
    Parser,
    Result,
    alt,
    any_char,
    char_from,
    eof,
    fail,
    from_enum,
    index,
    peek,
    regex,
    string,
    string_from,
    success,
    test_char,
)

__all__ = [
    "ParseError",
    "Parser",
    "Result",
    "alt",
    "any_char",
    "char_from",
    "eof",
    "fail",
    "from_enum",
    "index",
    "peek",
    "regex",
    "string",
    "string_from",
    "success",
    "test_char",
]
