"""Stands in for the course's module of this name, where a student's folder has none."""

from shakki_grammar import course


class Game(course.Game):
    """As in the course's template, a game has no board until it is given one."""

    def __init__(self) -> None:
        super().__init__()
        self.board = None  # type: ignore[assignment]  # This is the difference from our class.

    def add_player(self, player: course.Player) -> None:
        """Make this the player of its color. The class of the player may be the student's own."""
        is_white = player.get_color() == type(player).WHITE
        self._players[course.Player.WHITE if is_white else course.Player.BLACK] = player
