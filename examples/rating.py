"""A rating after each player's pieces: M5MarkoKa4/1850."""

from dataclasses import dataclass

from shakki_grammar import SHAKKI, ChunkType, Player
from shakki_grammar.combinators import digits, invertible, seq, string
from shakki_grammar.grammar import plr_data


@dataclass(frozen=True)
class RatedPlayer(Player):
    rating: int = 0


def with_rating(player: Player, rating: int) -> RatedPlayer:
    return RatedPlayer(player.color, player.name, player.placements, rating)


def player_and_rating(rated: RatedPlayer) -> tuple[Player, int]:
    return rated, rated.rating


make_rated = invertible(with_rating, player_and_rating)
rated_player = seq(plr_data, string("/") >> digits(4)).combine(make_rated)
RATED = ChunkType("PLR", RatedPlayer, rated_player)
grammar = SHAKKI.with_chunk(RATED, replace=True)
