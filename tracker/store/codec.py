"""JOINED: say what this module is."""

from functools import cache, partial
from typing import Annotated, Any, get_args

from pydantic import (
    Field,
    PlainSerializer,
    StrictInt,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Event
from tracker.core.state import Sheet, State
from tracker.core.system import RuleSystem
from tracker.core.text import Sentence
from tracker.core.values import Frozen
from tracker.engine.entry import IDENTITY, Entry, Mark, Outline
from tracker.store.header import Moment, moment, newer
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
    compress,
    decode,
    encode,
    expand,
    too_big,
)

# JOINED store.answers: An answer as a save or a draft holds it: its fields, then its
# player if any.


_LENGTH_WITH_PLAYER = len(Answer._fields) + 1


def answer_row(answer: Answer) -> tuple[Any, ...]:
    return (*answer, answer.by) if answer.by else answer


def _read_row(row: Any, read_fields: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(row, Answer):
        return read_fields(row).given_by(row.by)
    if not isinstance(row, list | tuple) or len(row) != _LENGTH_WITH_PLAYER:
        return read_fields(row)
    *fields, player = row
    if not isinstance(player, str):
        raise ValueError("a player's name is text")
    return read_fields(fields).given_by(player)


# For a model's field, where a bare `Answer` would lose its player.
StoredAnswer = Annotated[Answer, WrapValidator(_read_row), PlainSerializer(answer_row)]


# JOINED store.codec: Entries and snapshots as plain data and back, upgraded to the
# game's version.


# Smaller snapshots stay plain, which is quicker, and easier on other readers.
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
    at: Moment = 0
    mark: Mark = ""
    reason: str = ""
    correction: str = ""
    seat: str = ""


@cache
def _event_types() -> dict[str, type[Event]]:
    return {kind.model_fields["tag"].default: kind for kind in get_args(Event)}


def _event_fields(event: Event) -> Fields:
    return {"tag": event.tag, **event.model_dump(mode="json", exclude_defaults=True)}


class Codec:
    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system
        # A screen asks for each new entry, which has just been read back.
        self._read_back: dict[tuple[bytes, int], Entry] = {}

    def fields(self, body: bytes) -> Fields:
        """An entry or snapshot as it is stored, unchecked but for its version."""
        expanded = expand(body)
        limits = PLAIN if expanded is body else EXPANDED
        fields: Fields = decode(expanded, limits)
        # What a newer version wrote must never pass for damage.
        if type(fields["v"]) is int and fields["v"] > self.system.version:
            raise newer(self.system.title)
        return fields

    def _versions_since(self, version: int) -> range:
        return range(max(version, 1), self.system.version)

    def _upgraded(self, version: int, fields: Fields) -> Fields:
        for step in self._versions_since(version):
            fields = self.system.upgrade(step, fields)
        return fields

    def _sheet(self, version: int, fields: Fields) -> Sheet:
        upgraded = self._upgraded(version, fields)
        sheet: Sheet = self.system.sheet_type.model_validate(upgraded)
        return sheet

    def _event(self, version: int, fields: Fields) -> Event:
        if fields["tag"] == "changed":
            fields["fields"] = self._upgraded(version, fields["fields"])
        kind = _event_types()[fields["tag"]]
        return kind.model_validate(
            upgraded_event(fields), context=partial(self._sheet, version)
        )

    def entry(self, body: bytes, number: int) -> Entry:
        if known := self._read_back.get((body, number)):
            return known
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
        """Refuses an entry that would not read back."""
        parts = entry._replace(number=0, at=moment(entry.at))._asdict()
        del parts["outdated"]
        parts["answers"] = [answer_row(answer) for answer in entry.answers]
        fields = {name: value for name, value in parts.items() if value}
        fields["events"] = [_event_fields(event) for event in entry.events]
        body = encode({"v": self.system.version, **fields})
        try:
            self._read_back = {(body, entry.number): self.entry(body, entry.number)}
        except UNREADABLE as error:
            if len(body) > PLAIN.list_length:
                raise too_big() from error
            raise Refusal("not done: a save cannot hold that entry") from error
        return body

    def outline(self, body: bytes) -> Outline:
        fields = self.fields(body)
        events = fields["events"]
        mentions = (
            str(who)
            for spans, *_ in fields.get("sentences", ())
            for _text, _style, who, *_ in spans
            if who
        )
        return Outline(
            round=int(fields.get("round", 0)),
            begins_turn=any(event.get("acts") for event in events),
            facts=tuple(_fact(event) for event in events if event["tag"] == "fact"),
            mentions=frozenset(mentions),
            recasts=any(map(_recasts, events)),
        )

    def snapshot(self, body: bytes) -> State:
        fields = self.fields(body)
        read_sheet = partial(self._sheet, fields["v"])
        state = State.model_validate(
            upgraded_state(fields["state"]), context=read_sheet
        )
        state.check()
        return state

    def snapshot_body(self, state: State) -> bytes | None:
        """A snapshot is only a cache, so there is none if it would not read back."""
        fields = state.model_dump(mode="json", exclude_defaults=True)
        try:
            body = encode({"v": self.system.version, "state": fields}, EXPANDED)
            if len(body) > _COMPRESS_FROM:
                body = compress(body)
            self.snapshot(body)
        except (Refusal, *UNREADABLE):
            return None
        return body if len(body) <= _LARGEST_SNAPSHOT else None


def _recasts(event: dict[str, Any]) -> bool:
    if event["tag"] == "edited":
        return not IDENTITY.isdisjoint(event["fields"])
    return event["tag"] in ("added", "removed")


def _fact(event: Fields) -> tuple[str, str, str, int]:
    return (
        str(event["kind"]),
        str(event["who"]),
        str(event.get("by", "")),
        int(event.get("amount", 1)),
    )
