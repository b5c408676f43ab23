import pytest
from markdown_it import MarkdownIt

from tracker.language.words import quote
from tracker.reports.export import export_json, markdown

FIGHT = (
    "add Meg hp=9 side=party init=9",
    "wear Meg vest 2",
    "add Orc hp=3 init=1",
    "start",
    "attack Orc Meg hit=15 dmg=3 soak=1",
    "damage Meg 5",
    "void 6",
    "next",
    "next",
    "attack Meg Orc hit=2",
    "attack Meg Orc hit=15 dmg=3",
)


def test_the_recap_counts_what_happened(new_fight):
    fight = new_fight(*FIGHT)
    text = markdown("Bridge", fight.system, fight.timeline, None)
    assert "Umerica, 2 rounds. The party won." in text
    assert "| Meg | HP 7/9 | 1/2 | 3 | 2 | 1 | 1 | 1 |" in text
    assert "- Round 2: Meg dropped Orc" in text
    assert text.endswith("## Survivors\n\n- Meg (HP 7/9)")


def test_the_json_has_every_entry_and_roll(new_fight):
    fight = new_fight(*FIGHT)
    entries = export_json("", fight.system, fight.timeline, None)["entries"]
    assert [entry["entry"] for entry in entries] == list(range(1, 11))
    assert [(a["key"], a["die"], a["value"]) for a in entries[4]["answers"]][:3] == [
        ("hit", "d20", "15"),
        ("dmg", "d3", "3"),
        ("soak", "d4", "1"),
    ]
    assert entries[5]["mark"] == "void"


@pytest.mark.parametrize(
    "name",
    [
        "*a* _b_ `c`",
        "[x](y) ![z](w)",
        "<b>&amp;",
        "a|b\\",
        "# 1. ~~x~~",
        "1. one",
        "- x",
        "---",
    ],
)
def test_names_stay_text_in_markdown(new_fight, name):
    fight = new_fight(f"add {quote(name)} hp=1 side=party")
    tokens = (
        MarkdownIt()
        .enable(["table", "strikethrough"])
        .parse(markdown(name, fight.system, fight.timeline, None))
    )
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    texts = ["".join(child.content for child in children) for children in inline]
    texts = [text.replace("\u200b", "") for text in texts]
    assert (texts.count(name), texts[-1]) == (2, f"{name} (HP 1/1)")
