"""`HumanWriteableIO`, the class of the course's exercise on the readable format."""

from ..convert.position import full_names
from ..readable.files import load_as_in_the_course
from .chunk_io import TextInput
from .classes import Game, thaw


class HumanWriteableIO:
    """Loads the course's `Game` from the readable format. `game` is the one loaded last."""

    def __init__(self) -> None:
        self.game = Game()

    def load_game(self, input: TextInput) -> Game:
        """Read a game from a text stream, or raise `CorruptedChessFileError`. Names are in full."""
        loaded = load_as_in_the_course(input)
        self.game = thaw(loaded)
        self.game.white.name, self.game.black.name = full_names(loaded)
        return self.game
