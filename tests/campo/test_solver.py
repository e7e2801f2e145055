import random
import re
from itertools import combinations
from pathlib import Path

import pytest

from shakki_grammar import campo
from shakki_grammar.campo import Cell, Terrain, fairness
from shakki_grammar.campo.dialogue import Dialogue
from shakki_grammar.campo.rules import build_view
from shakki_grammar.campo.solver import Depth, Solver

from ..support import ROOT


def follow_the_hints(terrain):
    """Play through the dialogue, typing the first cell of each hint. Return every message."""
    said = []

    def answer():
        cell = re.search(r"\d+[A-Z]", said[-2]) if said[-2].startswith("Dica") else None
        if said[-2].startswith("Dica") and not cell:
            return "sair"
        return cell[0] if cell else "dica"

    Dialogue(answer, said.append).play_once(terrain)
    return said


@pytest.mark.slow
def test_following_only_the_hints_wins_two_hundred_fair_fields():
    chance = random.Random(1)
    for seed in range(200):
        rows, columns = chance.randint(4, 16), chance.randint(4, 12)
        mines = int(rows * columns * chance.uniform(0.12, 0.32)) + 1
        *_, outcome, score = follow_the_hints(campo.fair_terrain(rows, columns, mines, seed=seed))
        assert outcome == "Ganhaste o jogo!"
        assert re.fullmatch(r"Saltos: (\d+)\. Dicas: \1\.", score)


def views_along(terrain, moves):
    """Replay the moves without the solver. Return the drawings, or `None` if the game ends."""
    states = [campo.start(terrain)]
    for cell in moves:
        states.append(campo.move(states[-1], cell))
        if states[-1].outcome:
            return None
    return [campo.draw(state) for state in states]


def hint_after(terrain, moves):
    solver = Solver(terrain.rows, terrain.columns, len(terrain.mines))
    state = campo.start(terrain)
    solver.see(build_view(state))
    for cell in moves:
        state = campo.move(state, cell)
        solver.see(build_view(state))
    return solver.hint()


@pytest.mark.parametrize(("rows", "columns", "mines"), [(4, 4, 3), (3, 5, 4), (2, 7, 3), (1, 9, 2)])
def test_a_hint_is_safe_in_every_layout_that_fits_and_the_same_in_each(rows, columns, mines):
    chance = random.Random(rows)
    free = list(Terrain(rows, columns).cells())[1:-1]
    layouts = [Terrain(rows, columns, frozenset(each)) for each in combinations(free, mines)]
    checked = 0
    for terrain in chance.sample(layouts, 15):
        moves, fitting = [], layouts
        for _ in range(5):
            seen = views_along(terrain, moves)
            if seen is None:
                break
            fitting = [other for other in fitting if views_along(other, moves) == seen]
            hint = hint_after(terrain, moves)
            assert {hint_after(other, moves) for other in fitting[:10]} == {hint}
            if hint:
                assert not any(hint.cell in other.mines for other in fitting)
                checked += 1
            # A player need not follow the hint, and may survive a guess.
            here = moves[-1] if moves else Cell(0, 0)
            guess = chance.choice(terrain.around(here, 2))
            moves.append(hint.cell if hint and chance.random() < 0.6 else guess)
    assert checked > 5


def test_a_hint_that_leads_back_lists_the_path_and_says_why(campo_cli):
    field = ROOT / "examples" / "field.txt"
    out = campo_cli("play", field, "--lang=en", stdin="2B\nhint\n1A\n1B\nhint\nquit\n").out
    why = (
        "You saw no numbers from 2B, because its number was showing when you landed on it. "
        "This time the jump shows new numbers."
    )
    assert max(map(len, out.splitlines())) <= 100
    assert re.findall("Hint: (.*?) Enter the target", out.replace("\n", " ")) == [
        f"jump to 1A. You have been there. From there you can continue to 1B, then 2B. {why}",
        f"jump to 2B. You have been there. {why}",
    ]


def test_the_whole_path_of_a_hint_is_legal_and_ends_with_a_view():
    chance, long_paths = random.Random(1), 0
    for seed in range(60):
        terrain = campo.fair_terrain(6, 6, 8, seed=seed)
        moves = [chance.choice(terrain.around(Cell(0, 0), 1))]
        while views_along(terrain, moves) and (hint := hint_after(terrain, moves)):
            moves += [hint.cell, *hint.onward]
            state = campo.start(terrain)
            for cell in moves:
                assert campo.is_legal_move(state, cell)
                is_blind = campo.is_number_showing(state, cell)
                state = campo.move(state, cell)
            assert state.outcome is not campo.Outcome.LOST
            assert not is_blind
            long_paths += len(hint.onward) > 1
    assert long_paths > 3


def test_where_nothing_is_provably_safe_the_hint_says_so():
    said = follow_the_hints(campo.loads_terrain("J,*,*,,\n*,*,,,\n,,*,,\n,,,,F"))
    assert said[-2].endswith("Vais ter de arriscar.")


@pytest.mark.parametrize("name", fairness.LEVELS)
def test_a_level_needs_its_own_depth(name):
    terrain, depth = fairness.level_terrain(name, 1), fairness.LEVELS[name].depth
    assert campo.is_fair(terrain)
    assert next(each for each in Depth if fairness._solve(terrain, each).is_won) is depth


def test_a_straight_run_on_a_fair_field_hits_a_mine():
    for seed in range(20):
        state = campo.start(campo.fair_terrain(6, 9, seed=seed))
        while state.outcome is None:
            state = campo.move(state, Cell(min(state.player.row + 2, 5), state.player.column + 2))
        assert state.outcome is campo.Outcome.LOST


def test_check_says_whether_a_field_is_fair(campo_cli):
    for field, words in [
        (campo_cli("new", 6, 6, "--fair").out, "is fair"),
        ("J,,,,\n,,,,F", "jumping straight towards the goal"),
        ("J,*,,,\n*,*,,,\n,,*,,\n,,,,F", "without a guess"),
    ]:
        assert words in campo_cli("check", "-", "--lang=en", stdin=field).out


@pytest.mark.parametrize(
    "arguments", ["new 3 3 --fair", "new", "new 5", "new 5 5 --level easy", "play a --level easy"]
)
def test_a_field_that_cannot_be_generated_is_a_usage_error(campo_cli, arguments):
    run = campo_cli(*arguments.split())
    assert run.status == 2
    assert run.stdout == b""


def test_the_dialogue_goes_back_to_its_menu_if_no_field_is_fair(campo_cli):
    out = campo_cli("--fair", stdin="1\nAna Silva\ns\n3\n3\n\n0\n").out
    assert "Nao encontrei" in out
    assert out.count("Bem vindo") == 2


@pytest.mark.parametrize("options", [[], ["--fair"], ["--winnable"], ["--level", "easy"]])
def test_a_random_game_ends_with_the_command_for_its_field(campo_cli, options):
    questions = "" if "--level" in options else "1\nAna Silva\ns\n7\n7\n9\n"
    moves = "abracadabra\n3C\n5E\n7G\n"
    out = campo_cli(*options, stdin=questions + moves).out
    *make, play = re.search("repetir este campo: (.*)", out)[1].split("; ")
    for command in make:
        assert campo_cli(*command.split()[1:]).status == 0
    _reminder, replayed = campo_cli(*play.split()[1:], stdin=moves).out.split("\n", 1)
    assert replayed in out


def test_a_rejected_move_says_why_and_a_loss_reports_the_mine(campo_cli):
    Path("field").write_text("J,,*,,\n,,,,F")
    out = campo_cli("play", "field", "--lang=en", stdin="x\n9A\n1E\n1A\n1C\n").out
    reasons = re.findall("Invalid move.\n(.*)", out)
    for reason, words in zip(reasons, ["not a cell", "off the", "too far", "already"], strict=True):
        assert words in reason
    assert out.splitlines()[1] == "Mines in this field: 1"
    assert out.endswith("You lost the game!\nThere was a mine on 1C.\n")
