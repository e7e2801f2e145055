"""Puts hints and refused moves into words."""

from .answers import cell_name
from .knowledge import Knowledge, Reason
from .rules import State
from .solver import Hint, Solver
from .terrain import Cell
from .texts import Language, text


def hint_in_words(solver: Solver, language: Language) -> str:
    """Give the line that answers ``dica``. The cell to jump to is the first that it names."""
    hint = solver.hint()
    if hint is None:
        return text(language, "no hint")
    sentences = [_reason_in_words(hint.reason, solver.knowledge, language)]
    if hint.onward:
        cells = text(language, "then").join(map(cell_name, hint.onward))
        sentences.append(text(language, "on the way", cells=cells))
    purpose = _purpose_in_words(hint, solver.knowledge, language)
    if purpose:
        sentences.append(purpose)
    return text(language, "safe", cell=cell_name(hint.cell), why=" ".join(sentences))


def _purpose_in_words(hint: Hint, knowledge: Knowledge, language: Language) -> str | None:
    """Say what is gained by a way that is not plainly a step forward."""
    aim = hint.onward[-1] if hint.onward else hint.cell
    if aim == knowledge.field.goal:
        return None
    if knowledge.reasons[aim].key == "visited":
        return text(language, "to look again", cell=cell_name(aim))
    if hint.onward:
        return text(language, "to see more", cell=cell_name(aim))
    return None


def _reason_in_words(reason: Reason, knowledge: Knowledge, language: Language) -> str:
    clue = reason.clue
    if clue is None:
        return text(language, reason.key)
    mines = [cell_name(cell) for cell in knowledge.neighbors(clue) if knowledge.is_mine.get(cell)]
    words = {"clue": cell_name(clue), "number": knowledge.clues[clue], "mines": ", ".join(mines)}
    return text(language, reason.key, **words)


def why_not_a_move(state: State, target: Cell | None, language: Language) -> str:
    """Say why an answer is no legal move. `target` is the cell that it names, if any."""
    if target is None:
        return text(language, "not a cell")
    if target not in state.terrain:
        return text(language, "off the board")
    return text(language, "same cell" if target == state.player else "too far")
