"""Takes what `Sources` has read into a fight, or into the library.

An import into a fight is one `import` command, which adds everyone or nobody. The
library skips what it cannot read, and names it.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import BadLine, Refusal, listing, quoted
from tracker.core.limits import MAX_COMBATANTS, MAX_IMPORT_BYTES
from tracker.core.state import Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.core.text import clean, plural
from tracker.core.views import Parsed
from tracker.files.library import AlreadyKept, Keepsake, Library
from tracker.files.reading import naming
from tracker.files.sheets import CREATURE, Fault, Sheets, check_sheets, try_combatant
from tracker.files.sources import ZERO_HIT_POINTS, Sources

_MOST_COPIED = 2 * MAX_IMPORT_BYTES
_MOST_THINGS = 20 * MAX_COMBATANTS
_LONGEST_COUNT = 8  # digits
_MOST_REPEATS = 3  # of one remark in a report
MOST_CREATURES = 20_000
_MOST_COMPARED = 20  # earlier creatures of one name, to find a plain repeat
_OF_ONE_FIGHT = ("count", "group", "init", "label", "hidden", "copy_of", "arrives")


class _Allowance:
    """How much more this import may add.

    Each copy gets its own notes and gear, so a small file could make an enormous entry.
    """

    def __init__(self, sources: Sources) -> None:
        self._combatants = MAX_COMBATANTS - len(sources.state.combatants)
        self._characters = sources.characters + _MOST_COPIED
        self._things = _MOST_THINGS

    def spend(self, parsed: Parsed) -> None:
        """Counts a combatant against the limits. Raises `BadLine` past any of them."""
        count = str(parsed.fields.get("count", 1))[:_LONGEST_COUNT]
        copies = int(count) if count.isdecimal() else 1  # a bad count is refused later
        self._combatants -= copies
        for value in parsed.fields.values():
            for item in value if isinstance(value, list) else [value]:
                # The numbers of `hp = [4, 6, 5]` are shared out, and not copied.
                self._characters -= (
                    0 if isinstance(item, int) else copies * len(str(item))
                )
                self._things -= copies if isinstance(item, dict) else 0
        if self._combatants < 0:
            cause = f"a fight is limited to {MAX_COMBATANTS:,} combatants"
            raise BadLine(parsed.line, cause)
        if self._characters < 0 or self._things < 0:
            raise BadLine(
                parsed.line,
                "one import is limited to 2 MB more than its files, and "
                f"{_MOST_THINGS:,} weapons, pieces and the like, counting every copy",
            )


def _remarks_on(combatants: Sequence[Parsed]) -> list[str]:
    """Returns `NAME: remark` lines. A remark that many share is given only once."""
    sharing: dict[str, list[str]] = {}
    for parsed in combatants:
        for remark in parsed.remarks:
            sharing.setdefault(remark, []).append(parsed.fields["name"])
    common = {said: who for said, who in sharing.items() if len(who) > _MOST_REPEATS}
    own = [
        f"{parsed.fields['name']}: {remark}"
        for parsed in combatants
        for remark in parsed.remarks
        if remark not in common
    ]
    return own + [
        f"{'all' if len(who) == len(combatants) else ', '.join(who)}: {remark}"
        for remark, who in common.items()
    ]


def _fault_of(parsed: Parsed) -> BadLine:
    name = parsed.fields.get("name", "")
    is_named = str(name) in parsed.fault
    return BadLine(parsed.line, parsed.fault + ("" if is_named else f" ({name!s:.80})"))


class Imported(NamedTuple):
    """What an import has read: the `command` that adds it, and a `report` to show."""

    combatants: list[Parsed]
    rules: dict[str, str]
    rolls: dict[Side, Rolling]
    encodings: tuple[str, ...]  # a remark for each file that is not Unicode
    remarks: list[str]  # about a whole file, and who was left out

    @property
    def report(self) -> list[str]:
        lines = [*self.encodings, *self.remarks, *_remarks_on(self.combatants)]
        return list(map(clean, lines))

    @property
    def command(self) -> Command:
        combatants = [parsed.fields for parsed in self.combatants]
        args = {"combatants": combatants, "rules": self.rules, "rolls": self.rolls}
        return Command("import", args)


def _skipped_parts(sheets: Sheets) -> Iterable[str]:
    """Names what only the library reads, or refuses a file that holds nothing else."""
    document = sheets.document
    if document.title:
        yield f"skipped the heading {quoted(document.title)}"
    for what, items in (("gear", sheets.gear), ("effects", sheets.effects)):
        if items and not sheets.combatants:
            there = "there is" if what == "gear" else "there are"
            cause = f"{there} only {what} here: use tracker library add"
            raise document.refusal(items[0].place, cause)
        if names := listing(item.fields["name"] for item in items):
            yield f"skipped the {what} here, which only the library reads: {names}"
    has_settings = sheets.rules or sheets.rolls or "system" in document.values
    if not sheets.combatants and not has_settings:
        raise BadLine(1, "there is no [[combatant]] table here")


def into_fight(sources: Sources, creatures: Iterable[tuple[str, Parsed]]) -> Imported:
    """Checks the `creatures` of `sources`. A refusal reads `NAME: line N: cause`."""
    system = sources.system
    # Reading a thousand takes seconds. A few more may only be rows that are left out.
    if sources.entries > MAX_COMBATANTS * 1.1:
        raise Refusal(
            f"this is {sources.entries:,} creatures, and a fight is limited to "
            f"{MAX_COMBATANTS:,} combatants: tracker library add keeps them all"
        )
    allowance = _Allowance(sources)
    combatants = []
    remarks = []
    for name, parsed in creatures:
        if parsed.fault == ZERO_HIT_POINTS:
            remarks.append(f"left out: {name}: {_fault_of(parsed)}")
            continue
        with naming(name):
            if parsed.fault:
                raise _fault_of(parsed)
            allowance.spend(parsed)
            try:
                if name not in sources.toml:
                    try_combatant(system, sources.state, parsed.fields)
            except Fault as fault:
                raise _fault_of(parsed._replace(fault=str(fault))) from None
        combatants.append(parsed)
    if remarks and not combatants:
        raise Refusal(clean(remarks[0].removeprefix("left out: ")))
    if not (combatants or sources.toml):
        raise Refusal("these files hold no creature")
    for name, sheets in sources.toml.items():
        with naming(name):
            remarks += _skipped_parts(sheets)
            check_sheets(system, sources.state, sheets)
    remarks += sources.remarks
    encodings = tuple(sources.encodings)
    return Imported(combatants, sources.rules, sources.rolls, encodings, remarks)


def import_files(
    system: RuleSystem[Any],
    state: State,
    paths: Sequence[str],
    encoding: str | None = None,
) -> Imported:
    """`encoding` is for files that are not Unicode."""
    sources = Sources(system, state)
    with sources.naming_encoding():
        sources.add_files(paths, encoding)
        return into_fight(sources, sources.creatures())


class Added(NamedTuple):
    unchanged: list[str]  # the names of the GM's own items, which were not overwritten
    report: list[str]  # a summary line, and then the details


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
            skipped.append(f"skipped {source}: {_fault_of(parsed)}")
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
    refused = library.keep_all(keepsakes, replace=replace)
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
    report += _remarks_on([parsed for _, parsed in found.values()])
    return Added(unchanged, list(map(clean, report)))
