"""`generate`, and the corpus's cases for extensions."""

import json
import re

import pytest

import shakki_grammar as shakki
from shakki_grammar import conform, convert
from shakki_grammar.conform.exercises.chunks import CORPUS
from shakki_grammar.conform.generating import FAULT_CODES
from shakki_grammar.conform.rules import CHUNK_RULES, RULE_BY_CODE


def test_the_dialect_is_a_short_form_of_the_grammar(cli):
    run = cli("generate", "--dialect", "chess", "--seed", 1)
    assert {line[:5] for line in run.out.splitlines()} == {"CHESS"}
    assert cli("generate", "--grammar", "shakki_grammar:CHESS", "--seed", 1) == run
    assert cli("generate", "--dialect", "shakki", "--seed", 1) == cli("generate", "--seed", 1)


def test_generated_records_are_valid_varied_and_repeatable(cli):
    run = cli("generate", "--count", 50, "--seed", 1)
    assert len(set(run.out.splitlines())) == 50
    assert shakki.diagnose(run.out) == []
    assert cli("generate", "--count", 50, "--seed", 1) == run


@pytest.mark.parametrize("code", FAULT_CODES)
def test_each_generated_record_has_exactly_its_error(code):
    records = list(conform.generate(15, 1, fault=code))
    for text in [*records, "\n".join(records)]:
        assert {found.code for found in shakki.diagnose(text)} == {code}
    assert len(shakki.diagnose("\n".join(records))) == 15


@pytest.mark.parametrize("path", sorted(CORPUS.glob("extensions/*.shakki")), ids=lambda p: p.stem)
def test_the_cases_for_extensions(path):
    expected = json.loads(path.with_suffix(".json").read_bytes())
    errors = []
    games = list(convert.iter_games(path, on_error=errors.append))
    found = {"needs": expected["needs"]}
    for error in errors:
        found["code"] = error.diagnostics[0].code
    for game in games:
        white, black = convert.full_names(game)
        found |= {"white": white, "black": black, "fen": convert.to_fen(game)}
    assert found == expected


@pytest.mark.parametrize("rule", CHUNK_RULES)
def test_the_rule_of_a_finding_is_accepted_by_the_fault_option(cli, rule):
    run = cli("generate", "--fault", rule, "--count", 6, "--seed", 1)
    codes = [found.code for found in shakki.diagnose(run.out)]
    is_in_the_text = CHUNK_RULES[rule].is_rejection and rule != "failing-stream"
    assert (run.status, len(codes)) == (0, 6 if is_in_the_text else 0)
    assert ("random valid records" in run.err) != is_in_the_text
    if rule not in ("only-our-error", "refusals", "piece-overrun"):
        assert {RULE_BY_CODE.get(code, code) for code in codes} <= {rule}


@pytest.mark.parametrize(
    ("rule", "pattern"),
    [("bad-name", "PLR02[MV]0"), ("bad-name", "PLR06[MV]9Eero"), ("header", "^SHAKK[^I]")],
)
def test_some_records_have_no_second_error_for_a_lax_reader_to_reject(rule, pattern):
    assert any(re.search(pattern, text) for text in conform.generate(20, 1, fault=rule))
