"""Writes a post as text, Markdown, BBCode or Discord messages."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tracker.reports.escaping import as_bbcode, as_discord, as_markdown, as_text

_ROOM_FOR_A_HEADING = 100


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


def written(sections: Sequence[Section], format: Format) -> list[str]:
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
