"""Fights for the tests of the replay page, and its parts as a parser sees them."""

import json
from html.parser import HTMLParser

from tracker.reports.page.document import Page

# Every roll is typed. The numbers are the entries'.
SKIRMISH = (
    "add Meg side=party hp=20 init=15",
    "wear Meg vest 2",
    "wear Meg lid ablative",
    "weapon Meg pipe bonus=+2 damage=1d6",
    "add Orc hp=9 init=10",  # 5
    "add Lurker hp=5 init=1 hidden",
    "start",
    "attack Meg Orc hit=17 dmg=4",
    "next",
    "corrode Meg lose=lid",  # 10
    "next",
    "next",
    "attack Meg Orc hit=20 dmg=2 crit=1",
    "damage Orc 3",
    "say The dust settles.",  # 15
)
HOSTILE = (
    "</script><script>document.title='x'</script>",
    "<!--<script>",
    "<img src=x onerror=alert(1)>",
    "<a href=//example.org>a</a> &amp; $data ${log}",
    "Zoë \u200f\u061c竜🐉' onclick='alert(1)",
)


def page_of(fight, *, player=False):
    return Page(fight, for_players=player).html()


def hostile_fight(new_fight):
    fight = new_fight(name="it's $title &lt;b&gt;")
    for number, text in enumerate(HOSTILE):
        fight.do(f'add "{text}" side=party hp=1 init={20 - number}')
        label = list(fight.state.combatants)[-1]
        fight.do(f'wear {label} "{text}" ablative')
        fight.do(f'condition {label} "{text}"')
        fight.do(f"note {label} {text}")
        fight.do(f"say {text}")
        fight.do(f"corrode {label}")
    fight.do("start")
    fight.do(f"damage {label} 1")
    return fight


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags = []
        self.attributes = set()
        self.texts = {}  # by the id that came last
        self._id = ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        self._id = dict(attributes).get("id", self._id)

    def handle_data(self, text):
        self.texts[self._id] = self.texts.get(self._id, "") + text

    @property
    def data(self):
        return json.loads(self.texts["data"])
