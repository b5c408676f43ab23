"""The expected results in cases.jsonl are model-labelled."""

import json
from pathlib import Path

import pytest

from tests.support.importing import assert_reads

SAMPLES = Path(__file__).parents[1] / "samples/cases.jsonl"
CASES = [json.loads(row) for row in SAMPLES.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_a_sample_gives_its_expected_combatants(case):
    assert_reads(case["text"], *case["expect"], system=case["system"])
