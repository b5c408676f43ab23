import re

import pytest

from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.systems import load_system
from tracker.files.tables import read_tables


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tables.toml"


def test_results_are_looked_up_by_table_and_roll(path):
    path.write_text(
        'Our tables\n\n[Crit.III]\n"20+" = "high"\n3 = "three"\n'
        '"4 – 6" = "mid\\u001bdle"\n"0 Or Less" = "low"\n'
        '[FUMBLE]\n"-2--1" = """two\nlines"""\n7-8 = "bare"',
        "utf-16",
    )
    look_up = Scene(load_system("umerica"), State(), read_tables(path)).look_up
    results = [look_up("III", roll) for roll in (-9, 0, 1, 3, 4, 6, 7, 20, 99)]
    assert results == [
        "low",
        "low",
        "",
        "three",
        "middle",
        "middle",
        "",
        "high",
        "high",
    ]
    assert [look_up("fumble", roll) for roll in (-3, -2, -1, 8)] == [
        "",
        "two lines",
        "two lines",
        "bare",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[M]\n"4-6" = "a"\n1 = "b"\n"6+" = "c"', 'line 4: "4-6" and "6+" overlap'),
        ('[M]\n"0 or less" = "a"\n-3 = "b"', 'line 3: "0 or less" and "-3" overlap'),
        ('[M]\n"6-4" = "a"', 'line 2: "6-4" runs backwards'),
        ('[M]\nfour = "a"', 'line 2: "four" is not a result'),
        ("[M]\n4 = 5", 'line 2: the result "4" needs text'),
        ('4 = "a"', 'line 1: "4" is in no table'),
        ('[m]\n1 = "a"\n[crit.M]\n2 = "b"', "line 3: the table m is given twice"),
        ('[M]\n20+ = "a"', 'line 2: "20+ = "a"" is not valid TOML'),
    ],
)
def test_refusals_name_the_file_the_line_and_the_cause(path, text, cause):
    path.write_text(text)
    with pytest.raises(Refusal, match="^" + re.escape(f"{path}: {cause}")):
        read_tables(path)
