"""A built-in version of the course's module, used when a student's folder does not have it."""


class Player:
    """A name and a color, neither of which can be changed."""

    WHITE, BLACK = 0, 1

    def __init__(self, name: str, color: int) -> None:
        if color not in (self.WHITE, self.BLACK):
            raise ValueError("the second argument must be Player.WHITE or Player.BLACK")
        self._name = name
        self._color = color

    def get_name(self) -> str:
        """Return the player's name."""
        return self._name

    def get_color(self) -> int:
        """Return `Player.WHITE` or `Player.BLACK`."""
        return self._color

    name = property(get_name)
    color = property(get_color)
