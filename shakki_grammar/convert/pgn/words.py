"""How PGN's words are spelled, by the standard and by people. `grammar.py` puts them in order.

The names stand for regular expressions.
"""

import re

from ..detecting import INVISIBLE

LINE_START = r"(?<![^\r\n\ufeff])"
LINE_BREAK = r"(?:\r\n?+|\n)"
INDENT = rf"[ \t\xa0{INVISIBLE}]*+"
ESCAPED_LINE = r"%(?<![^\r\n\ufeff]%)[^\r\n]*+"
# Books put commas between moves, and old programs end a file with a mark of their own.
BLANKS = rf"\s,\x1a\0{INVISIBLE}"
SPACE = rf"(?:[{BLANKS}]++|{ESCAPED_LINE})*+"
NEW_LINE = rf"{INDENT}{LINE_BREAK}"
BLANK_LINE = rf"{LINE_BREAK}{NEW_LINE}"

_TAG_NAME = r'\w[^\s";\[\]{}\\]*+'
_TAG_START = rf'\[\s*+{_TAG_NAME}\s*+"'
_TAG_WITH_NO_BRACKET = rf'{LINE_START}{_TAG_NAME} "[^\r\n\[]*"\]'
# A line in brackets that starts with a number or a square is a remark among the moves.
_NO_MOVES = r"(?![0-9]|\w{0,3}[a-h][1-8])"
_TAG_WITH_NO_QUOTE = rf"{LINE_START}\[{_NO_MOVES}[^\r\n%]*+{LINE_BREAK}{_TAG_START}"
NEXT_TAGS = f"(?:{_TAG_START}|{_TAG_WITH_NO_BRACKET}|{_TAG_WITH_NO_QUOTE})"
EVENT_LINE = rf'{LINE_START}\[Event\s*+"'

# Real files leave quotes and backslashes unescaped in a value, and some break it over lines.
_ESCAPED_VALUE = r'(?:[^"\\\r\n]++|\\.)*+'
_UNESCAPED_VALUE = rf"(?:(?!{_TAG_START})[^\r\n])*?"
_WRAPPED_VALUE = r'[^"\[\]]*+'
_VALUE = f"{_ESCAPED_VALUE}|{_UNESCAPED_VALUE}|{_WRAPPED_VALUE}"
_GOOD_TAG = rf'\[\s*+(?P<name>{_TAG_NAME})\s*+"(?P<value>{_VALUE})"\s*+\]'
_BAD_START = rf"(?:\[|(?={_TAG_WITH_NO_BRACKET}))"
# Tags do not nest, so a malformed one takes in each [ that does not start a tag.
_BAD_REST = rf"(?:[^\[\]\r\n]++|(?!{_TAG_START})\[)*+\]?"
_BAD_TAG = rf"{_BAD_START}(?P<bad_name>(?:{_TAG_NAME})?)(?P<bad_tag>{_BAD_REST})"
TAG = f"{_GOOD_TAG}|{_BAD_TAG}"

# A comment ends at its first }, and it may quote a tag. That tag is the next game's only if it is
# an Event line, or if another comment opens after it.
_BEFORE_A_TAG = rf"(?:[^}}\[]++|(?!{_TAG_START})\[)*+"
_AFTER_A_TAG = rf"(?:[^{{}}\[]++|(?!{EVENT_LINE})\[)*+"
COMMENT = rf"(?:\{{{_BEFORE_A_TAG}{_AFTER_A_TAG}\}}|;[^\r\n]*+)"
CAPTION = f"{COMMENT}{NEW_LINE}{INDENT}{NEXT_TAGS}"

_DASH = "[-‐‑–—−]"
_AGAINST = rf" ?(?:{_DASH}|:) ?"
_HALF = "(?:1/2|½|0?[.,]5)"
RESULTS = {
    "1-0": rf"1{_AGAINST}[0O]|\+:-",
    "0-1": rf"[0O]{_AGAINST}1|-:\+",
    "1/2-1/2": rf"{_HALF}{_AGAINST}{_HALF}|1/2|½|=-=",
    "*": r"\*",
}
_FORFEIT_BY_BOTH = "0:0|-:-"
FIRST_NUMBER = r"1(?:\.|(?=\s))(?!\s*+[.…])"
RESULT = rf"(?:{'|'.join(RESULTS.values())}|{_FORFEIT_BY_BOTH})(?:(?![\w/:-])|(?={FIRST_NUMBER}))"
LAST_WORD = rf"{RESULT}(?={NEW_LINE}| *+{FIRST_NUMBER})"

# 1. at the start of a line begins another game. In a game with tags it needs a blank line before
# it, or a 0-0, which may have been the result. An opening book may name each line in a comment.
_NAME_OF_A_LINE = r"\{[^{}\r\n]*+\}[ \t]*+"
RESTART = rf"(?:{NEW_LINE})++{INDENT}(?:{_NAME_OF_A_LINE})?{FIRST_NUMBER}"
CLEAR_RESTART = rf"(?:{NEW_LINE}|(?<=0-0)){RESTART}"

ZERO_ZERO = f"0{_DASH}0"
_CASTLING = rf"[O0o]{_DASH}[O0o](?:{_DASH}[O0o])?"
_PIECE = "[KQRBNP♔-♟]"
_NEW_PIECE = "[QRBNqrbn♕-♘♛-♞]"
_TARGET = f"[a-h](?:[18](?:=?{_NEW_PIECE}|=K)?|[2-7])"
_BETWEEN = rf"(?:[x:×]|{_DASH})?"
_STEP = rf"{_PIECE}?[a-h]?[1-8]?{_BETWEEN}{_TARGET}"
# Old books write c8(Q) or c8/Q. Only a pawn's move is read so, since Re8(N) marks a new move.
_OLD_PROMOTION = rf"P?[a-h]?[27]?{_BETWEEN}[a-h][18](?:/{_NEW_PIECE}|=?\({_NEW_PIECE}\))"
NULL_MOVE = "(?:--(?!-)|Z0|0000)"
# A move ends its word, but a remark, the result or the next number may be joined to it.
_END_OF_A_MOVE = rf"(?:(?!{_DASH}?\w)|(?=e\.?p\b|N\b|½|[0-9]+(?:[.:/]|{_DASH})))"
MOVE = rf"(?:{_CASTLING}|{_OLD_PROMOTION}|{_STEP}|{NULL_MOVE}){_END_OF_A_MOVE}[+#]*+"

# Digits with no period must look like a move number, or else a piece of 0-0-0 would pass for one.
_BARE_NUMBER = rf"[1-9][0-9]{{0,2}}(?=[{BLANKS}{{(]|{_STEP}|\Z)"
NUMBER = rf"(?:[0-9]{{1,9}}(?:\s*+[.…])++|{_BARE_NUMBER}|[.…]++)"

_SIGNS = "-–—−+=/#±∓⩲⩱∞□⊕⨀⟳↑→⇆∆Δ~†‡"
# N marks a new move, but an N after a move number, or that seems to touch its square, is a knight.
_NOVELTY = rf"(?<![.…])(?<![.…]\s)T?N\b(?![{INVISIBLE}])"
ANNOTATION = rf"\$[0-9]+|[!?]+|e\.\s?p\b\.?|ep\b|{_NOVELTY}|[{_SIGNS}]+"
JUNK = rf"\)++|[^{{(;](?:(?!{RESULT})[^\s,{{}}();\[]|(?!{_TAG_START})\[)*+"
WORD = (
    f"(?P<move>{MOVE})|(?P<number>{NUMBER})|(?P<comment>{COMMENT})"
    f"|(?P<annotation>{ANNOTATION})|(?P<junk>{JUNK})"
)

# After one half-move, 1. may also number black's reply. But only white's first move goes to rank 3
# or 4.
EARLY_RESTART = rf"(?>{SPACE}(?:{COMMENT}|{ANNOTATION}))*?{RESTART}\s*+\S{{0,4}}?[a-h][34]"

_PROSE = r"[^\r\n{\[]*+"
TITLE = rf"(?!{MOVE})[^\W\d]{_PROSE}(?:(?!{RESTART}){LINE_BREAK}{_PROSE}){{0,20}}+(?={RESTART})"

# A result is a slip, such as 0-1 for 0-0, if its line goes on with the moves of the same game.
_MORE_MOVES = rf" *+(?:[A-Za-z][\w=+#-]*+ ++)?(?!{FIRST_NUMBER})[1-9][0-9]*+\."
_PLAIN_RESULT = f"{RESULT}(?!{_MORE_MOVES})"
# A result in brackets could be a remark among the moves, so no more of its game may follow.
_NEXT_GAME = rf"(?:{SPACE}{COMMENT})*+{SPACE}(?:{NEXT_TAGS}|{FIRST_NUMBER}|\Z)"
FINAL_RESULT = rf"(?:{_PLAIN_RESULT}|\({RESULT}\)(?={_NEXT_GAME}))"

UP_TO_A_BRACKET = rf"(?:[^(){{;\[%]++|{COMMENT}|{ESCAPED_LINE}|(?!{_TAG_START})[\[%])*+"


def number_value(number: str) -> int:
    """Return the value of a move number, or 0 if it is only dots."""
    return int(re.sub(r"\D", "", number) or 0)


def is_blacks_number(number: str) -> bool:
    """Tell whether a move number has the dots that stand for white's move, as `3...` has."""
    return "…" in number or number.count(".") > 1


def standard_result(text: str) -> str:
    """Spell a result as the standard does. One that it does not have, such as 0-0, stays."""
    if not text.strip("? "):
        return "*"
    for standard, spellings in RESULTS.items():
        if re.fullmatch(spellings, text.strip()):
            return standard
    return text
