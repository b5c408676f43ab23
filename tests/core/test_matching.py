import pickle

import pytest

from tracker.core.errors import Ambiguous, BadLine, Unknown
from tracker.core.matching import Fit, fit, folded, one_slip_apart
from tracker.core.values import pick

WEAPONS = ("Axe", "axe handle", "long sword", "big swordfish", "bow")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("AXE", "Axe"),
        ("axe h", "axe handle"),
        ("sword", "long sword"),
        ("ha", WEAPONS[1]),
    ],
)
def test_the_closest_kind_of_fit_wins(typed, name):
    assert pick("weapon", typed, WEAPONS) == name


def test_a_refusal_says_in_its_fields_what_was_wrong():
    with pytest.raises(Ambiguous) as several:
        pick("weapon", "b", WEAPONS)
    assert several.value.candidates == ["big swordfish", "bow"]
    with pytest.raises(Unknown) as none:
        pick("weapon", "bwo", WEAPONS)
    assert (none.value.word, none.value.closest) == ("bwo", "bow")


def test_a_refusal_can_come_back_from_another_process():
    back = pickle.loads(pickle.dumps(BadLine(3, "no hit points")))
    assert (str(back), back.line, back.cause) == (
        "line 3: no hit points",
        3,
        "no hit points",
    )


@pytest.mark.parametrize(
    ("query", "quality"),
    [
        ("giant rat", Fit.EXACT),
        ("gi", Fit.PREFIX),
        ("ra gi", Fit.WORD_PREFIXES),
        ("ant", Fit.INSIDE),
        ("gaint", Fit.TYPO),
        ("gtrt", Fit.SCATTERED),
        ("wolf", None),
    ],
)
def test_a_search_is_more_forgiving(query, quality):
    assert fit(query, folded("Gïant-Rat")) == quality


def test_one_slip_is_a_letter_wrong_missing_extra_or_swapped():
    slips = ("parly", "pary", "partyy", "patry", "arty")
    assert all(one_slip_apart(typed, "party") for typed in slips)
    assert not any(one_slip_apart(typed, "party") for typed in ("party", "pry", ""))
