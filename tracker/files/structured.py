"""Finds JSON and YAML in text, and parses it into data for a `DataReader`."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from tracker.core.errors import BadLine
from tracker.core.limits import MAX_BESTIARY_BYTES
from tracker.core.printed.data import TWICE, Data, DataReader, Entry, items_of, text_of

_DEEPEST = 40
_MOST_REPEATED = MAX_BESTIARY_BYTES // 4  # characters that YAML's aliases may add
_MOST_GROWTH = 100  # times its own length
_TOO_DEEP = f"this is nested past the limit of {_DEEPEST} levels"
_TITLE_ROOM = 500  # JSON is looked for only this many characters down

_JSON_START = re.compile(r"""^[ \t]*+(?:\[\s*+)*+\{\s*+["“'}]""", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,]*+")
# The group `margin` is that of a list or a callout that holds the fence.
_FENCE = re.compile(
    r"^(?P<margin>[> \t]*+)(?:`{3,}+|~{3,}+) *+statblock *+\n"
    r"(?P<body>.*?)(?:^[> \t]*+(?:```|~~~)|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)^---", re.MULTILINE | re.DOTALL)
_NAME = re.compile(r"""(?i)\bname["']? ?: *+["']?([^"\n]{1,200}+)""")
_NAME_KEY = re.compile(r"""(?im)^[- ]*+["']?name["']?:|^statblock: *+true""")
# A typed sheet is often valid YAML too, but has none of these.
_YAML_SIGN = re.compile(
    r"""^(?i:layout|statblock):
    | ^[-\ ]*+(?:[a-z0-9]++_\w++: | [a-z]++:\ \[.*\]\ *+$ | "\w++":)
    | ^\ *+-\ (?i:name):.*\n\ ++\w++:
    | \A\s*+(?:---\s*+name: | name:(?s:.*)^modifier:)""",
    re.MULTILINE | re.VERBOSE,
)


class Document(NamedTuple):
    line: int
    text: str
    is_json: bool = False
    is_front_matter: bool = False


@lru_cache(maxsize=4096)
def _key(written: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]+", "_", written.strip()).lower()


def _mapping(pairs: Iterable[tuple[str, Any]]) -> Data:
    data: Data = {}
    for written, value in pairs:
        if data.setdefault(_key(written), value) != value:
            data.setdefault(TWICE, written)
    return data


def _json_values(document: Document) -> Iterator[object]:
    """Yields each value, since a file may have one on each line."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_mapping,
        parse_int=str,
        parse_float=str,
        parse_constant=str,
        strict=False,
    )
    text, end = document.text.strip(), 0
    try:
        while end < len(text):
            value, end = decoder.raw_decode(text, end)
            end = _BETWEEN_VALUES.match(text, end).end()  # type: ignore[union-attr]
            yield _unpacked(value)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.lower()} (column {error.colno})"
        raise BadLine(document.line + error.lineno - 1, cause) from None


def _unpacked(value: object) -> object:
    """A browser's storage, saved as a backup, holds each of its values as JSON text."""
    for key, item in value.items() if isinstance(value, dict) else ():
        if isinstance(item, str) and item.startswith('{"'):
            (value[key], *_) = _json_values(Document(1, item))  # type: ignore[index]
    return value


def _check_growth(events: Iterable[Any], document: Document) -> None:
    """Refuses YAML that is too deep for its parser, or that aliases make enormous."""
    import yaml

    line = document.line
    most = min(_MOST_REPEATED, _MOST_GROWTH * len(document.text))
    sizes: dict[str, int] = {}  # of each anchor that has ended
    opened: list[tuple[str, int]] = []
    size = repeated = 0
    for event in events:
        if isinstance(event, yaml.AliasEvent):
            repeat = sizes.get(event.anchor or "", 0)
            size += repeat
            repeated += repeat
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor or ""] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor or "", size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        if len(opened) > _DEEPEST:
            raise BadLine(line + event.start_mark.line, _TOO_DEEP)
        if repeated > most:
            cause = "this YAML's aliases expand it past the limit of 100 times, or 5 MB"
            raise BadLine(line + event.start_mark.line, cause)


def _yaml_value(node: Any) -> object:
    """Scalars stay text, so that `+3` keeps its sign and `No` is not False."""
    if node.id == "scalar":
        return node.value
    if node.id == "sequence":
        return [_yaml_value(item) for item in node.value]
    data = _mapping((text_of(_yaml_value(k)), _yaml_value(v)) for k, v in node.value)
    for merged in items_of(data.pop("<<", None)):
        data = (merged if isinstance(merged, dict) else {}) | data
    return data


def _yaml_values(document: Document) -> Iterator[object]:
    import yaml  # too slow to load at every start

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    text = document.text.expandtabs(2).replace("\xa0", " ")
    try:
        _check_growth(yaml.parse(text, loader), document)
        yield from map(_yaml_value, yaml.compose_all(text, loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it holds a control character")
        line = document.line + (mark.line if mark else 0)
        raise BadLine(line, f"this is not valid YAML: {problem}") from None


def fenced_documents(text: str) -> list[Document]:
    """Finds the YAML in each of Obsidian's `statblock` fences."""
    documents = []
    line, counted = 1, 0
    for fence in _FENCE.finditer(text):
        line += text.count("\n", counted, fence.start("body"))
        counted = fence.start("body")
        quoting = re.compile(rf"(?m)^(?: *+>){{{fence['margin'].count('>')}}}")
        documents.append(Document(line, quoting.sub("", fence["body"])))
    return documents


def whole_document(name: str, text: str) -> Document | None:
    """Finds the JSON or YAML that the file `name` is, or that is its front matter."""
    name = name.lower()
    if name.endswith((".yaml", ".yml")):
        return Document(1, text)
    start = _JSON_START.search(text, 0, len(text) - len(text.lstrip()) + _TITLE_ROOM)
    if start or name.endswith(".json"):
        at = start.start() if start else 0
        return Document(text.count("\n", 0, at) + 1, text[at:], is_json=True)
    front = _FRONT_MATTER.match(text)
    if front and not _NAME_KEY.search(text, front.end()):
        document = Document(1, text[: front.end(1)], is_front_matter=True)
    else:
        document = Document(1, text)
    is_yaml = _NAME_KEY.search(document.text) and _YAML_SIGN.search(document.text)
    return document if is_yaml else None


def entries_in(document: Document, reader: DataReader, unnamed: str) -> list[Entry]:
    """Parses a document, and finds its creatures. Raises `BadLine`."""
    try:
        values = list((_json_values if document.is_json else _yaml_values)(document))
        creatures = list(reader.creatures(values))
        names = list(map(reader.name_of, creatures))
    except RecursionError:
        raise BadLine(document.line, _TOO_DEEP) from None
    if not creatures and not document.is_front_matter:
        kind = "JSON" if document.is_json else "YAML"
        cause = f"this {kind} holds no creature: each needs a name and its numbers"
        raise BadLine(document.line, cause)
    # The parsers tell no lines, so a creature's is the first that gives its name.
    lines: dict[str, int] = {}
    for line, row in enumerate(document.text.split("\n"), document.line):
        if found := _NAME.search(row):
            lines.setdefault(found[1].strip("' "), line)
    unnamed = unnamed if len(creatures) == 1 else ""
    return [
        Entry(lines.get(name, document.line), name or unnamed, data)
        for name, data in zip(names, creatures, strict=True)
    ]
