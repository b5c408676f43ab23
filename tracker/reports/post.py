"""A post for play by post: corrections, the latest play, the order and the questions.

A post compares, counts and divides only what the players' filter lets through, so
neither its words nor its shape depend on a secret.
"""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse, groupby
from typing import NamedTuple

from tracker.core.conditions import rounds_left
from tracker.core.effects import describe
from tracker.core.events import Reached, RoundBegan
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import Sentence, paragraphs, plain, plural
from tracker.core.turns import IS_DOWN, IS_UP, up_next
from tracker.engine.claims import is_credit
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.fight import Fight, Moment
from tracker.fight.line_session import OpenQuestion, questions_for_all
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.rows import titled
from tracker.reports.escaping import as_bbcode, as_discord, as_markdown, as_text

_ROOM_FOR_A_HEADING = 100


# Writing a post as text, Markdown, BBCode or Discord messages


class Item(NamedTuple):
    """One line of a post, not yet escaped."""

    text: str
    lead: str = ""  # in bold, before the text


Group = Sequence[Item]  # lines that belong in one message, such as those of an entry


class Section(NamedTuple):
    heading: str
    groups: Sequence[Group]
    closing: str = ""  # a line in bold, after the list


class Format(NamedTuple):
    """One site's markup. `bold` and `list` are templates, such as "**{}**"."""

    title: str
    escape: Callable[[str], str]
    bold: str = "{}"
    bullet: str = "- "
    list: str = "{}"
    limit: int | None = None  # the most characters in a message

    def strong(self, text: str) -> str:
        return self.bold.format(self.escape(text))

    def item(self, item: Item) -> str:
        lead = self.strong(item.lead) if item.lead else ""
        return self.bullet + f"{lead} {self.escape(item.text)}".strip()

    def section(self, section: Section) -> str:
        rows = [self.item(item) for group in section.groups for item in group]
        listed = self.list.format("\n".join(rows)) if rows else ""
        heading = self.strong(section.heading) if section.heading else ""
        opening = "\n".join(filter(None, (heading, listed)))
        closing = self.strong(section.closing) if section.closing else ""
        return "\n\n".join(filter(None, (opening, closing)))


FORMATS = {
    "text": Format("text", as_text),
    # Some forums' Markdown begins a list only after an empty line.
    "md": Format("Markdown", as_markdown, bold="**{}**", list="\n{}"),
    "bbcode": Format(
        "BBCode", as_bbcode, bold="[b]{}[/b]", bullet="[*]", list="[list]\n{}\n[/list]"
    ),
    "discord": Format("Discord", as_discord, bold="**{}**", limit=2_000),
}


def _written(sections: Sequence[Section], format: Format) -> list[str]:
    """The post as one message, or as several if the format limits their length."""
    if format.limit is None:
        return ["\n\n".join(map(format.section, sections))]
    messages: list[str] = []
    for section in sections:
        for gap, piece in _pieces(section, format, format.limit):
            if messages and _length(messages[-1] + gap + piece) <= format.limit:
                messages[-1] += gap + piece
            else:
                messages.append(piece)
    return messages


def _length(text: str) -> int:
    """The length in UTF-16 units, as the strictest chats count. An emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _pieces(section: Section, format: Format, limit: int) -> Iterator[tuple[str, str]]:
    """Yields the pieces that must each stay in one message, as `(gap before, text)`."""
    room = limit - _ROOM_FOR_A_HEADING
    first, *rest = [
        part for group in section.groups for part in _parted(group, format, room)
    ] or [()]
    whole = format.section(section)
    if not rest and _length(whole) <= limit:
        yield "\n\n", whole
        return
    yield "\n\n", format.section(Section(section.heading, [first]))
    for group in rest:
        yield "\n", format.section(Section("", [group]))
    if section.closing:
        yield "\n\n", format.strong(section.closing)


def _parted(group: Group, format: Format, room: int) -> list[Group]:
    """Keeps a group whole if it fits in `room`, and otherwise splits it into lines."""
    if _length(format.section(Section("", [group]))) <= room:
        return [group]
    return [[part] for item in group for part in _wrapped(item, format, room)]


def _wrapped(item: Item, format: Format, room: int) -> list[Item]:
    """Splits a long line between words, before escaping, so no escape is cut."""
    parts = [item]
    width = room
    while width > 1 and any(_length(format.item(part)) > room for part in parts):
        width = width * 4 // 5
        first, *rest = textwrap.wrap(item.text, width, break_on_hyphens=False) or [""]
        parts = [Item(first, item.lead), *map(Item, rest)]
    return parts


# What is new since the last post


class _News(NamedTuple):
    """What the players have not yet been told."""

    corrections: list[Group]
    play: list[Section]  # round by round


def _news_of(then: PlayerFilter, now: PlayerFilter, since: int | None = None) -> _News:
    """Compares the fight as it was last posted (`then`) with the fight `now`.

    The play starts after the last post, or after the position `since` if that is given.
    """
    shared = _shared_length(then.timeline, now.timeline)
    posted = _positions(then.timeline, after=shared)
    standing = _positions(now.timeline, after=shared)
    last_posted = _last_posted(then, posted, standing) or shared
    told_from = last_posted if since is None else since
    corrections = []
    fresh = []
    for number, position in standing.items():
        old = then.timeline.entry(posted[number]) if number in posted else None
        if not old and position > last_posted:
            fresh.append(position)  # the common case: a new entry, decoded later
            continue
        entry = now.timeline.entry(position)
        if old and _rows_of(old, then):
            corrections += _revised(old, entry, then, now)
        elif old and old.counts and old.sentences == entry.sentences:
            continue  # the entry was secret at the last post, and is unchanged
        elif position > last_posted:
            fresh.append(position)
        elif position <= told_from:
            corrections += _notices("Inserted:", _rows_of(entry, now))
    for number, position in posted.items():
        if number not in standing:
            undone = then.timeline.entry(position)
            corrections += _notices("Undone:", _as_posted(undone, then, now))
    if since is not None:
        fresh = list(range(since + 1, len(now.timeline) + 1))
    return _News(corrections, _rounds(now, fresh))


def _shared_length(old: Timeline, new: Timeline) -> int:
    """How many entries two timelines share. Once they part, they never meet again."""
    return sum(a == b for a, b in zip(old.nodes, new.nodes, strict=False))


def _positions(timeline: Timeline, *, after: int) -> dict[int, int]:
    """Each later entry's position, by its number. A correction keeps the number."""
    return {
        timeline.history.number(timeline.node(position)): position
        for position in range(after + 1, len(timeline) + 1)
    }


def _last_posted(
    then: PlayerFilter, posted: dict[int, int], standing: dict[int, int]
) -> int:
    """The present position of the last entry that was posted, or 0 if none."""
    for number, position in reversed(standing.items()):
        if number in posted:
            entry = then.timeline.entry(posted[number])
            # Skip the seats' chat: a redo lands before it, yet is not an insertion.
            is_talk = entry.seat and not entry.events
            if not is_talk and _rows_of(entry, then):
                return position
    return 0


# An entry as rows


def _changes_turn(entry: Entry) -> bool:
    return any(isinstance(event, Reached | RoundBegan) for event in entry.events)


def _begins_round(sentence: Sentence) -> bool:
    return any(span.style == "round" for span in sentence.spans)


def _gives_turn(sentence: Sentence) -> bool:
    spans = sentence.spans
    return len(spans) == 2 and bool(spans[0].who) and spans[1].text in (IS_UP, IS_DOWN)


def _says_who_passed(sentence: Sentence) -> bool:
    """Finds `(by ann)`. Its place in a post would give a hidden turn away."""
    return is_credit(sentence) and sentence.spans[0].text.startswith("(by ")


def _subject(sentence: Sentence) -> str:
    return next((span.who for span in sentence.spans if span.who), "")


def _passages(entry: Entry, sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    """Splits a change of turn by round and by subject. Other entries stay whole.

    A hidden combatant's turn cuts one change of turn into two entries. Once split, the
    text reads the same whether or not that happened.
    """
    if not _changes_turn(entry):
        yield sentences
        return
    passage: list[Sentence] = []
    for sentence in filterfalse(_says_who_passed, sentences):
        goes_on = passage and _subject(sentence) and not _gives_turn(sentence)
        if passage and not (goes_on and _subject(sentence) == _subject(passage[0])):
            yield passage
            passage = []
        passage.append(sentence)
        if any(span.text.startswith(" is passed over") for span in sentence.spans):
            yield passage  # a hidden turn may come next
            passage = []
    yield passage


def _rows(entry: Entry, sentences: list[Sentence]) -> list[str]:
    rows = (row for part in _passages(entry, sentences) for row in paragraphs(part))
    return [text for text in map(plain, rows) if text.strip()]


def _rows_of(entry: Entry, player: PlayerFilter) -> list[str]:
    return _rows(entry, player.sentences(entry))


def _as_posted(entry: Entry, then: PlayerFilter, now: PlayerFilter) -> list[str]:
    """The entry's rows as they were posted, less anyone who is hidden now."""
    return _rows(entry, then.recalled(entry, now.unseen))


# Corrections


def _notices(lead: str, rows: list[str]) -> list[Group]:
    return [[Item(row, lead)] for row in rows]


def _revised(
    old: Entry, new: Entry, then: PlayerFilter, now: PlayerFilter
) -> list[Group]:
    """The notices for a posted entry that has since been amended or voided."""
    if not new.counts:
        return _notices("Voided:", _as_posted(old, then, now))
    # Undoing a combatant's arrival does not correct what was said about them.
    withdrawn = then.withdrawn | now.withdrawn
    was = _rows(old, then.sentences(old, withdrawn))
    stands = _rows(new, now.sentences(new, withdrawn))
    if was == stands:
        return []
    was = _rows(old, then.recalled(old, now.unseen, withdrawn))
    if _changes_turn(old):
        gone = [row for row in was if row not in stands]
        stands = [row for row in stands if row not in was]
        was = gone
    else:
        stands = _rows_of(new, now)
    if not (was and stands):
        return _notices("Voided:", was) + _notices("Inserted:", stands)
    return [[Item(" ".join(stands), "Corrected:"), Item(" ".join(was), "It was:")]]


# Play


def _rounds(player: PlayerFilter, positions: list[int]) -> list[Section]:
    """The entries at `positions`, a section for each round, without "Meg is up"."""
    if not positions:
        return []
    timeline = player.timeline
    under_way = timeline.state(positions[0] - 1).round
    heading = f"Round {under_way}, continued" if under_way else "Before the fight"
    groups: list[Group] = []
    sections = [Section(heading, groups)]
    for entry in map(timeline.entry, positions):
        for passage in _passages(entry, player.sentences(entry)):
            if passage and _begins_round(passage[0]):
                groups = []
                heading = plain(passage[0].spans).rstrip(".")
                sections.append(Section(heading, groups))
            elif rows := _rows(entry, [x for x in passage if not _gives_turn(x)]):
                groups.append([Item(row) for row in rows])
    return [section for section in sections if section.groups]


class Post(NamedTuple):
    sections: list[Section]
    reaches: Moment  # where the post ends; marked as posted once it is sent
    questions: list[OpenQuestion]

    def parts(self, format: str) -> list[str]:
        """The messages to send, in a format such as "discord"."""
        return _written(self.sections, FORMATS[format])


def post_of(fight: Fight, *, since: int | None = None) -> Post:
    """The post of what has happened since the last one, or after position `since`."""
    return post_maker(fight, since=since)()


def post_maker(
    fight: Fight, *, since: int | None = None, back: int = 0
) -> Callable[[], Post]:
    """Like `post_of`, but returns a job that can make the post in another thread.

    With `back=1`, the post starts from the last post but one, and so on.
    """
    log = fight.log_as_it_stands(one_pass=True)
    posted = fight.last_posted(back)
    moment = fight.moment
    questions = questions_for_all(fight)

    def make() -> Post:
        now = PlayerFilter(fight.system, log)
        then = PlayerFilter(fight.system, Timeline(log.history, posted, one_pass=True))
        news = _news_of(then, now, since)
        sections = [*news.play, _standing(now), *_asking(questions)]
        if news.corrections:
            heading = "Corrections to earlier posts"
            sections.insert(0, Section(heading, news.corrections))
        return Post(sections, moment, questions)

    return make


def _asking(questions: list[OpenQuestion]) -> Iterator[Section]:
    for _, group in groupby(questions, lambda each: each.player.casefold()):
        own = list(group)
        yield Section(f"Waiting for {own[0].player}", [[Item(x.text)] for x in own])


def _standing(player: PlayerFilter) -> Section:
    """The turn order, and who is up."""
    state = player.state
    order = [_line(player, who) for who in state.in_order()]
    if not order:
        return Section("", [], closing="Nobody is in the fight.")
    heading = f"Order in round {state.round}" if state.round else "In the fight"
    return Section(heading, [order], closing=_whose_turn(state))


def _whose_turn(state: State) -> str:
    if not state.round:
        return "The fight has not started."
    words = []
    active = state.combatants.get(state.active or "")
    if active and active.status == "ok":
        words.append(f"{active.short_name} is up.")
    following = up_next(state)
    if following and following != state.active:
        words.append(f"{state.combatants[following].short_name} is next.")
    return " ".join(words)


def _line(player: PlayerFilter, who: Combatant) -> Item:
    """One combatant, such as `Meg: HP 4/9, AC 12; prone (1 round left)`."""
    state = player.state
    facts = [player.health(who)]
    if player.is_open(who):
        if who.status != "ok":
            facts.append(who.status)
        if not who.beyond_reach:
            facts += player.system.at_a_glance(state, who)
    facts += map(str, who.counters)
    effects = [_effect(player, held) for held in who.conditions]
    clauses = [", ".join(filter(None, facts)), *effects]
    text = "; ".join(filter(None, clauses))
    return Item(text, lead=f"{titled(who)}:" if text else titled(who))


def _effect(player: PlayerFilter, held: Condition) -> str:
    details = [describe(dict(held.numbers), player.system)]
    if left := rounds_left(player.state, held):
        details.append(f"{plural(left, 'round')} left")
    detail = ", ".join(filter(None, details))
    return f"{held.name} ({detail})" if detail else held.name
