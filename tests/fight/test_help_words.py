"""`help` takes the start of a verb."""

import pytest


@pytest.mark.parametrize(
    ("word", "verbs"),
    [
        ("e", ["effect", "equip"]),
        ("sa", ["say", "save"]),
        ("dr", ["drop", "drain"]),
        ("eq", ["equip"]),
    ],
)
def test_help_explains_each_command_that_a_word_begins(new_fight, word, verbs):
    fight = new_fight()
    explained = ["\n".join(fight.do(f"help {verb}").text) for verb in verbs]
    assert "\n".join(fight.do(f"help {word}").text) == "\n\n".join(explained)


def test_a_whole_verb_is_explained_alone(new_fight):
    fight = new_fight()
    assert fight.commands["rolls"].help not in " ".join(fight.do("help roll").text)
