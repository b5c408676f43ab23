"""What a combatant does in the simulator: heal, use a power, cast, attack or flee."""

from collections.abc import Iterator, Sequence

from tracker.core.commands import Command
from tracker.core.events import Fact
from tracker.core.modifiers import bonus, total
from tracker.core.routines import weapon_for
from tracker.core.scene import PickTarget, Scene
from tracker.core.sides import still_fights
from tracker.core.state import Combatant
from tracker.core.tactics import (
    POWERS_USED,
    catch,
    mean_damage,
    share_taken,
    use_powers,
)
from tracker.rules.umerica.abilities import save_bonuses
from tracker.rules.umerica.arming import rounds_to_load
from tracker.rules.umerica.armor import armor_class, armor_die, flat_soak
from tracker.rules.umerica.attack import second_weapon
from tracker.rules.umerica.items import Spell
from tracker.rules.umerica.magic import spell_check_bonuses
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.turns import action_die

SIMULATED = (
    "with their usual weapons, and reloads when nothing else will serve. "
    f"A cleric heals the dying before all else. {POWERS_USED} "
    "A damaging spell is cast when it promises more than the weapon. "
    "Foes check morale when it is due, and flee if they fail. "
    "Armor breaks by the standing orders"
)
UNSIMULATED = (
    "Luck, spellburn, spells that do no damage, turning, "
    "and the effects of criticals, fumbles and deeds"
)


# Weapons


def _action(scene: Scene[UmericaSheet], who: str) -> dict[str, object] | None:
    """The arguments of the next attack, or None if a weapon must be reloaded first."""
    sheet = scene.sheet(who)
    weapon = weapon_for(scene, who, {})
    if weapon.can_fire and not weapon.free:
        second = None if sheet.routine else second_weapon(sheet, weapon)
        return {"both": True} if second and second.can_fire else {}
    for other in sheet.weapons:
        if other.can_fire and other.damage and not other.free:
            return {"with": other.name}
    return {} if weapon.can_fire else None


def _reload(who: Combatant) -> Iterator[Command]:
    """Reloads the first weapon for which there is ammunition enough to fire."""
    for weapon in sheet_of(who).weapons:
        rounds = (weapon.ammo or 0) + rounds_to_load(who, weapon)
        if not weapon.can_fire and rounds >= weapon.shots:
            yield Command("reload", {"who": who.label, "weapon": weapon.name})
            return


def _attack(who: str, target: str, how: dict[str, object]) -> Command:
    return Command("attack", {"attackers": [who], "targets": [target], **how})


# Spells


def _weapon_promise(
    scene: Scene[UmericaSheet], who: str, target: str, how: dict[str, object] | None
) -> float:
    """About the mean damage of an attack, after misses and armor."""
    sheet = scene.sheet(who)
    if how is None or sheet.too_weak_to_attack:
        return 0
    weapon = weapon_for(scene, who, how)
    defender = scene.sheet(target)
    ac = armor_class(defender) + bonus(scene[target], "ac")
    needed = ac - weapon.bonus - bonus(scene[who], "attack")
    sides = action_die(scene, who)
    hits = min(sides - 1, max(1, sides + 1 - needed)) / sides
    added = bonus(scene[who], "damage") - flat_soak(scene.state, defender)
    damage = mean_damage(weapon.damage, armor_die(scene.state, defender) or 0, added)
    return hits * damage * share_taken(scene, target, weapon.type)


def _spell_promise(
    scene: Scene[UmericaSheet], who: str, spell: Spell, targets: list[str]
) -> float:
    """About the mean damage of a casting, after failed checks and made saves."""
    sheet = scene.sheet(who)
    added = total(spell.bonus, *spell_check_bonuses(scene.state, scene[who]))
    doomed = sheet.disapproval if sheet.caster == "cleric" else 1
    sides = action_die(scene, who)
    lowest = max(doomed + 1, spell.dc - added)
    usual_total = (lowest + sides) / 2 + added
    shares = 0.0
    for target in targets:
        saved = 0.0
        if spell.save:
            own = total(*save_bonuses(scene.sheet(target), spell.save))
            saved = min(1, max(0, (21 + own - usual_total) / 20))
        spared = saved / 2 if spell.half else saved
        shares += (1 - spared) * share_taken(scene, target, spell.type)
    return max(0, sides + 1 - lowest) / sides * mean_damage(spell.damage) * shares


def _casting(
    scene: Scene[UmericaSheet],
    who: str,
    target: str,
    how: dict[str, object] | None,
    pick_target: PickTarget,
) -> Command | None:
    """The best spell at `target`, if any promises more than the attack `how`."""
    spells = [each for each in scene.sheet(who).spells if each.damage and not each.lost]
    if not spells:
        return None
    widest = max(spell.targets for spell in spells)
    caught = [target, *catch(pick_target, widest - 1, target)]
    casting = None
    best = _weapon_promise(scene, who, target, how)
    for spell in spells:
        targets = caught[: spell.targets]
        if (promise := _spell_promise(scene, who, spell, targets)) > best:
            best = promise
            args = {"who": who, "spell": spell.name, "targets": targets}
            casting = Command("cast", args)
    return casting


def _heal_the_dying(scene: Scene[UmericaSheet], who: str) -> Iterator[Command]:
    """Lays hands on the ally who has the least time left, while actions last."""
    while scene.state.actions_left(who):
        time_left = {
            ally.label: sheet_of(ally).dying_until or 0
            for ally in scene.state.fighters()
            if ally.side == scene[who].side and ally.status == "dying"
        }
        if not time_left:
            return
        patient = min(time_left, key=time_left.__getitem__)
        yield Command("lay", {"who": who, "target": patient})


# A turn


def simulated_turn(
    scene: Scene[UmericaSheet], who: str, pick_target: PickTarget
) -> Iterator[Command]:
    """Spends each action as `SIMULATED` says, and then makes one free attack if any."""
    sheet = scene.sheet(who)
    if sheet.caster == "cleric":
        yield from _heal_the_dying(scene, who)
    if sheet.powers:
        yield from use_powers(scene, who, pick_target)
    can_attack = not sheet.too_weak_to_attack
    has_no_choice = len(sheet.weapons) <= 1 and sheet.default_weapon.ammo is None
    for _ in range(scene.state.actions_left(who)):
        how = {} if has_no_choice else _action(scene, who)
        target = pick_target()
        if sheet.caster and (casting := _casting(scene, who, target, how, pick_target)):
            yield casting
        elif how is None:
            yield from _reload(scene[who])
        elif can_attack:
            yield _attack(who, target, how)
    if has_no_choice or not can_attack:
        return
    for weapon in scene.sheet(who).weapons[1:]:
        if weapon.free and weapon.can_fire:
            yield _attack(who, pick_target(), {"with": weapon.name})
            break


def check_morale(
    scene: Scene[UmericaSheet], facts: Sequence[Fact]
) -> Iterator[Command]:
    """Makes the morale checks of which the GM would have been reminded."""
    due = (fact.who for fact in facts if (fact.kind, fact.what) == ("due", "morale"))
    if shaken := [who for who in dict.fromkeys(due) if still_fights(scene[who])]:
        yield Command("morale", {"targets": shaken, "flee": True})
