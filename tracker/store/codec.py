"""Converts entries and snapshots to the bodies of records, and back.

Reading also upgrades: `old_data.py` converts earlier formats, and the game converts the
sheets and commands of its own earlier versions.
"""

from functools import partial
from sys import intern
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, StrictInt, TypeAdapter

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Event, event_data, read_event
from tracker.core.state import Sheet, State
from tracker.core.system import RuleSystem
from tracker.core.text import Sentence
from tracker.core.values import Frozen
from tracker.engine.entry import IDENTITY, Entry, Mark, Outline
from tracker.store.old_data import (
    Fields,
    upgraded_answer,
    upgraded_event,
    upgraded_state,
)
from tracker.store.records import (
    EXPANDED,
    PLAIN,
    UNREADABLE,
    Timestamp,
    compress,
    decode,
    encode,
    expand,
    newer,
    timestamp,
    too_big,
)

_ANSWER_FIELDS = list(Answer.__annotations__)


def _answer_row(answer: Answer) -> tuple[Any, ...]:
    """An answer as it is stored: its seven fields, then its player if it has one."""
    return (*answer, answer.by) if answer.by else tuple(answer)


def _read_row(row: Any) -> Any:
    if not isinstance(row, list | tuple):
        return row
    return dict(zip(_ANSWER_FIELDS[: len(row)], row, strict=True))


# The type for a model's field. A bare `Answer` would be stored as a map.
StoredAnswer = Annotated[
    Answer, BeforeValidator(_read_row), PlainSerializer(_answer_row)
]
_STATE = TypeAdapter(State, config=Frozen.model_config)


# Smaller snapshots are not compressed: they are quicker, and easier for other tools.
_COMPRESS_FROM = 64 * 1024
_LARGEST_SNAPSHOT = 3 * 1024 * 1024


class _EntryBody(Frozen):
    v: StrictInt
    command: Command
    events: list[Fields]
    answers: tuple[StoredAnswer, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    offers: tuple[StoredAnswer, ...] = ()
    round: Annotated[int, Field(ge=0)] = 0
    by: str = ""
    at: Timestamp = 0
    mark: Mark = ""
    reason: str = ""
    correction: str = ""
    seat: str = ""


class Codec:
    """Encodes and decodes the entries and snapshots of one game."""

    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system

    def fields(self, body: bytes) -> Fields:
        """An entry or snapshot as plain data. Only its game's version is checked."""
        expanded = expand(body)
        limits = PLAIN if expanded is body else EXPANDED
        fields: Fields = decode(expanded, limits)
        # Checked first, so that a newer game's data is not reported as damage.
        if type(fields["v"]) is int and fields["v"] > self.system.version:
            raise newer(self.system.title)
        return fields

    def _versions_since(self, version: int) -> range:
        return range(max(version, 1), self.system.version)

    def _upgraded_sheet(self, version: int, fields: Fields) -> Fields:
        for step in self._versions_since(version):
            fields = self.system.upgrade(step, fields)
        return fields

    def _sheet(self, version: int, fields: Fields) -> Sheet:
        upgraded = self._upgraded_sheet(version, fields)
        sheet: Sheet = self.system.sheet_type.model_validate(upgraded)
        return sheet

    def _event(self, version: int, fields: Fields) -> Event:
        if fields["tag"] == "changed":
            fields["fields"] = self._upgraded_sheet(version, fields["fields"])
        return read_event(upgraded_event(fields), partial(self._sheet, version))

    def entry(self, body: bytes, number: int) -> Entry:
        stored = _EntryBody.model_validate(self.fields(body))
        command = stored.command
        for step in self._versions_since(stored.v):
            command = self.system.upgrade_command(step, command)
        events = tuple(self._event(stored.v, fields) for fields in stored.events)
        answers = tuple(map(upgraded_answer, stored.answers))
        parts: Fields = stored.__dict__ | {
            "command": command,
            "events": events,
            "answers": answers,
        }
        del parts["v"]
        return Entry(number=number, outdated=stored.v < self.system.version, **parts)

    def entry_body(self, entry: Entry) -> bytes:
        """Encodes an entry, and refuses it if it could not be read back."""
        parts = entry._replace(number=0, at=timestamp(entry.at))._asdict()
        del parts["outdated"]
        parts["answers"] = [_answer_row(answer) for answer in entry.answers]
        parts["offers"] = [_answer_row(offer) for offer in entry.offers]
        fields = {name: value for name, value in parts.items() if value}
        fields["events"] = [event_data(event) for event in entry.events]
        body = encode({"v": self.system.version, **fields})
        try:
            self.entry(body, entry.number)
        except UNREADABLE as error:
            if len(body) > PLAIN.list_length:
                raise too_big() from error
            raise Refusal("not done: a save cannot hold that entry") from error
        return body

    def outline(self, body: bytes) -> Outline:
        """Reads an entry's outline from its plain data, without building any model.

        A timeline keeps every outline, so their few distinct words are interned.
        """
        fields = self.fields(body)
        events = fields["events"]
        mentions = (
            intern(str(who))
            for spans, *_ in fields.get("sentences", ())
            for _text, _style, who, *_ in spans
            if who
        )
        return Outline(
            round=int(fields.get("round", 0)),
            begins_turn=any(event.get("acts") for event in events),
            facts=tuple(_fact(event) for event in events if event["tag"] == "fact"),
            mentions=tuple(dict.fromkeys(mentions)),
            recasts=any(map(_recasts, events)),
        )

    def snapshot(self, body: bytes) -> State:
        fields = self.fields(body)
        read_sheet = partial(self._sheet, fields["v"])
        state = _STATE.validate_python(
            upgraded_state(fields["state"]), context=read_sheet
        )
        state.check()
        return state

    def snapshot_body(self, state: State) -> bytes | None:
        """Encodes a state. Returns None if it is too big or could not be read back.

        A snapshot is only a cache, so the save is complete without it.
        """
        values = _STATE.dump_python(state, mode="json", exclude_defaults=True)
        fields = {
            name: value
            for name, value in zip(State._fields, values, strict=True)
            if value
        }
        try:
            body = encode({"v": self.system.version, "state": fields}, EXPANDED)
            if len(body) > _COMPRESS_FROM:
                body = compress(body)
            self.snapshot(body)
        except (Refusal, *UNREADABLE):
            return None
        return body if len(body) <= _LARGEST_SNAPSHOT else None


def _recasts(event: dict[str, Any]) -> bool:
    """Whether an event changes who is in the fight, or how the players know them."""
    if event["tag"] == "edited":
        return not IDENTITY.isdisjoint(event["fields"])
    return event["tag"] in ("added", "removed")


def _fact(event: Fields) -> tuple[str, str, str, int]:
    return (
        intern(str(event["kind"])),
        intern(str(event["who"])),
        intern(str(event.get("by", ""))),
        int(event.get("amount", 1)),
    )
