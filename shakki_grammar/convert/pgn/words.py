"""The spellings of PGN's tokens, both in the standard and in real files.

`grammar.py` defines the order of the tokens. Each constant here is a regular expression, built from
smaller ones with ``+`` and the functions below.

>>> import re
>>> [(word.lastgroup, word[0]) for word in re.finditer(WORD, "12.Nf3!?{good}")]
[('number', '12.'), ('move', 'Nf3'), ('annotation', '!?'), ('comment', '{good}')]

The repetitions ``*+`` and ``++`` are possessive, which means that they never backtrack. This keeps
matching fast on a long malformed text.
"""

from ..detecting import INVISIBLE


def either(*patterns: str) -> str:
    """Match one of the patterns. They are tried in order."""
    return "(?:" + "|".join(patterns) + ")"


def optional(*patterns: str) -> str:
    """Match one of the patterns, or nothing."""
    return either(*patterns) + "?"


def many(*patterns: str) -> str:
    """Match the patterns as many times as possible, in any order."""
    return either(*patterns) + "*+"


def next_is(*patterns: str) -> str:
    """Require that one of the patterns comes next, without consuming it."""
    return "(?=" + "|".join(patterns) + ")"


def next_is_not(*patterns: str) -> str:
    """Require that none of the patterns comes next."""
    return "(?!" + "|".join(patterns) + ")"


def named(name: str, pattern: str) -> str:
    """Match the pattern as a group of this name."""
    return f"(?P<{name}>{pattern})"


# White space

# A byte order mark also starts a line, since it appears where two files were concatenated.
_LINE_START = r"(?<![^\r\n\ufeff])"
LINE_BREAK = either(r"\r\n?+", r"\n")
INDENT = rf"[ \t\xa0{INVISIBLE}]*+"
LINE_END = INDENT + LINE_BREAK
# The standard says to skip a line that starts with %. The % comes first here to speed up a search.
ESCAPED_LINE = r"%(?<![^\r\n\ufeff]%)[^\r\n]*+"
# Books put commas between moves, and old programs end a file with Ctrl-Z or NUL.
BLANKS = rf"\s,\x1a\0{INVISIBLE}"
SPACE = many(f"[{BLANKS}]++", ESCAPED_LINE)


# Tags, such as [White "Aino"]

_TAG_NAME = r'\w[^\s";\[\]{}\\]*+'
_TAG_START = rf'\[\s*+{_TAG_NAME}\s*+"'
_PLAIN_BRACKET = next_is_not(_TAG_START) + r"\["
EVENT_LINE = _LINE_START + r'\[Event\s*+"'

_TAG_VALUE = either(
    many(r'[^"\\\r\n]++', r"\\."),  # as in the standard: "the \"Immortal\" game"
    either(next_is_not(_TAG_START) + r"[^\r\n]") + "*?",  # with no escapes: "the "Immortal" game"
    r'[^"\[\]]*+',  # broken over lines
)
_VALID_TAG = rf'\[\s*+{named("name", _TAG_NAME)}\s*+"{named("value", _TAG_VALUE)}"\s*+\]'

# White "Aino"]
_TAG_WITH_NO_BRACKET = rf'{_LINE_START}{_TAG_NAME} "[^\r\n\[]*"\]'
# [White Aino], right above another tag. A line such as [12. Nf3] or [Nf3] is a remark instead.
_LIKE_A_MOVE = either("[0-9]", r"\w{0,3}[a-h][1-8]")
_LINE_IN_BRACKETS = _LINE_START + r"\[" + next_is_not(_LIKE_A_MOVE) + r"[^\r\n%]*+"
_TAG_WITH_NO_QUOTES = _LINE_IN_BRACKETS + LINE_BREAK + _TAG_START
_MALFORMED_TAG = (
    either(r"\[", next_is(_TAG_WITH_NO_BRACKET))
    + named("bad_name", optional(_TAG_NAME))
    + named("bad_tag", many(r"[^\[\]\r\n]++", _PLAIN_BRACKET) + r"\]?")
)

TAG = either(_VALID_TAG, _MALFORMED_TAG)
START_OF_TAGS = either(_TAG_START, _TAG_WITH_NO_BRACKET, _TAG_WITH_NO_QUOTES)


# Comments, such as {a good move} or ; a good move

# A comment may quote a tag. But if the tag is an Event line, or if another comment opens after it,
# then the tag belongs to the next game and this comment was never closed.
_BEFORE_A_QUOTED_TAG = many(r"[^}\[]++", _PLAIN_BRACKET)
_FROM_A_QUOTED_TAG_ON = many(r"[^{}\[]++", next_is_not(EVENT_LINE) + r"\[")
COMMENT = either(
    r"\{" + _BEFORE_A_QUOTED_TAG + _FROM_A_QUOTED_TAG_ON + r"\}",
    r";[^\r\n]*+",
)

# The text of a variation up to its next ( or ). A parenthesis inside a comment does not count.
UP_TO_A_PARENTHESIS = many(r"[^(){;\[%]++", COMMENT, ESCAPED_LINE, "%", _PLAIN_BRACKET)


# Moves

_DASH = "[-‐‑–—−]"
_PIECE = "[KQRBNP♔-♟]"
_NEW_PIECE = "[QRBNqrbn♕-♘♛-♞]"
_CAPTURE_OR_DASH = optional("[x:×]", _DASH)

# e4, Nbd7, exd5, Ng1-f3, c8=Q, c8Q
_ORIGIN = "[a-h]?[1-8]?"
_TARGET = either("[a-h][18]" + optional("=?" + _NEW_PIECE, "=K"), "[a-h][2-7]")
_ORDINARY_MOVE = optional(_PIECE) + _ORIGIN + _CAPTURE_OR_DASH + _TARGET
# Old books write a promotion as c8/Q or c8(Q). This applies only to a pawn's move, because in
# Re8(N) the N marks a novelty (a move that is new to opening theory).
_PAWN_TO_LAST_RANK = f"P?[a-h]?[27]?{_CAPTURE_OR_DASH}[a-h][18]"
_OLD_PROMOTION = _PAWN_TO_LAST_RANK + either(f"/{_NEW_PIECE}", rf"=?\({_NEW_PIECE}\)")
# O-O, 0-0-0
_CASTLING = f"[O0o]{_DASH}[O0o]" + optional(f"{_DASH}[O0o]")
ZERO_ZERO = f"0{_DASH}0"
NULL_MOVE = either("--(?!-)", "Z0", "0000")

_END_OF_A_MOVE = either(
    next_is_not(rf"{_DASH}?\w"),  # the word ends
    next_is(r"e\.?p\b", r"N\b"),  # an annotation is joined to it: exd6ep, Re8N
    next_is("½", "[0-9]+" + either("[.:/]", _DASH)),  # a result or number is joined: e51-0, e52.
)
MOVE = either(_CASTLING, _OLD_PROMOTION, _ORDINARY_MOVE, NULL_MOVE) + _END_OF_A_MOVE + "[+#]*+"


# Move numbers

_AFTER_A_NUMBER = either(f"[{BLANKS}]", "[{(]", _ORDINARY_MOVE, r"\Z")
_NUMBER = either(
    r"[0-9]{1,9}(?:\s*+[.…])++",  # 12. or 12...
    "[1-9][0-9]{0,2}" + next_is(_AFTER_A_NUMBER),  # 12, but not a part of 0-0-0
    "[.…]++",  # only the dots that stand for white's move
)
# The number of white's first move: 1. or 1, but not 1...
FIRST_NUMBER = "1" + either(r"\.", next_is(r"\s")) + next_is_not(r"\s*+[.…]")


# Results

_AGAINST = " ?" + either(_DASH, ":") + " ?"
_HALF = either("1/2", "½", "0?[.,]5")
RESULTS = {
    "1-0": either(f"1{_AGAINST}[0O]", r"\+:-"),
    "0-1": either(f"[0O]{_AGAINST}1", r"-:\+"),
    "1/2-1/2": either(_HALF + _AGAINST + _HALF, "1/2", "½", "=-="),
    "*": r"\*",
}
"""The standard's four results, each with all its spellings."""

_DOUBLE_FORFEIT = either("0:0", "-:-")
_END_OF_A_RESULT = either(next_is_not(r"[\w/:-]"), next_is(FIRST_NUMBER))
RESULT = either(*RESULTS.values(), _DOUBLE_FORFEIT) + _END_OF_A_RESULT


# Everything else that can appear among the moves

# N or TN marks a novelty. But an N is a knight if it follows a move number, or if only an invisible
# character separates it from its square.
_NOT_AFTER_A_NUMBER = r"(?<![.…])(?<![.…]\s)"
_NOVELTY = _NOT_AFTER_A_NUMBER + r"T?N\b" + next_is_not(f"[{INVISIBLE}]")
_EN_PASSANT = either(r"e\.\s?p\b\.?", r"ep\b")
_EVALUATION = "[-–—−+=/#±∓⩲⩱∞□⊕⨀⟳↑→⇆∆Δ~†‡]+"
ANNOTATION = either(r"\$[0-9]+", "[!?]+", _EN_PASSANT, _NOVELTY, _EVALUATION)

# Junk is any other word. It stops before a result or a tag, so that its game still ends there.
_REST_OF_THE_WORD = many(next_is_not(RESULT) + r"[^\s,{}();\[]", _PLAIN_BRACKET)
_JUNK = either(r"\)++", "[^{(;]" + _REST_OF_THE_WORD)

WORD = either(
    named("move", MOVE),
    named("number", _NUMBER),
    named("comment", COMMENT),
    named("annotation", ANNOTATION),
    named("junk", _JUNK),
)
"""Any word among the moves. The name of the group that matches is the word's kind."""
