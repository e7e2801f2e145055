"""Prints expressions as the ABNF of RFC 5234, with the ``%s`` of RFC 7405 for exact case."""

from __future__ import annotations

import re

from .expressions import (
    DIGITS,
    Characters,
    Choice,
    Condition,
    Expression,
    Prose,
    Remarked,
    Repeat,
    Row,
    Rule,
    Text,
    everything_in,
)

_WIDTH = 80

# ABNF's quotes can hold printable ASCII, but not the quote itself.
_QUOTABLE = re.compile(r"[ !#-~]+")
_QUOTABLE_OR_ONE = re.compile(rf"{_QUOTABLE.pattern}|.", re.DOTALL)
_NOT_IN_PROSE = re.compile(r"[^ -=?-~]")


def rule_text(rule: Rule) -> str:
    """Print a rule with its comments. A long choice goes on in further lines."""
    first, *others = _options(rule.body)
    indent = " " * len(rule.name)
    lines = [f"{rule.name} = {first}"]
    for option in others:
        longer = f"{lines[-1]} / {option}"
        if len(longer) <= _WIDTH:
            lines[-1] = longer
        else:
            lines.append(f"{indent} / {option}")
    lines += [f"{indent} ; {remark}" for remark in remarks_on(rule)]
    return "\n".join(lines)


def remarks_on(rule: Rule) -> list[str]:
    """List the comments that a rule needs, each once."""
    remarked = [part for part in everything_in(rule.body) if isinstance(part, Remarked)]
    return list(dict.fromkeys(part.words.format(_as_one(part.subject)) for part in remarked))


def text_of(expression: Expression) -> str:
    """Print an expression on one line."""
    return " / ".join(_options(expression))


def words_of(condition: Condition) -> str:
    """Say a condition in words."""
    if condition.subject is None:
        return condition.words
    return f"{condition.words} {_as_one(condition.subject)}"


def _options(expression: Expression) -> list[str]:
    """Print each option of an expression. One that is no choice has just one."""
    match expression:
        case Remarked(item):
            return _options(item)
        case Choice(options) if options:
            return [text for option in options for text in _options(option)]
        case Characters(ranges):
            return [_range_text(run) for run in ranges]
    return [" ".join(_items(expression))]


def _items(expression: Expression) -> list[str]:
    """Print each item of an expression. One that is no row has just one."""
    match expression:
        case Remarked(item):
            return _items(item)
        case Row(items):
            return [text for item in items for text in _items(item)]
        case Text(text, ignores_case):
            pieces = _QUOTABLE_OR_ONE.findall(text)
            return [_piece_text(piece, ignores_case) for piece in pieces] or ['""']
        case Rule(name):
            return [name]
        case Repeat(item, 0, 1):
            return [f"[{text_of(item)}]"]
        case Repeat(item, least, most):
            count = least if least == most else f"{least or ''}*{most or ''}"
            return [f"{count}{_as_one(item)}"]
        case Prose(words):
            return [_prose(words)]
        case Condition():
            # A prose value that is there zero times lets a program read the rest of the rule.
            return ["0" + _prose(words_of(expression))]
        case Choice(()):
            return [_prose("no text fits")]
    options = _options(expression)
    return options if len(options) == 1 else [f"({' / '.join(options)})"]


def _as_one(expression: Expression) -> str:
    """Print an expression so that a count can stand before it."""
    items = _items(expression)
    text = " ".join(items)
    has_a_count = text[0] in "*0123456789"
    return f"({text})" if len(items) > 1 or has_a_count else text


def _piece_text(piece: str, ignores_case: bool) -> str:
    if piece == '"':
        return "DQUOTE"
    if not _QUOTABLE.fullmatch(piece):
        return f"%x{ord(piece):02X}"
    has_letters = piece.lower() != piece.upper()
    return f'%s"{piece}"' if has_letters and not ignores_case else f'"{piece}"'


def _range_text(run: range) -> str:
    if run == DIGITS:
        return "DIGIT"
    if len(run) == 1:
        return _piece_text(chr(run.start), ignores_case=False)
    return f"%x{run[0]:02X}-{run[-1]:02X}"


def _prose(words: str) -> str:
    """Put words in angle brackets, which can hold printable ASCII but not their own end."""
    allowed = _NOT_IN_PROSE.sub(lambda found: f"%x{ord(found[0]):02X}", words)
    return f"<{allowed}>"
