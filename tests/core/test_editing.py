import pytest

from tests.support.facts import said


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("hp=3", " 9→3."),
        ("init=4", "Meg: initiative 12→4."),
        ("side=p hidden", "Meg: side foes→party, hidden."),
        ("name=Mags", "Meg: name Meg→Mags."),
        ("init_mod=2", " 0→2."),
    ],
)
def test_set_tells_the_old_value_and_the_new(new_fight, keys, words):
    told = said(new_fight("add Meg hp=9 init=12").do(f"set Meg {keys}"))
    assert told.endswith(words)
    assert not set("=_") & set(told)


def test_what_follows_from_a_change_is_told_after_it(new_fight):
    told = said(new_fight("add Meg hp=9").do("set Meg hp=0"))
    assert told.index("9→0") < told.index("dies")
