"""The pages on the format and the code say the same."""

import ast
import re
import string

import abnf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import grammar
from shakki_grammar.combinators import trace
from shakki_grammar.combinators.steps import walk_steps
from shakki_grammar.convert import to_fen
from shakki_grammar.plus_chunks import PLUS_TYPES

from ..strategies import SNIPPETS, games, mutated, near_records
from ..support import BLACK, ROOT, SHORT, WHITE, chunk, corpus, places, record
from ..test_messages import expected as expected_messages
from .markdown import blocks, names, table

PAGE = ROOT / "grammar.md"
PLUS_PAGE = ROOT / "docs" / "plus-chunks.md"
CMT, PLR = shakki.SHAKKI.chunk_types.values()
BODY_RULES = {
    "CMT": "cmt-data",
    "PLR": "plr-data",
    "+ST": "st-data",
    "+NM": "nm-data",
    "+GV": "gv-data",
    "+OP": "op-data",
    "+PT": "pt-data",
    "+DT": "dt-data",
    "+CC": "cc-data",
    "+TX": "tx-data",
}
WITH_EVERY_RULE = record(chunk("CMT", ""), chunk("XYZ", ""), chunk("PLR", "M1ADa1La2Ta3"), WHITE)
TYPES = {kind.tag: kind for kind in (CMT, PLR, *PLUS_TYPES.values())}


class Reference(abnf.Rule):
    pass


def abnf_in(page):
    (text,) = [text for language, text in blocks(page) if language == "abnf"]
    return text


Reference.load_grammar(abnf_in(PAGE) + abnf_in(PLUS_PAGE))


def matches(rule, text):
    try:
        Reference(rule).parse_all(text)
    except abnf.ParseError:
        return False
    return True


def by_the_page(text):
    """The chunks of a record that starts the text, by the ABNF and rules 1 and 2; or None."""
    if not (matches("header", text[:8]) and matches("date", text[8:16])):
        return None
    chunks, at = [], 16
    while (tag := text[at : at + 3]) != "END":
        if not (matches("tag", tag) and matches("size", size := text[at + 3 : at + 5])):
            return None
        data = text[at + 5 : at + 5 + int(size)]
        if len(data) < int(size) or not matches("data", data):
            return None
        chunks.append((tag, data, tag not in ("CMT", "PLR") or matches(BODY_RULES[tag], data)))
        at += 5 + len(data)
    return chunks if matches("end", text[at : at + 5]) else None


def agree(text):
    try:
        tree = shakki.parse(text)
        chunks = [
            (chunk.tag, chunk.data, not isinstance(chunk.value, shakki.Diagnostic))
            for chunk in tree.chunks
        ]
    except shakki.CorruptedChessFileError:
        chunks = None
    return by_the_page(text.lstrip("\ufeff \t\r\n")) == chunks


def test_the_corpus():
    assert all(agree(text) for folder in ("valid", "invalid") for _, text, _ in corpus(folder))
    for _, text, expected in corpus("valid"):
        assert matches("file", text) or "trailing-data" in expected["warnings"]


@given(near_records)
def test_generated_records(text):
    assert agree(text)


def test_every_day_and_month():
    assert all(
        agree(SHORT.replace("0507", date))
        for n in range(100)
        for date in (f"{n:02}07", f"05{n:02}")
    )


@pytest.mark.parametrize("char", "\ufeff \t\r\n\x1a\x0c\xa0\0x")
def test_what_may_surround_a_record(char):
    for text in char + SHORT, SHORT + char:
        try:
            is_clean = not shakki.loads(text).warnings
        except shakki.CorruptedChessFileError:
            is_clean = False
        assert matches("file", text) == is_clean


def bodies_agree(tag, data):
    return matches(BODY_RULES[tag], data) != isinstance(TYPES[tag].read(data), shakki.Diagnostic)


SAMPLES = {
    "CMT": "a\nb",
    "PLR": BLACK[5:],
    "+ST": "b Kh e3 0 12",
    "+NM": "wÄ",
    "+GV": "8/Pp",
    "+OP": 'w a; id "\\"";',
    "+PT": 'b[A "\\\\"]',
    "+DT": "01011972?",
    "+CC": "",
    "+TX": "s#a",
}


@pytest.mark.parametrize("tag", BODY_RULES)
def test_each_body_with_any_one_character_changed(tag):
    sample = SAMPLES[tag]
    assert matches(BODY_RULES[tag], sample)
    changed = (
        sample[:at] + char + sample[at + 1 :]
        for at in range(len(sample) + 1)
        for char in string.printable + "²Ä"
    )
    assert [data for data in changed if not bodies_agree(tag, data)] == []


@given(st.data())
def test_generated_bodies(data):
    tag = data.draw(st.sampled_from(list(BODY_RULES)))
    samples = (
        games().map(lambda game: game.tree.chunks[0].data)
        if tag == "PLR"
        else st.just(SAMPLES[tag])
    )
    assert bodies_agree(tag, data.draw(mutated(samples, [*SNIPPETS, "-", "Q"]))[:99])


def test_the_letters():
    for what, *cells in table(PAGE, "| | SHAKKI | CHESS |"):
        letters = [cell.strip("`") for cell in cells]
        assert letters == [
            str(getattr(g.dialect, what.replace(" ", "_"))) for g in (shakki.SHAKKI, shakki.CHESS)
        ]
        assert what == "version digits" or matches(what, letters[0])


def test_the_example_is_the_one_in_the_picture():
    example = (ROOT / "examples" / "rematch.shakki").read_text("utf-8")
    assert blocks(PAGE)[0] == ("shakki", example.strip() + "\n")


def test_the_abnf_is_what_the_command_prints(cli):
    assert cli("grammar").out == abnf_in(PAGE)


def test_the_table_of_rules():
    steps = [step for _, step in walk_steps(trace(grammar.file, WITH_EVERY_RULE))]
    values = {"any": "x", "in-tag": "x", "space": " "} | {step.rule: step.value for step in steps}
    listed = {}
    for rules, node in table(PAGE, "| Rule |"):
        for rule in re.findall("`(.*?)`", rules):
            python_name = "any_" if rule == "any" else rule.replace("-", "_")
            listed[rule] = python_name
            assert repr(getattr(grammar, python_name)).startswith(f"{rule} = ")
            assert node.startswith(f"`{type(values[rule]).__name__}`")
    assert listed.keys() == ABNF[0].keys()
    assert sorted(listed.values()) == sorted(grammar.__all__)


def test_a_date_with_its_year_first():
    assert places(shakki.diagnose(SHORT.replace("05072001", "19991225"))) == [("bad-date", 10)]


@pytest.mark.parametrize(
    ("date", "is_unlikely"),
    [
        ("20010705", True),
        ("19121231", True),
        ("20040229", True),
        ("20010229", False),
        ("20011301", False),
        ("18010705", False),
        ("21010705", False),
    ],
)
def test_a_date_is_unlikely_if_it_is_also_a_real_date_with_its_year_first(date, is_unlikely):
    expected = [("unlikely-date", 8)] if is_unlikely else []
    assert places(shakki.diagnose(SHORT.replace("05072001", date))) == expected


def test_two_states_of_play():
    def fen_of(*states):
        game = shakki.loads(record(BLACK, WHITE, *(chunk("+ST", state) for state in states)))
        return to_fen(game, on_loss=losses.append).split(" ", 1)[1]

    losses = []
    assert fen_of("b - - 3 9", "w - - 4 10") == "b - - 3 9"
    assert "+ST chunks after the first are dropped" in losses
    with pytest.raises(shakki.CorruptedChessFileError, match="bad-chunk"):
        fen_of("b - - 3 9", "junk")


def codes_in(paths):
    """Find the codes in these modules: the strings with a hyphen, and three with none."""
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    strings = {
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    found = {
        text
        for text in strings
        if re.fullmatch("[a-z]+(-[a-z]+)+|truncated|mended|unwritable", text)
    }
    rules = {name for page in ABNF for name in page}
    return found - rules - {"draught-king", "half-move"}


def test_the_tables_of_codes():
    sources = set((ROOT / "shakki_grammar").rglob("*.py"))
    sources = {path for path in sources if "conform" not in path.relative_to(ROOT).parts}
    terrain = {path for path in sources if path.parent.name == "campo"}
    ours = names(ROOT / "docs" / "diagnostics.md", "| Code |")
    others = names(ROOT / "docs" / "formats.md", "| Code |")
    others += names(ROOT / "docs" / "readable.md", "| Code |")
    assert sorted(ours + others) == sorted(codes_in(sources - terrain))
    assert set(names(ROOT / "docs" / "campo.md", "| Code |")) == codes_in(terrain)
    rendered = re.findall(r"^\w+\[(.*?)\]", "\n".join(expected_messages().values()), re.MULTILINE)
    assert set(ours + others) <= set(rendered)


def rules_in(text):
    """Return each ABNF rule by its name, without comments and with single spaces."""
    text = re.sub(" ;.*", "", text)
    rules = re.findall(r"^([a-z-]+) += (.*(?:\n +/ .*)*)", text, re.MULTILINE)
    return {name: " ".join(definition.split()) for name, definition in rules}


def quotations_in(module):
    source = (ROOT / "shakki_grammar" / module).read_text("utf-8")
    return source, rules_in("\n".join(re.findall(r"^ *# (.*)", source, re.MULTILINE)))


ABNF = [rules_in(abnf_in(page)) for page in (PAGE, PLUS_PAGE, ROOT / "docs" / "readable.md")]


@pytest.mark.parametrize(
    ("module", "rules"),
    list(zip(["grammar.py", "plus_chunks.py", "readable/grammar.py"], ABNF, strict=True)),
)
def test_each_rule_is_quoted_above_the_parser_of_its_name(module, rules):
    source, quoted = quotations_in(module)
    assert quoted == rules
    for rule in rules:
        name = rule.replace("-", "_")
        assert re.search(rf"# {rule} = .*\n(#  +/.*\n)* *(def )?{name}_?\b", source), rule
