"""Hit points: losing them, dying, and getting up again.

At 0 hit points anyone of level 0 is dead, which includes monsters. Others are dying,
and have one more round for each level: a level 2 warrior who falls in round 3 must be
healed by the end of round 5.
"""

from tracker.core.events import Changed, Fact
from tracker.core.hit_points import loss_of, tell_damage
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica.abilities import permanent_loss
from tracker.rules.umerica.morale import remind_of_morale
from tracker.rules.umerica.sheet import UmericaSheet


def fields_at_zero_hp(
    scene: Scene[UmericaSheet], sheet: UmericaSheet
) -> dict[str, int | None]:
    """The fields that change when someone reaches 0 hit points."""
    if sheet.vehicle or not sheet.level:
        return {"hp": 0, "dying_until": None}
    return {"hp": 0, "dying_until": min(MAX_NUMBER, scene.state.round + sheet.level)}


def announce_fall(scene: Scene[UmericaSheet], who: str, by: str) -> Rule[None]:
    yield Fact(kind="down", who=who, by=by)
    last_round = scene.sheet(who).dying_until
    if scene.sheet(who).vehicle:
        yield lambda: say(scene.name(who), Span(" is wrecked.", "bad"), joins=True)
    elif last_round is None:
        yield Fact(kind="death", who=who, by=by)
        why = ", being level 0" if scene[who].side == "party" else ""
        yield lambda: say(scene.name(who), Span(" dies", "bad"), why, ".", joins=True)
    else:
        deadline = scene.secret(f": heal by the end of round {last_round}", who)
        yield say(scene.name(who), Span(" is dying", "bad"), deadline, ".", joins=True)


def lose_hit_points(
    scene: Scene[UmericaSheet], who: str, amount: int, by: str = ""
) -> Rule[None]:
    """Takes hit points, temporary ones first. The caller logs the damage itself."""
    if not amount:
        return
    yield Fact(kind="damage", who=who, by=by, amount=amount)
    sheet = scene.sheet(who)
    if not sheet.hp:
        return
    loss = loss_of(sheet.hp, sheet.temp_hp, amount)
    fields = {"hp": loss.hp} if loss.hp else fields_at_zero_hp(scene, sheet)
    if sheet.temp_hp:
        fields = {**fields, "temp_hp": loss.temp_hp}
    yield Changed(who=who, fields=fields)
    if not loss.hp:
        yield from announce_fall(scene, who, by)
    if scene[who].side != "party" and not sheet.vehicle:
        yield from remind_of_morale(scene, who, hp_before=sheet.hp)


def damage_past_armor(
    scene: Scene[UmericaSheet], who: str, amount: int, by: str = ""
) -> Rule[None]:
    """Logs and deals damage that ignores armor, such as a spell's."""
    yield lambda: tell_damage(scene, who, amount, by)
    yield from lose_hit_points(scene, who, amount, by)


def heal_hit_points(scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
    """Heals up to the maximum. The dying get up, and lose 1 Stamina for good."""
    sheet = scene.sheet(who)
    hp = min(sheet.max_hp, sheet.hp + amount)
    fields: dict[str, int | None] = {"hp": hp}
    gets_up = hp and not sheet.hp and not sheet.vehicle
    if gets_up:
        fields["dying_until"] = None
        fields |= permanent_loss(sheet, "stamina")
    yield Changed(who=who, fields=fields)
    verb, by = (" is mended", " by") if sheet.vehicle else (" heals", "")
    change = scene.secret(f"{by} {hp - sheet.hp}: {sheet.hp}→{hp} hp", who)
    yield say(scene.name(who), verb, change, ".")
    if gets_up:
        cost = scene.secret(", 1 Stamina poorer", who)
        yield say(scene.name(who), " gets up", cost, ".", joins=True)


def bleed_out(scene: Scene[UmericaSheet]) -> Rule[None]:
    """At the end of a round, kills the dying whose time has run out."""
    for fighter in scene.state.fighters():
        who = fighter.label
        sheet = scene.sheet(who)
        if sheet.hp or sheet.dying_until is None:
            continue
        if sheet.dying_until <= scene.state.round:
            yield Changed(who=who, fields={"dying_until": None})
            yield Fact(kind="death", who=who)
            yield say(scene.name(who), Span(" bleeds out and dies.", "bad"), joins=True)
