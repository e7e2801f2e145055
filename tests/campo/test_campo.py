import io
import re
import signal
import string
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shakki_grammar import FormatError, campo
from shakki_grammar.campo import Cell, Terrain, draw, loads_terrain, move, random_terrain, start
from shakki_grammar.campo.dialogue import Dialogue
from shakki_grammar.campo.texts import TEXTS

from ..support import environment, in_terminal, posix_only, python

FILE = "J, ,*, , ,\n , , ,*, ,\n ,*, , , ,f\n"
FIELD = Terrain(3, 6, frozenset({Cell(0, 2), Cell(1, 3), Cell(2, 1)}))
CAMPO = ("-m", "shakki_grammar.campo")

MENU = "\nBem vindo ao Campo DEISIado\n\n1 - Novo Jogo\n2 - Ler Jogo\n0 - Sair\n\n"
QUESTIONS = (
    "Introduz o nome do jogador\nMostrar legenda (s/n)?\nQuantas linhas?\nQuantas colunas?\n"
)
MINES = "Quantas minas (ou enter para o valor por omissao)?\n"
WHICH = "Qual o ficheiro de jogo a carregar?\n"
MOVE = "Introduz a celula destino (ex: 2D)\n"
QUESTION_REMINDER = 'Escreve "ajuda" para ver as regras ou "sair" para terminar.\n'
MOVE_REMINDER = (
    'Escreve "dica" para ver um salto seguro, "ajuda" para ver as regras ou "sair" para terminar.\n'
)
ENGLISH_MOVE_REMINDER = (
    'Type "hint" to see a safe jump, "help" to see the rules or "quit" to exit.\n'
)

sizes = st.tuples(st.integers(1, 12), st.integers(1, 12)).filter(
    lambda size: size[0] * size[1] >= 3
)


@st.composite
def fields(draw):
    rows, columns = draw(sizes)
    return random_terrain(
        rows, columns, draw(st.integers(1, rows * columns - 2)), seed=draw(st.integers())
    )


def plain(*rows):
    """Build the drawing with no legend from rows of symbols."""
    rule = "\n" + "+".join(["---"] * len(rows[0])) + "\n"
    return rule.join("|".join(f" {symbol} " for symbol in row) for row in rows) + "\n"


def answers(*lines):
    return "".join(f"{line}\n" for line in lines)


def find_errors(text, size=None):
    with pytest.raises(FormatError) as raised:
        loads_terrain(text, size)
    return [
        (found.code, found.location.line, found.location.column)
        for found in raised.value.diagnostics
    ]


def test_the_drawings():
    state = start(loads_terrain("J,,*,\n,,,F"))
    assert (
        draw(state) == "    A   B   C   D    \n 1  J | 1 |   |      \n"
        "   ---+---+---+---   \n 2    | 1 |   | F    \n"
    )
    assert draw(state, legend=False) == " J | 1 |   |   \n---+---+---+---\n   | 1 |   | F "
    assert draw(start(Terrain(10, 1))).endswith("\n10  F    \n")


def test_a_won_game_from_a_file(campo_cli):
    Path("field.txt").write_text(FILE)
    run = campo_cli(
        stdin=answers(
            2, " João Simões ", "N", 3, 6, "field", "2b", "2E", "ABRACADABRA", "", "3d", "3F", 0
        )
    )
    blind = plain("      ", " J    ", "     F") + MOVE
    assert run.status == 0
    assert run.err == ""
    assert run.out == "".join(
        [
            MENU + QUESTIONS + WHICH + "Minas neste campo: 3\n",
            plain("J1    ", "12    ", "     F") + MOVE,
            blind + f"Movimento invalido.\n{TEXTS['too far'][0]}\n" + blind,
            plain(" 1*21 ", "1J3*1 ", "1*211F") + MOVE,
            f"Movimento invalido.\n{TEXTS['not a cell'][0]}\n" + MOVE_REMINDER + blind,
            plain("      ", "  3 1 ", "  2J1F") + MOVE,
            plain(" 1*21 ", "123*1 ", "1*2J1F") + "Ganhaste o jogo!\nSaltos: 3. Dicas: 0.\n" + MENU,
        ]
    )


def test_a_lost_game_on_a_new_field(campo_cli):
    board = "    A   B   C    \n 1  J | {} | F    \n"
    run = campo_cli("--seed", 4, stdin=answers(1, "Ana Lima", "s", 1, 3, "", "1B", "SAIR"))
    assert (
        run.out
        == MENU
        + QUESTIONS
        + MINES
        + "Minas neste campo: 1\n"
        + board.format(" ")
        + MOVE
        + board.format("*")
        + "Perdeste o jogo!\nHavia uma mina em 1B.\nPara repetir este campo: "
        + "campo new 1 3 --mines 1 --seed 4 -o campo-4.txt; campo play campo-4.txt\n"
        + MENU
    )


def test_a_game_in_a_real_terminal(tmp_path):
    (path := tmp_path / "field").write_text("J,,*,F")
    bold, one, mine = "\x1b[1m{}\x1b[0m".format, "\x1b[36m1\x1b[0m", "\x1b[1;31m*\x1b[0m"
    row = "    A   B   C   D    \n 1  {} | {} | {} | {}    \n".format
    assert in_terminal(*CAMPO, "play", path, typed=b"1b\n1d\n", env={"COLUMNS": "120"}) == (
        0,
        MOVE_REMINDER
        + "Minas neste campo: 1\n"
        + row(bold("J"), one, " ", bold("F"))
        + MOVE
        + row(" ", bold("J"), " ", bold("F"))
        + MOVE
        + row(" ", bold("J"), mine, bold("F"))
        + "Ganhaste o jogo!\nSaltos: 2. Dicas: 0.\n",
    )


def test_bad_answers_are_explained_and_asked_again(campo_cli):
    script = [("3", "", 1), ("ana Lima", "Ana Li", "Ana", "Ana Lima Reis", "Ana Lima"), ("y", "s")]
    script += [(0, 100, "²", "+1", "9" * 50_000, "\udcff", 1), (2, 27, 6), (0, 5, 3, 2)]
    run = campo_cli("--winnable", stdin=answers(*sum(script, ())).encode(errors="surrogateescape"))
    prompts = [MENU, *QUESTIONS.splitlines(keepends=True), MINES]
    reasons = [TEXTS[key][0] for key in ("menu!", "name!", "legend!")]
    reasons += ["O numero de linhas tem de estar entre 1 e 99."]
    reasons += ["O numero de colunas tem de estar entre 3 e 26."]
    reasons += ["Para haver caminho ate a meta, o numero de minas tem de estar entre 1 e 2."]
    asked = [
        f"Resposta invalida.\n{why}\n{QUESTION_REMINDER}".join([prompt] * len(tries))
        for prompt, why, tries in zip(prompts, reasons, script, strict=True)
    ]
    assert run.status == 0
    assert run.out[: run.out.index("Minas neste")] == "".join(asked)


@pytest.mark.parametrize("ending", [[], ["Sair"]])
@pytest.mark.parametrize("count", range(7))
def test_sair_or_the_end_of_input_ends_the_program_anywhere(campo_cli, count, ending):
    run = campo_cli(
        stdin=answers(*[1, "Ana Lima", "s", 2, 3, ""][:count], *ending, *["more"] * len(ending))
    )
    assert run.status == 0
    assert run.err == ""
    assert "invalid" not in run.out


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent\x9b", "absent\\x9b: o ficheiro nao existe"),
        (".", ".: nao foi possivel ler o ficheiro"),
        ("a\0b", "a\\x00b: nao foi possivel ler o ficheiro"),
        (
            "binary",
            "linha 1, coluna 5: isto nao e texto em UTF-8; guarda o ficheiro como texto em UTF-8",
        ),
        ("small", "linha 1, coluna 1: o campo tem 1x3, mas pediste 3x6"),
    ],
)
def test_a_bad_file_returns_to_the_menu(campo_cli, path, cause):
    Path("binary").write_bytes(b"\x7fELF\0\0\0")
    Path("small").write_text("J,,F")
    run = campo_cli(stdin=answers(2, "Ana Lima", "s", 3, 6, path))
    assert run.out == f"{MENU}{QUESTIONS}{WHICH}Ficheiro invalido\n{cause}\n{MENU}"


def test_english_help_and_a_field_with_no_route(campo_cli):
    Path("field").write_text("J,*,*,F")
    board, ask = (
        "    A   B   C   D    \n 1  J |   |   | F    \n",
        "Enter the target cell (e.g. 2D)\n",
    )
    for arguments in ("--lang", "en", "play", "field"), ("play", "field", "--lang", "en"):
        run = campo_cli(*arguments, stdin=answers("ajuda", "quit"))
        assert (
            run.out == f"{ENGLISH_MOVE_REMINDER}"
            "Warning: this field has no route to the goal.\nMines in this field: 2\n"
            f"{board}{ask}{TEXTS['rules'][1]}\n{ask}"
        )


@pytest.mark.parametrize("arguments", ["--level easy --seed 1", "play field"])
def test_a_game_without_the_menu_starts_with_one_reminder(campo_cli, arguments):
    Path("field").write_text(FILE)
    out = campo_cli(*arguments.split(), stdin=answers("dica", "9Z", "1A", "2B")).out
    assert out.startswith(MOVE_REMINDER + "Minas neste campo")
    assert out.count(MOVE_REMINDER) == 1


@pytest.mark.parametrize("language", ["pt", "en"])
@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5, 6])
def test_each_command_in_a_reminder_works_at_that_prompt(campo_cli, language, count):
    before = [1, "Ana Lima", "s", 5, 5, ""][:count]
    out = campo_cli("--lang", language, stdin=answers(*before, "?")).out
    commands = re.findall(r'"(\w+)"', out)
    assert len(commands) == (3 if count == 6 else 2)
    out = campo_cli("--lang", language, stdin=answers(*before, *commands, "?")).out
    assert "invalid" not in out.lower()


@pytest.mark.parametrize("language", ["pt", "en"])
def test_the_commands_of_both_languages_do_the_same(campo_cli, language):
    Path("field").write_text(FILE)
    portuguese, english = (
        campo_cli("play", "field", "--lang", language, stdin=answers(*commands, "?")).out
        for commands in (["AJUDA", " dica ", "Sair"], ["HELP", " hint ", "Quit"])
    )
    assert portuguese == english
    assert "abracadabra" in english
    assert re.search("^(Dica|Hint): ", english, re.MULTILINE)
    assert "invalid" not in english.lower()


@pytest.mark.parametrize("language", ["pt", "en"])
@pytest.mark.parametrize("name", ["ajuda", "help", "sair", "quit", "dica", "hint"])
def test_a_file_that_has_the_name_of_a_command_can_be_loaded(campo_cli, language, name):
    def is_loaded(typed):
        run = campo_cli("--lang", language, stdin=answers(2, "Ana Lima", "s", 3, 6, typed))
        return " J | 1 " in run.out

    Path(f"{name}.txt").write_text(FILE)
    # A hint is a command only during a game, so the file question reads that word as a path.
    assert is_loaded(name) == (name in ("dica", "hint"))
    assert is_loaded(f"./{name}")
    assert is_loaded(f"{name}.txt")
    assert " J | 1 " in campo_cli("play", name, "--lang", language).out


def run_dialogue(width, *typed):
    """Answer the menu and its questions, and return the output."""
    written = []
    Dialogue(iter([*map(str, typed), "sair"]).__next__, written.append, seed=4, width=width).run()
    return answers(*written)


def test_a_valid_game_from_the_menu_is_the_same_at_any_width():
    typed = 1, "Ana Lima", "s", 1, 26, 24, "1B"
    out = run_dialogue(10, *typed)
    assert out == run_dialogue(1000, *typed)
    assert "Aviso" in out
    assert "campo play campo-4.txt" in out
    assert "ajuda" not in out


def test_messages_are_wrapped_between_words_but_paths_and_the_course_lines_are_not(tmp_path):
    (bad_file := tmp_path / "bad").write_text("J,x,F")
    missing = str(tmp_path / "a missing file with a long name")
    load = 2, "Ana Lima", "s", 1, 3
    typed = "?", "ajuda", *load, missing, *load, bad_file, 1, "Ana Lima", "n", 1, 3, "", "dica", "?"
    narrow, wide = run_dialogue(12, *typed), run_dialogue(1000, *typed)
    assert narrow.split() == wide.split()
    course_lines = (MENU + QUESTIONS + MINES + WHICH + MOVE).splitlines()
    assert {line for line in narrow.splitlines() if len(line) > 12} == {
        *(line for line in course_lines if len(line) > 12),
        "Resposta invalida.",
        "Movimento invalido.",
        "Ficheiro invalido",
        f"{missing}: o ficheiro nao existe",
        "Minas neste campo: 1",
    }


def test_only_a_terminal_changes_the_width(campo_cli, monkeypatch):
    Path("field").write_text(FILE)
    _, out = in_terminal(*CAMPO, "play", "field", typed=b"sair\n", env={"COLUMNS": "40"})
    assert out.startswith(textwrap.fill(MOVE_REMINDER, 40) + "\nMinas")
    monkeypatch.setenv("COLUMNS", "40")
    assert campo_cli("play", "field").out.startswith(MOVE_REMINDER)


def test_both_languages_use_the_same_values():
    for translations in TEXTS.values():
        portuguese, english = (
            {name for _, name, _, _ in string.Formatter().parse(text) if name}
            for text in translations
        )
        assert portuguese == english


def test_new_and_check(campo_cli):
    text = campo_cli("new", 5, 8, "--mines", 30, "--seed", 7, "--winnable").out
    assert loads_terrain(text) == random_terrain(5, 8, 30, winnable=True, seed=7)
    assert campo_cli("new", 20, 20).out != campo_cli("new", 20, 20).out
    run = campo_cli("check", "-", stdin=text)
    assert run.status == 0
    assert run.err == ""
    run = campo_cli("check", "-", "--lang", "en", stdin="J,x,F")
    assert run.status == 1
    assert run.stdout == b""
    assert run.err == (
        "error[bad-symbol]: 'x' is not J, F, * or an empty cell\n"
        " --> <text>:1:3\n  | J,x,F\n  |   ^\n\n"
    )
    for usage_error in (
        "new 1 2",
        "new 100 5",
        "new 1 5 --mines 3 --winnable",
        "new 3 3 --mines 0",
        "check .",
        "play absent",
        "play -",
    ):
        assert campo_cli(*usage_error.split()).status == 2


@pytest.mark.parametrize("command", ["", "check", "new", "play"])
def test_help_has_an_example(campo_cli, command):
    assert f"example:\n  campo {command}" in campo_cli(*command.split(), "--help").out


@posix_only("signals")
def test_ctrl_c():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def restore_ctrl_c():  # A test run in the background starts with SIGINT ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [sys.executable, *CAMPO], env=environment(), preexec_fn=restore_ctrl_c, **pipes
    ) as process:
        assert process.stdout.read(len(MENU)) == MENU.encode()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read() == b""


def test_the_library_does_not_import_the_game_or_python_chess():
    code = "import sys, shakki_grammar.cli.shakki\n"
    code += "print([m for m in sys.modules if 'campo' in m or m == 'chess'])"
    assert python("-c", code).stdout.strip() == b"[]"


@pytest.mark.parametrize(
    "spelling",
    [
        FILE,
        f"\ufeff{FILE}".encode(),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        f"\n \r\n{FILE}\n  \n\x1a",
        FILE.rstrip(),
        FILE.replace(",", "  ,\xa0"),
        FILE.replace(" ", ""),
        "\n".join(",".join(f' "{cell}"' for cell in line.split(",")) for line in FILE.splitlines()),
        FILE.replace(",", ";"),
        FILE.replace(",", "\t").replace(" ", ""),
        FILE.swapcase(),
    ],
)
def test_every_spelling_gives_the_same_terrain(spelling):
    assert loads_terrain(spelling, (3, 6)) == FIELD


def test_a_blank_line_between_rows_is_a_row():
    assert loads_terrain("J\n\n*\nF") == Terrain(4, 1, frozenset({Cell(2, 0)}))
    assert find_errors("J,,\n\n,,F") == [("ragged-row", 2, 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \n", [("empty-terrain", 1, 1)]),
        (
            'J, x y ,**\n"*,3,F',
            [
                ("bad-symbol", 1, 4),
                ("bad-symbol", 1, 9),
                ("bad-symbol", 2, 1),
                ("bad-symbol", 2, 4),
            ],
        ),
        ("J,\n,,\n,,F", [("ragged-row", 1, 1)]),
        ("*,,\n,,", [("missing-marker", 1, 1), ("missing-marker", 2, 3)]),
        (",J,\nF,,", [("misplaced-marker", 1, 2), ("misplaced-marker", 2, 1)]),
        ("J,J,F,F", [("repeated-marker", 1, 3), ("repeated-marker", 1, 5)]),
        ("X,,F", [("bad-symbol", 1, 1)]),
        ("J,F", [("too-few-cells", 1, 1)]),
        ("J" + "," * 26 + "F", [("too-many-columns", 1, 28)]),
        ("J" + "\n" * 99 + "F", [("too-many-rows", 100, 1)]),
        ("," * 999_999, [("too-many-columns", 1, 27)]),
        (b"J,\x81", [("bad-encoding", 1, 3)]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_error_has_its_line_and_column(text, expected):
    assert find_errors(text) == expected


def test_a_large_file_is_not_read_whole():
    stream = io.BytesIO(b" " * 3_000_000)
    with pytest.raises(FormatError, match="too-large"):
        campo.load_terrain(stream)
    assert stream.tell() == 1_000_001


def test_default_mines():
    expected = {1: 1, 2: 2, 5: 2, 6: 3, 10: 3, 11: 6, 20: 6, 21: 10, 50: 10, 51: 15}
    assert {free: campo.default_mines(free + 2, 1) for free in expected} == expected
    assert campo.default_mines(1, 4, winnable=True) == 1


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("2D", (1, 3)),
        (" 10a ", (9, 0)),
        ("0A", None),
        ("D2", None),
        ("2Ä", None),
        ("٢D", None),
        ("", None),
    ],
)
def test_parse_cell(text, cell):
    assert campo.parse_cell(text) == cell


def test_moves_reach_two_cells_and_the_start_gets_its_number_back():
    state = start(FIELD)
    assert {cell for cell in FIELD.cells() if campo.is_legal_move(state, cell)} == set(
        FIELD.around(Cell(0, 0), 2)
    )
    assert len(FIELD.around(Cell(0, 0), 2)) == 8
    with pytest.raises(ValueError, match="cannot move"):
        move(state, Cell(-1, 0))
    blind = move(start(loads_terrain("J,,,\n*,,,F")), Cell(0, 1))
    assert draw(move(move(blind, Cell(0, 2)), Cell(1, 1)), legend=False) + "\n" == plain(
        "    ", " J F"
    )
    assert draw(move(blind, Cell(1, 1)), legend=False) + "\n" == plain("11  ", " J F")


@given(sizes, st.booleans(), st.data())
def test_a_new_field_has_exactly_its_mines(size, winnable, data):
    rows, columns = size
    most = rows * columns - (1 + max(size) // 2 if winnable else 2)
    mines = data.draw(st.just(most) | st.integers(1, most))
    field = random_terrain(rows, columns, mines, winnable=winnable, seed=data.draw(st.integers()))
    assert len(field.mines) == mines
    assert field.mines <= set(field.cells()) - {(0, 0), (rows - 1, columns - 1)}
    assert campo.has_route(field) or not winnable
    assert not campo.is_valid_mine_count(rows, columns, most + 1, winnable=winnable)


@given(fields())
def test_a_terrain_is_written_and_read_back_equal(field):
    assert loads_terrain(campo.dumps_terrain(field)) == field


@given(fields(), st.data())
def test_no_mine_shows_during_play(field, data):
    state = start(field)
    for _ in range(10):
        assert "*" not in draw(state)
        assert not state.showing & field.mines
        if state.outcome is None:
            state = move(state, data.draw(st.sampled_from(field.around(state.player, 2))))


@pytest.mark.parametrize("text", ["J, ,*,\n , ,F,\n", "J, ,*,\n , ,F\n"])
def test_a_comma_at_the_end_of_a_line_is_reported_as_the_cause(text):
    with pytest.raises(FormatError) as raised:
        loads_terrain(text, language="en")
    assert "a comma at the end of the line" in str(raised.value)


@pytest.mark.parametrize(("language", "words"), [("pt", "mais de 100"), ("en", "more than 100")])
def test_the_errors_of_a_terrain_are_capped(language, words):
    with pytest.raises(FormatError) as raised:
        campo.loads_terrain(("x," * 19 + "x\n") * 20, language=language)
    *kept, last = raised.value.diagnostics
    assert len(kept) == 100
    assert last.code == "too-many-faults"
    assert words in last.message
