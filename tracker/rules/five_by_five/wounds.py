"""Wounds, and being out."""

from tracker.core.commands import Args
from tracker.core.events import Changed, fact
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, plural, say
from tracker.rules.five_by_five.sheet import FiveSheet


def _announce_out(scene: Scene[FiveSheet], who: str, by: str) -> Rule[None]:
    yield fact(kind="down", who=who, by=by)
    yield say(scene.name(who), Span(" is out.", "bad"), joins=True)


def wound(scene: Scene[FiveSheet], who: str, amount: int, by: str = "") -> Rule[None]:
    sheet = scene.sheet(who)
    if not amount:
        yield say(scene.name(who), " takes no wound.", joins=bool(by))
        return
    # Wounds stop at out, so that any healing brings someone back.
    wounds = min(sheet.out_at, sheet.wounds + amount)
    yield Changed(who=who, fields={"wounds": wounds})
    yield fact(kind="damage", who=who, by=by, amount=amount)
    change = f": {sheet.wounds}→{wounds} of {sheet.out_at}"
    count = scene.secret(change, who, style="strong")
    yield say(scene.name(who), " is wounded", count, ".", joins=bool(by))
    if wounds == sheet.out_at:
        yield from _announce_out(scene, who, by)


def heal(scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
    sheet = scene.sheet(who)
    before = min(sheet.wounds, sheet.out_at)
    wounds = max(0, before - amount)
    yield Changed(who=who, fields={"wounds": wounds})
    healed = f" {plural(before - wounds, 'wound')}: {wounds}/{sheet.out_at}"
    yield say(scene.name(who), " heals", scene.secret(healed, who), ".")


def edit_sheet(scene: Scene[FiveSheet], who: str, fields: Args) -> Rule[None]:
    stood = scene[who].status == "ok"
    yield Changed(who=who, fields=dict(fields))
    if stood and scene[who].status == "out":
        yield from _announce_out(scene, who, "")
