"""The bodies of records: headers, entries and snapshots as plain data, and back."""

from functools import cache
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, StrictInt

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Event
from tracker.core.state import Sheet, State
from tracker.core.system import RuleSystem
from tracker.core.text import Sentence
from tracker.core.values import Frozen
from tracker.engine.entry import Entry, Mark, Outline

FORMAT = 1
Moment = Annotated[int, Field(ge=0, lt=2**35)]


class Header(Frozen):
    tracker: Literal["fight"] = "fight"
    format: Annotated[int, Field(ge=1)] = FORMAT
    system: Annotated[str, Field(max_length=80)]
    system_version: int
    seed: int
    created: Moment
    rules: dict[str, str] = {}


class _EntryBody(Frozen):
    v: StrictInt
    command: Command
    events: list[dict[str, Any]]
    answers: tuple[Answer, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    offers: tuple[Answer, ...] = ()
    round: Annotated[int, Field(ge=0)] = 0
    by: str = ""
    at: Moment = 0
    mark: Mark = ""
    reason: str = ""
    correction: str = ""


def newer(what: str) -> Refusal:
    return Refusal(
        f"this fight was saved by a newer version of {what}: upgrade to open it"
    )


def read_header(body: Any) -> Header:
    if (
        isinstance(body, dict)
        and isinstance(body.get("format"), int)
        and body["format"] > FORMAT
    ):
        raise newer("tracker")
    return Header.model_validate(body)


@cache
def _event_types() -> dict[str, type[Event]]:
    return {kind.model_fields["tag"].default: kind for kind in get_args(Event)}


class Codec:
    def __init__(self, system: RuleSystem[Any]) -> None:
        self.system = system

    def _refuse_newer(self, body: Any) -> None:
        """Before anything else is read, since what a newer version wrote must never pass for damage."""
        if type(body["v"]) is int and body["v"] > self.system.version:
            raise newer(self.system.title)

    def _upgraded(self, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        for step in range(max(version, 1), self.system.version):
            fields = self.system.upgrade(step, fields)
        return fields

    def _sheet(self, version: int, fields: dict[str, Any]) -> Sheet:
        sheet: Sheet = self.system.sheet_type.model_validate(
            self._upgraded(version, fields)
        )
        return sheet

    def entry_body(self, entry: Entry) -> dict[str, Any]:
        events = [
            {"tag": e.tag, **e.model_dump(mode="json", exclude_defaults=True)}
            for e in entry.events
        ]
        fields = {
            name: value
            for name, value in entry._asdict().items()
            if value and name != "number"
        }
        return {"v": self.system.version, **fields, "events": events}

    def entry(self, number: int, body: Any) -> Entry:
        self._refuse_newer(body)
        fields = dict(_EntryBody.model_validate(body).__dict__)
        version, events = fields.pop("v"), []
        for event in fields["events"]:
            if event["tag"] == "changed":
                event["fields"] = self._upgraded(version, event["fields"])
            kind = _event_types()[event["tag"]]
            events.append(
                kind.model_validate(
                    event, context=lambda sheet: self._sheet(version, sheet)
                )
            )
        fields["events"] = tuple(events)
        return Entry(number, **fields)

    def outline(self, body: Any) -> Outline:
        self._refuse_newer(body)
        events = body["events"]
        facts = tuple(
            (
                str(event["kind"]),
                str(event["who"]),
                str(event.get("by", "")),
                int(event.get("amount", 1)),
            )
            for event in events
            if event["tag"] == "fact"
        )
        mentions = frozenset(
            str(span[2])
            for sentence in body.get("sentences", ())
            for span in sentence[0]
            if span[2]
        )
        return Outline(
            int(body.get("round", 0)),
            any(event.get("acts") for event in events),
            facts,
            mentions,
        )

    def snapshot_body(self, state: State) -> dict[str, Any]:
        return {
            "v": self.system.version,
            "state": state.model_dump(mode="json", exclude_defaults=True),
        }

    def snapshot(self, body: Any) -> State:
        self._refuse_newer(body)
        state = State.model_validate(
            body["state"], context=lambda sheet: self._sheet(body["v"], sheet)
        )
        state.check()
        return state
