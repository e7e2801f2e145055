"""Diagnostics and traces as the plain values that ``--format json`` prints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from math import isfinite
from typing import TYPE_CHECKING

from ..diagnostics import Diagnostic, Location, Span

if TYPE_CHECKING:
    from ..combinators import Trace


def diagnostic_as_json(diagnostic: Diagnostic) -> dict[str, object]:
    """Give a diagnostic with its place and its related places."""
    related = [
        {"label": place.label, **_place_as_json(place.span, place.location)}
        for place in diagnostic.related
    ]
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **_place_as_json(diagnostic.span, diagnostic.location),
        "label": diagnostic.label,
        "help": diagnostic.help,
        "related": related,
    }


def _place_as_json(span: Span, location: Location | None) -> dict[str, object]:
    place: dict[str, object] = {}
    if location:
        place.update(file=location.file, line=location.line, column=location.column)
    place["span"] = {"start": span.start, "end": span.end}
    return place


def trace_as_json(step: Trace) -> dict[str, object]:
    """Give a step with all the steps inside it."""
    return {
        "rule": step.rule,
        **_place_as_json(step.span, location=None),
        "text": step.text,
        "matched": step.matched,
        "value": _value_as_json(step.value),
        "fault": step.fault and diagnostic_as_json(step.fault),
        "children": [trace_as_json(child) for child in step.children],
    }


def _value_as_json(value: object) -> object:
    """Give a parser's value. One for which JSON has nothing is given as its repr."""
    match value:
        case Enum():
            return _value_as_json(value.value)
        case None | str() | int():
            return value
        case float() if isfinite(value):
            return value
        case Diagnostic():
            return {"code": value.code, "message": value.message}
        case tuple() | list():
            return [_value_as_json(item) for item in value]
        case Mapping() if all(isinstance(key, str) for key in value):
            return {key: _value_as_json(item) for key, item in value.items()}
        case Mapping():
            return _value_as_json(list(value.items()))
    if is_dataclass(value) and not isinstance(value, type):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        # A node's span counts from the start of what its parser saw. Its step has the true one.
        return _value_as_json(
            {name: part for name, part in parts.items() if type(part) is not Span}
        )
    return repr(value)
