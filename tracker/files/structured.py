"""Finds JSON and YAML in text, and parses it into data for a `DataReader`."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from tracker.core.errors import BadLine, quoted
from tracker.core.limits import MAX_BESTIARY_BYTES
from tracker.core.printed.data import DataReader, Entry, items_of, text_of

_DEEPEST = 40
_MOST_REPEATED = MAX_BESTIARY_BYTES // 4  # characters that YAML's aliases may add
_MOST_GROWTH = 100  # times its own length
_TOO_DEEP = f"this is nested past the limit of {_DEEPEST} levels"
_TITLE_ROOM = 500  # JSON is looked for only this many characters down

_JSON_START = re.compile(r"""^[ \t]*+(?:\[\s*+)*+\{\s*+["“'}]""", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,]*+")
# The json module tells no lines, so a pair such as `"\0": 12,` is put before keys.
_LINE = "\0"
_BEFORE_A_KEY = re.compile(r'(?:^|\{)[ \t,]*+(?="[^"]*+" *+:)')
# The group `margin` is that of a list or a callout that holds the fence.
_FENCE = re.compile(
    r"^(?P<margin>[> \t]*+)(?:`{3,}+|~{3,}+) *+statblock *+\n"
    r"(?P<body>.*?)(?:^[> \t]*+(?:```|~~~)|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(.*?)^---", re.MULTILINE | re.DOTALL)
_ONLY_A_NAME = re.compile(r"""\s*+(?:monster|creature): *+["']?([^"\n]*\w)\W*+""")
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
    kind: str = "YAML"  # or JSON, or front matter
    title: str = ""  # the text above JSON


@lru_cache(maxsize=4096)
def _key(written: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]+", "_", written.strip()).lower()


def _entry(line: int, pairs: Iterable[tuple[str, Any]]) -> Entry:
    """A pair whose key is `_LINE` gives the line of the pairs after it."""
    entry = Entry()
    for written, value in pairs:
        if written == _LINE and str(value).isdecimal():
            line = int(value[:9])
            continue
        key = _key(written)
        entry.lines[key] = line
        if entry.setdefault(key, value) != value:
            entry.repeated = entry.repeated or written
    return entry


def _json_refusal(error: json.JSONDecodeError, first_line: int) -> BadLine:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
    ahead = rest.lstrip(", \t\n")[:1]
    shown = quoted(text_of(rest.partition("\n")[0]))
    line = error.lineno
    # Pythons differ in whether they stop at such a comma or after it.
    if (before.endswith(",") or rest.startswith(",")) and ahead in ("]", "}"):
        line = before.count("\n") + 1
        cause = f"take out the comma before the closing {ahead}"
    elif not ahead or error.msg.startswith("Unterminated"):
        cause = "it stops before its last closing bracket: copy all of it"
    elif ahead in "“”‘’'":
        cause = 'use straight double quotes, as in "name"'
    elif ahead in '"{' and not before.endswith((",", ":", "[", "{")):
        cause = f"a comma is missing before {shown}"
    else:
        cause = f"{shown} does not belong here"
    return BadLine(first_line + line - 1, f"this is not valid JSON: {cause}")


def _decoded(text: str, line: int) -> Iterator[object]:
    """Yields each value, since a file may have one on each line."""
    decoder = json.JSONDecoder(
        object_pairs_hook=partial(_entry, line),
        parse_int=str,
        parse_float=str,
        parse_constant=str,
        strict=False,
    )
    text = text.strip()
    end = 0
    while end < len(text):
        value, end = decoder.raw_decode(text, end)
        end = _BETWEEN_VALUES.match(text, end).end()  # type: ignore[union-attr]
        # A browser's storage, saved as a backup, holds each value as JSON text.
        for name, item in value.items() if isinstance(value, Entry) else ():
            if isinstance(item, str) and item.startswith('{"'):
                value[name], *_ = _json_values(item, value.lines[name])
        yield value


def _json_values(text: str, line: int) -> list[object]:
    rows = []
    for number, row in enumerate(text.split("\n"), line):
        if key := _BEFORE_A_KEY.search(row):
            row = f'{row[: key.end()]}"{_LINE}": {number},{row[key.end() :]}'
        rows.append(row)
    with suppress(json.JSONDecodeError):
        return list(_decoded("\n".join(rows), line))
    try:  # a mistake is described from the text as it was written
        return list(_decoded(text, line))
    except json.JSONDecodeError as error:
        raise _json_refusal(error, line) from None


def _check_growth(events: Iterable[Any], document: Document) -> None:
    """Refuses YAML that is too deep for its parser, or that aliases make enormous."""
    import yaml

    most = min(_MOST_REPEATED, _MOST_GROWTH * len(document.text))
    sizes: dict[str | None, int] = {}  # of each anchor that has ended
    opened: list[tuple[str | None, int]] = []
    size = repeated = 0
    for event in events:
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
            repeated += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        if len(opened) > _DEEPEST:
            raise BadLine(document.line + event.start_mark.line, _TOO_DEEP)
        if repeated > most:
            cause = "this YAML's aliases expand it past the limit of 100 times, or 5 MB"
            raise BadLine(document.line + event.start_mark.line, cause)


def _yaml_value(node: Any, line: int) -> object:
    """Scalars stay text, so that `+3` keeps its sign and `No` is not False."""
    if node.id == "scalar":
        return node.value
    if node.id == "sequence":
        return [_yaml_value(item, line) for item in node.value]
    pairs: list[tuple[str, object]] = []
    for key, value in node.value:
        pairs.append((_LINE, str(line + key.start_mark.line)))
        pairs.append((text_of(_yaml_value(key, line)), _yaml_value(value, line)))
    entry = _entry(line, pairs)
    for merged in items_of(entry.pop("<<", None)):
        for key, value in merged.items() if isinstance(merged, dict) else ():
            entry.setdefault(key, value)
            entry.lines.setdefault(key, entry.lines["<<"])
    return entry


def _yaml_values(document: Document) -> list[object]:
    import yaml  # too slow to load at every start

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    text = document.text.expandtabs(2).replace("\xa0", " ")
    try:
        _check_growth(yaml.parse(text, loader), document)
        nodes = yaml.compose_all(text, loader)
        return [_yaml_value(node, document.line) for node in nodes]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it holds a control character")
        line = document.line + (mark.line if mark else 0)
        raise BadLine(line, f"this is not valid YAML: {problem}") from None


def fenced_documents(text: str) -> list[Document]:
    """Finds the YAML in each of Obsidian's `statblock` fences.

    A fence that only names the creature in the note's front matter stands for that.
    """
    text = text.replace("\r\n", "\n").lstrip("\ufeff")
    front = _FRONT_MATTER.match(text)
    documents = []
    line, counted = 1, 0
    for fence in _FENCE.finditer(text):
        line += text.count("\n", counted, fence.start("body"))
        counted = fence.start("body")
        quoting = re.compile(rf"(?m)^(?: *+>){{{fence['margin'].count('>')}}}")
        document = Document(line, quoting.sub("", fence["body"]))
        shown = _ONLY_A_NAME.fullmatch(document.text)
        if shown and front and shown[1] in front[1] and "statblock: true" in front[1]:
            document = Document(1, text[: front.end(1)])
        documents.append(document)
    return documents


def whole_document(name: str, text: str) -> Document | None:
    """Finds the JSON or YAML that the file `name` is, or that is its front matter."""
    name = name.lower()
    if name.endswith((".yaml", ".yml")):
        return Document(1, text)
    start = _JSON_START.search(text, 0, len(text) - len(text.lstrip()) + _TITLE_ROOM)
    if start or name.endswith(".json"):
        at = start.start() if start else 0
        return Document(text.count("\n", 0, at) + 1, text[at:], "JSON", text[:at])
    document = Document(1, text)
    front = _FRONT_MATTER.match(text)
    if front and not _NAME_KEY.search(text, front.end()):
        document = Document(1, text[: front.end(1)], "front matter")
    is_yaml = _NAME_KEY.search(document.text) and _YAML_SIGN.search(document.text)
    return document if is_yaml else None


def entries_in(document: Document, reader: DataReader) -> list[Entry]:
    """Parses a document, and finds its creatures. Raises `BadLine`."""
    parts = sum(map(len, reader.parts.values()))
    try:
        if document.kind == "JSON":
            values = _json_values(document.text, document.line)
        else:
            values = _yaml_values(document)
        entries = list(reader.creatures(values))
    except RecursionError:
        raise BadLine(document.line, _TOO_DEEP) from None
    has_parts = sum(map(len, reader.parts.values())) > parts
    if not (entries or has_parts or document.kind == "front matter"):
        fix = "each needs a name and its numbers"
        raise BadLine(document.line, f"this {document.kind} holds no creature: {fix}")
    return entries
