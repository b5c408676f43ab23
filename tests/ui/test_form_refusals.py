"""A refusal in a form names the field as the form does."""

import pytest

from tests.support.keys import Keys
from tracker.core.commands import Param
from tracker.core.errors import BadField, Refusal
from tracker.ui.toolkit.form import in_form_words

PARAMS = (
    Param("hp", "", label="Hit points"),
    Param("max_hp", "", label="Full hp"),
    Param("on", ""),
    Param("takes", ""),
)


@pytest.mark.parametrize(
    ("refusal", "shown"),
    [
        (Refusal("hp=9 is above max_hp=5"), "Hit points 9 is above Full hp 5"),
        (BadField("hp", "hp: give a number"), "Hit points: give a number"),
        (BadField("hp", "hp needs max_hp too"), "Hit points needs Full hp too"),
        (BadField("hp", "add needs hp (a number)"), "add needs Hit points (a number)"),
        (Refusal("give takes= too"), "give Takes too"),
        (Refusal('Meg takes no "max_hp" on hp'), 'Meg takes no "max_hp" on hp'),
    ],
)
def test_only_what_names_a_field_is_reworded(refusal, shown):
    assert in_form_words(refusal, PARAMS) == shown


def test_on_the_screen_before_and_after_confirming(saves, new_fight):
    gm = Keys(saves, new_fight("add Meg hp=9 side=party").path).press("e")
    gm.stack.top.go_to("init_mod")
    label = gm.stack.top.param.label
    for key in ("x", "<enter>"):
        assert f'{label}: "x"' in gm.press(key).footer
        assert "init_mod" not in gm.footer
