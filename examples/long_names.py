"""Names of up to 40 characters, with two digits for the length: M14Magnus CarlsenKe8."""

from shakki_grammar import SHAKKI
from shakki_grammar.combinators import digits, length_prefixed, rest

long_name = length_prefixed(digits(2, 1, 40), rest)
grammar = SHAKKI.with_syntax(name=long_name)
