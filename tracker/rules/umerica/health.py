"""Hit points, dying and getting up."""

from tracker.core.errors import MAX_NUMBER
from tracker.core.events import Changed, Fact
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica import morale
from tracker.rules.umerica.abilities import permanent_loss
from tracker.rules.umerica.sheet import UmericaSheet


def falling(scene: Scene[UmericaSheet], sheet: UmericaSheet) -> dict[str, int | None]:
    """The fields that change on reaching 0 hit points."""
    if not sheet.level:
        return {"hp": 0, "dying_until": None}
    return {"hp": 0, "dying_until": min(MAX_NUMBER, scene.state.round + sheet.level)}


def announce_fall(scene: Scene[UmericaSheet], who: str, by: str) -> Rule[None]:
    yield Fact(kind="down", who=who, by=by)
    last_round = scene.sheet(who).dying_until
    if last_round is None:
        yield Fact(kind="death", who=who, by=by)
        why = ", being level 0" if scene[who].side == "party" else ""
        yield lambda: say(scene.name(who), Span(" dies", "bad"), why, ".", joins=True)
    else:
        deadline = scene.secret(f": heal by the end of round {last_round}", who)
        yield say(scene.name(who), Span(" is dying", "bad"), deadline, ".", joins=True)


def lose_hit_points(
    scene: Scene[UmericaSheet], who: str, amount: int, by: str = ""
) -> Rule[None]:
    if not amount:
        return
    yield Fact(kind="damage", who=who, by=by, amount=amount)
    sheet = scene.sheet(who)
    if not sheet.hp:
        return
    if sheet.hp > amount:
        yield Changed(who=who, fields={"hp": sheet.hp - amount})
    else:
        yield Changed(who=who, fields=falling(scene, sheet))
        yield from announce_fall(scene, who, by)
    if scene[who].side != "party":
        yield from morale.remind(scene, who, hp_before=sheet.hp)


def damage(scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
    hp = scene.sheet(who).hp
    taken = scene.secret(f"{amount} ", who)
    change = scene.secret(f": {hp}→{max(0, hp - amount)} hp", who)
    yield say(scene.name(who), " takes ", taken, "damage", change, ".")
    yield from lose_hit_points(scene, who, amount)


def heal(scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
    sheet = scene.sheet(who)
    hp = min(sheet.max_hp, sheet.hp + amount)
    fields: dict[str, int | None] = {"hp": hp}
    gets_up = hp and not sheet.hp
    if gets_up:
        fields["dying_until"] = None
        fields |= permanent_loss(sheet, "stamina")
    yield Changed(who=who, fields=fields)
    change = scene.secret(f" {hp - sheet.hp}: {sheet.hp}→{hp} hp", who)
    yield say(scene.name(who), " heals", change, ".")
    if gets_up:
        yield say(scene.name(who), " gets up, 1 Stamina poorer.", joins=True)


def bleed_out(scene: Scene[UmericaSheet]) -> Rule[None]:
    for who in scene.state.combatants:
        sheet = scene.sheet(who)
        if sheet.hp or sheet.dying_until is None:
            continue
        if sheet.dying_until <= scene.state.round:
            yield Changed(who=who, fields={"dying_until": None})
            yield Fact(kind="death", who=who)
            yield say(scene.name(who), Span(" bleeds out and dies.", "bad"), joins=True)
