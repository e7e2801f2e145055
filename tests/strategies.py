"""Hypothesis strategies for games, and for text that is nearly right."""

from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar.combinators import rest
from shakki_grammar.pieces import SQUARES

SNIPPETS = [
    "END00",
    "PLR",
    "CMT",
    "SHAKKI1",
    "\n",
    "\r\n",
    " ",
    "0",
    "1",
    "5",
    "9",
    "M",
    "V",
    "K",
    "N",
    "a1",
    "ä",
    "²",
]


def texts(low, high):
    parts = st.lists(
        st.sampled_from(SNIPPETS) | st.characters(codec="utf-8"), min_size=low, max_size=high
    )
    return parts.map(lambda parts: "".join(parts)[:high])


pieces = st.builds(
    shakki.create_piece, st.sampled_from(list(shakki.Kind)[:6]), st.sampled_from(shakki.Color)
)
placements = st.dictionaries(st.sampled_from(sorted(SQUARES)), pieces, max_size=29)
dates = st.builds(shakki.Date, st.integers(1, 31), st.integers(1, 12), st.integers(0, 9999))
tags = texts(3, 3).filter(lambda tag: tag not in ("END", "PLR") and not {"\r", "\n"} & set(tag))


@st.composite
def games(draw, tags=tags):
    names = draw(texts(1, 9)), draw(texts(1, 9))
    game = shakki.Game.new(
        *names, draw(placements), date=draw(dates), version=draw(st.integers(0, 99))
    )
    for tag, data in draw(st.lists(st.tuples(st.just("CMT") | tags, texts(0, 99)), max_size=3)):
        game = game.add(shakki.ChunkType(tag, str, rest, str), data)
    return game


@st.composite
def mutated(draw, originals, snippets=SNIPPETS):
    text = draw(originals)
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + draw(st.sampled_from(["", *snippets]))
            + text[at + draw(st.integers(0, 2)) :]
        )
    return text


near_records = mutated(games().map(shakki.dumps))
