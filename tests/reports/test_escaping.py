"""Users' text stays text in posts and in the Markdown recap."""

import re

import pytest
from markdown_it import MarkdownIt

from tests.support.saves import talk
from tracker.language.words import quote
from tracker.reports.export import markdown
from tracker.reports.post import post_of

PARSER = MarkdownIt("gfm-like")
OURS = {"paragraph", "bullet_list", "list_item", "inline", "text", "strong"}
NAMES = [
    "@everyone <@12> <#34> #chat u/ann :skull:",
    "https://example.com/a?b=1",
    "www.example.com //example.org/x",
    "ann@example.com mailto:ann@example.com",
    "<https://example.com> ftp://localhost",
    "[x](y) ![z](w) [url=x]y[/url] [/list]",
    "<script>x</script> &amp;",
    "||boo|| >!boo!< ~~x~~ `y` $z$",
    "**a** _b_ c\\",
    "# big #",
    "-# small",
    "> quoted",
    "1. one",
    "2) two",
    "+ x",
    "---",
    "===",
]
# What a site would find once it has taken the escapes off.
LIVE = re.compile(r"@\w|#\w|u/\w|\w://|www\.|\.(com|org)|:skull:|mailto:")


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def fight(new_fight, name):
    fight = new_fight(
        f"add {quote(name)} hp=9 side=party",
        f"wear party {quote(name)} 2",
        f"condition party {quote(name)}",
        "start",
    )
    talk(fight, name)
    return fight


def parsed(text):
    """The kinds of element in it, and the text of each line."""
    tokens = PARSER.parse(text)
    inline = [token.children for token in tokens if token.type == "inline"]
    everything = [*tokens, *(child for children in inline for child in children)]
    kinds = {re.sub("_(open|close)$", "", token.type) for token in everything}
    return kinds, ["".join(child.content for child in each) for each in inline]


def visible(text):
    return text.replace("\u200b", "")


@pytest.mark.parametrize("format", ["md", "discord"])
def test_markdown(fight, name, format):
    (text,) = post_of(fight).parts(format)
    kinds, rows = parsed(text)
    assert kinds == OURS
    assert name in map(visible, rows)
    assert not LIVE.search("\n".join(rows))
    assert not re.search(r"(?<!\\)[|<>]|^- -#", text, re.MULTILINE)


def test_text_and_bbcode(fight, name):
    post = post_of(fight)
    (text,) = post.parts("text")
    (bbcode,) = post.parts("bbcode")
    assert f"- {name}\n" in visible(text)
    assert f"[*]{name}\n" in visible(bbcode)
    assert not LIVE.search(text + bbcode)
    tags = re.findall(r"[\[<]([^\u200b][^\]]*)", bbcode)
    assert set(tags) == {"b", "/b", "list", "/list", "*"}
    assert tags.count("list") == tags.count("/list")


def test_the_recap(fight, name):
    kinds, rows = parsed(markdown(name, fight.system, fight.timeline, None))
    assert kinds <= OURS | {"heading", "table", "thead", "tbody", "tr", "th", "td"}
    assert visible(rows[0]) == name
    assert not LIVE.search("\n".join(rows))
