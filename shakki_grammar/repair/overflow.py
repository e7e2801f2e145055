"""Finds a chunk that someone has typed too much into, which no new size can repair."""

import re
from itertools import pairwise, takewhile

from .. import frames
from ..diagnostics import Diagnostic
from ..extension.grammars import Grammar
from ..frames import END, MAX_DATA, Head
from ..plus_chunks import known_types

LONG_VALUE = (
    f"a long value is cut into chunks of exactly {MAX_DATA} characters and a shorter last one; "
    "cut it anew, or undo the change and make it with `shakki edit`"
)
_LONG_COMMENT = "shorten it, or go on in another CMT chunk after +CC00, as `shakki edit` would"


def first_overflow(text: str, start: int, grammar: Grammar) -> Diagnostic | None:
    """Report a known chunk of the record at `start` that has more data than a size can say."""
    types = known_types(grammar)
    known_head = re.compile(f"(?:{'|'.join(map(re.escape, types))})[0-9]{{2}}|{END}")
    starts = (found.start() for found in known_head.finditer(text, start))
    for at, end in pairwise(starts):
        head = frames.head_at(text, at)
        if head is None:
            # The record ends here.
            break
        if end - head.data_start > MAX_DATA and not _may_end_before(end, head, text):
            return _overflow(head, end, text, is_long=types[head.tag].long)
    return None


def _may_end_before(end: int, head: Head, text: str) -> bool:
    """Tell whether the size may be right, with unknown or damaged chunks after it."""
    on_the_way = takewhile(lambda each: each.start < end, frames.heads(text, head.start))
    leads_to_a_tag = frames.CAPITALS.match(text, head.end)
    return bool(leads_to_a_tag) or any(each.end == end for each in on_the_way)


def _overflow(head: Head, end: int, text: str, *, is_long: bool) -> Diagnostic:
    # The size may have been typed with three digits, and then the third is not data.
    fitting = [each for each in frames.loose_heads_at(text, head.start) if each.end == end]
    head = fitting[0] if fitting else head
    length = end - head.data_start
    message = f"this {head.tag} chunk has {length:,} characters, but one holds at most {MAX_DATA}"
    help = _LONG_COMMENT if head.tag == "CMT" else "shorten it"
    return Diagnostic("bad-size", message, head.size_span, help=LONG_VALUE if is_long else help)
