"""Puts a whole bestiary in the library, and says what was skipped."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tracker.core.errors import Refusal, listing
from tracker.core.text import clean, plural
from tracker.core.views import Parsed
from tracker.files.importing import fault_of, remarks_on
from tracker.files.library import AlreadyKept, Library
from tracker.files.library_items import Keepsake
from tracker.files.sheets import CREATURE
from tracker.files.sources import Sources

MOST_CREATURES = 20_000
_MOST_COMPARED = 20  # earlier creatures of one name, to find a plain repeat
_OF_ONE_FIGHT = ("count", "group", "init", "label", "hidden", "copy_of", "arrives")


class Added(NamedTuple):
    kept: int
    unchanged: list[str]  # the names of the GM's own items, which were not overwritten
    report: list[str]  # its first line sums up


def _without_placing(parsed: Parsed, per_copy: tuple[str, ...]) -> Parsed:
    fields = {
        key: value[0] if key in per_copy and isinstance(value, list) else value
        for key, value in parsed.fields.items()
        if key not in _OF_ONE_FIGHT and value != []
    }
    return parsed._replace(fields=fields)


def add_to_library(
    sources: Sources, creatures: Iterable[tuple[str, Parsed]], *, replace: bool
) -> Added:
    """Keeps the `creatures` of `sources`, and the gear and effects of their TOML."""
    rows = list(islice(creatures, MOST_CREATURES + 1))
    if len(rows) > MOST_CREATURES:
        raise Refusal(f"one addition is limited to {MOST_CREATURES:,} creatures")
    skipped = []
    found: dict[str, tuple[str, Parsed]] = {}
    namesakes: dict[str, list[object]] = {}
    for source, parsed in rows:
        if parsed.fault:
            skipped.append(f"skipped {source}: {fault_of(parsed)}")
            continue
        parsed = _without_placing(parsed, sources.system.per_copy)
        name = str(parsed.fields["name"])
        earlier = namesakes.setdefault(name.casefold(), [])
        if parsed.fields in earlier[:_MOST_COMPARED]:
            continue
        earlier.append(parsed.fields)
        if len(earlier) > 1:
            name = f"{name} (version {len(earlier)})"
            remark = f"another has its name, so it is kept as {name}"
            parsed = parsed._replace(remarks=(remark, *parsed.remarks))
        found[name] = (source, parsed)
    keepsakes = [
        Keepsake(name, CREATURE, row.fields) for name, (_, row) in found.items()
    ]
    keepsakes += [
        Keepsake(fields["name"], kind, fields)
        for sheets in sources.toml.values()
        for _, kind, fields in (*sheets.gear, *sheets.effects)
    ]

    library = Library(sources.system)
    refused = library.keep_all(keepsakes, replace=replace, skipping=True)
    unchanged = []
    for keepsake, refusal in refused:
        row = found.pop(keepsake.name, None) if keepsake.kind == CREATURE else None
        if isinstance(refusal, AlreadyKept):
            unchanged.append(keepsake.name)
        else:
            where = f"{row[0]}: line {row[1].line}" if row else keepsake.name
            skipped.append(f"skipped {where}: {refusal}")
    kept = len(keepsakes) - len(refused)
    if not kept and not unchanged:
        raise Refusal(clean(f"nothing was added: {(skipped or ['no creature'])[0]}"))
    what = "creature" if kept == len(found) else "item"
    report = [f"Added {plural(kept, what)} to your {sources.system.title} library."]
    if unchanged:
        report.append(f"already in it, and not overwritten: {listing(unchanged, 50)}")
    report += [*skipped, *sources.encodings, *dict.fromkeys(sources.remarks)]
    report += remarks_on([parsed for _, parsed in found.values()])
    return Added(kept, unchanged, list(map(clean, report)))
