"""Each mistake that is planted in a `human_writeable_IO.py` loses points, and is named."""

import pytest

from shakki_grammar import SHAKKI, conform
from shakki_grammar.conform.exercises import READABLE

from . import in_process
from .pasting import assert_tests_show_the_findings
from .students import HUMAN_IO, Mistake, assert_is_named, changed, student

STRIP = "line = line.strip()"
NAME = "self.names[key] = value.strip()"
TRY = "        try:\n"

MISTAKES = {
    "no such class": Mistake("Writeable", "Writable", "runs", got="no class HumanWriteableIO"),
    "colors swapped": Mistake(
        '"musta": Player.BLACK, "valkoinen"',
        '"valkoinen": Player.BLACK, "musta"',
        "players",
        "'Musta' is black",
    ),
    "keys not trimmed": Mistake("key.strip().lower()", "key.lower()", "players", "around a colon"),
    "board not set": Mistake("game.set_board(board)", "pass", "board", "no board"),
    "names not trimmed": Mistake(NAME, "self.names[key] = value", "names", "White space around"),
    "names in lower case": Mistake(STRIP, f"{STRIP}.lower()", "names", "upper or lower case"),
    "names in title case": Mistake(NAME, f"{NAME}.title()", "names", "upper or lower case"),
    "names without spaces": Mistake(NAME, "self.names[key] = value.split()[0]", "names", "spaces"),
    "a # anywhere": Mistake(
        'line.startswith("#")', '"#" in line', "names", "may also start with #"
    ),
    "split at every colon": Mistake('split(":", 1)', 'split(":")', "names", "the first colon"),
    "rank from 1": Mistake('ord(rank) - ord("1")', "int(rank)", "squares", "from 0"),
    "knight and bishop swapped": Mistake(
        '"ratsu": Piece.KNIGHT', '"ratsu": Piece.BISHOP', "pieces", "'Ratsu' is a knight"
    ),
    "a queen is a king": Mistake(
        "TYPES[key]",
        'TYPES["kuningas" if key.startswith("kuninga") else key]',
        "pieces",
        "'Kuningatar' is a queen",
    ),
    "two Players": Mistake("Piece(player,", "Piece(Player(player.name, color),", "owners", "other"),
    "only one version": Mistake(
        'words[0] != "SHAKKI"', 'words[:2] != ["SHAKKI", "1.2"]', "first-line"
    ),
    "comments read as entries": Mistake(
        'section == "pelin tiedot"',
        'section in ("pelin tiedot", "kommentit")',
        "comments",
        "Skip all lines",
    ),
    "an unknown title leaves the section": Mistake(
        "section = line[1:].lower()",
        "title = line[1:].lower()\n                    "
        'if title not in (*COLORS, "pelin tiedot", "kommentit"):\n                        '
        "line = input.readline(); continue\n                    section = title",
        "unknown-sections",
        "the previous section",
    ),
    "names needed first": Mistake(
        "self.pieces[section] = []", "self.pieces[section] = []; self.names[section]", "order"
    ),
    "titles in one case": Mistake(
        "line[1:].lower()", "line[1].lower() + line[2:]", "letter-case", "in a section title"
    ),
    "keys in one case": Mistake(
        "key.strip().lower()", "key[0].lower() + key[1:].strip()", "letter-case", "in a key"
    ),
    "names cut at 20": Mistake(NAME, f"{NAME}[:20]", "names", "any length"),
    "a date of ten characters": Mistake(
        NAME,
        f'{NAME}; [0][key == "tallennettu" and len(value.strip()) < 10]',
        "whole-records",
        "zeros",
    ),
    "only the right end trimmed": Mistake(
        STRIP, "line = line.rstrip()", "white-space", "even before its #"
    ),
    "split at spaces and a colon": Mistake(
        'split(":", 1)', 'split(" : ", 1)', "white-space", "around a colon"
    ),
    "a blank line ends the file": Mistake(
        'while line != "":', 'while line.strip() != "":', "white-space", "does not end"
    ),
    "last character cut": Mistake(STRIP, "line = line[:-1].strip()", "last-line", "last line"),
    "names taken from any section": Mistake(
        'section == "pelin tiedot"',
        'section == "pelin tiedot" or line.startswith("Musta :")',
        "look-alikes",
        "the section that it is in",
    ),
    "a title matched by its start": Mistake(
        "line[1:].lower()",
        '"musta" if line.lower().startswith("#musta") else line[1:].lower()',
        "look-alikes",
        "only starts or ends",
    ),
    "spaces in a name squeezed": Mistake(
        NAME, 'self.names[key] = " ".join(value.split())', "names", "keep the white space inside"
    ),
    "KeyError leaks": Mistake(", KeyError", "", "only-our-error", "raises KeyError"),
    "no section at first": Mistake("section = None", "pass", "only-our-error", "UnboundLocalError"),
    "ending not checked": Mistake(' or words[2].strip().lower() != "', ' or not "', "header"),
    "a color may be missing": Mistake(
        "self.pieces[word]", "self.pieces.get(word, [])", "missing-section", "must be present"
    ),
    "a name may be missing": Mistake(
        "self.names[word]",
        'self.names.get(word, "") + self.names["tallennettu"][:0]',
        "missing-name",
    ),
    "unknown piece is a pawn": Mistake("TYPES[key]", "TYPES.get(key, 5)", "bad-piece"),
    "a square of three": Mistake("rank = square", "rank = square[:2]", "bad-square"),
    "rank 0 wraps": Mistake(" or row < 0", "", "bad-square", "a0 ends up on a8"),
    "taken square overwritten": Mistake(
        "board.set_piece(Piece(player, kind), column, row)",
        "board._board[column][row] = Piece(player, kind)",
        "square-taken",
    ),
    "OSError leaks": Mistake("OSError, ", "", "only-our-error", "raises OSError"),
    "read with no count": Mistake(
        TRY,
        f"{TRY}            input = __import__('io').StringIO(input.read())\n",
        "failing-stream",
        "must be read with readline() or read(count)",
    ),
    "loops at the end": Mistake(
        'while line != "":', 'while line != "" or len(self.pieces) < 2:', "missing-section", "empty"
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_planted_mistake_loses_points_and_is_named(tmp_path, name):
    mistake = MISTAKES[name]
    source = changed(HUMAN_IO, mistake.old, mistake.new) + "# HumanWriteableIO"
    folder = student(tmp_path, source)
    hangs = name == "loops at the end"
    report = conform.judge(folder, timeout=0.5) if hangs else in_process.judge(folder)
    assert_is_named(mistake, report)
    assert report.findings[0].text.count("\n") <= 10, report
    if not hangs:
        assert_tests_show_the_findings(report, folder, HUMAN_IO)


def test_a_reader_that_needs_the_metadata_first_gets_only_the_order_finding(tmp_path):
    check = f'{STRIP}; [0][not self.names and line[:1] == "#" and line.lower() != "#pelin tiedot"]'
    report = in_process.judge(student(tmp_path, changed(HUMAN_IO, STRIP, check)))
    assert [finding.rule for finding in report.findings] == ["order"]
    assert [share.rule for share in report.rules if not share.points] == ["order", "whole-records"]


def test_a_random_file_is_shrunk_to_tidy_lines(tmp_path):
    student(tmp_path, changed(HUMAN_IO, NAME, f'{NAME}; [0]["van" in value]'))
    (finding,) = in_process.judge(tmp_path).findings
    lines = finding.text.splitlines()
    assert len(lines) == 7
    assert all(line == line.strip() and "  " not in line for line in lines)
    assert sorted(len(line.partition(":")[2].strip()) for line in lines)[-3:-1] == [1, 3]


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ('"kuningas"', '"kunigas"', "pieces letter-case any-material whole-records"),
        ('"kuningatar"', '"kunigatar"', "pieces letter-case any-material whole-records"),
        ("column < 0", "column <= 0", "squares pieces any-material whole-records"),
        (
            "self.pieces[word]",
            "self.pieces[word][: 99 * color]",
            "pieces owners whole-records square-taken",
        ),
        (NAME, f"{NAME}.lower()", "names look-alikes whole-records"),
    ],
)
def test_one_mistake_is_one_finding_and_costs_only_what_it_affects(tmp_path, old, new, lost):
    report = in_process.judge(student(tmp_path, changed(HUMAN_IO, old, new)))
    assert [share.rule for share in report.rules if not share.points] == lost.split()
    assert len(report.findings) == 1, report


def test_an_empty_name_may_load_but_must_not_crash_the_reader(tmp_path):
    student(tmp_path, changed(HUMAN_IO, NAME, f"{NAME}; 1 / len(value.strip())"))
    (finding,) = in_process.judge(tmp_path).findings
    assert finding.rule == "only-our-error"
    assert "Musta :\n" in finding.text


def test_shrinking_keeps_a_first_line_that_follows_a_blank_one():
    text = "\nSHAKKI 1.2 Tallennustiedosto\n#Musta\nTorni : a1\n"
    first_lines = {each.split("\n")[1] for each in READABLE.shrink(text, SHAKKI)}
    assert first_lines == {"SHAKKI 1.2 Tallennustiedosto"}


def test_the_input_is_shown_line_by_line(tmp_path):
    student(tmp_path, changed(HUMAN_IO, STRIP, "line = line.rstrip()"))
    assert str(in_process.judge(tmp_path)).splitlines()[3:11] == [
        "1. [white-space] Blank lines, and white space around a line or a colon, must be ignored.",
        "   input:    SHAKKI 1.2 Tallennustiedosto\\n",
        "               #Pelin tiedot\\n",
        "             Tallennettu : 24.12.2003\\n",
        "             Musta : A\\n",
        "             Valkoinen : B\\n",
        "             #Musta\\n",
        "             #Valkoinen\\n",
    ]


def test_only_the_full_level_tests_more_than_the_course(tmp_path):
    report = in_process.judge(student(tmp_path, HUMAN_IO), level="full")
    assert [each.rule for each in report.findings] == ["rulings", "bad-line"]
    assert "Lähetti" in report.findings[0].text
    assert (report.points, report.max_points) == (100, 106)
