"""The order of a creature's attacks, as in `claw x2 and bite`."""

from tracker.core.dice import parse_dice
from tracker.core.limits import MAX_DICE
from tracker.core.printed.reading import Reading
from tracker.rules.umerica.importers.attack import Attack


def _choices(attacks: list[Attack]) -> list[list[Attack]]:
    """The runs of attacks that `or` divides. With it, commas list choices too."""
    has_or = any("or" in attack.joiner for attack in attacks)
    choices: list[list[Attack]] = []
    for attack in attacks:
        is_listed = has_or and attack.joiner in (",", ";")
        if not choices or is_listed or "or" in attack.joiner:
            choices.append([])
        choices[-1].append(attack)
    return choices


def _is_said_to_be_several(choice: list[Attack]) -> bool:
    is_joined = any("and" in attack.joiner or "&" in attack.joiner for attack in choice)
    return is_joined or any(attack.repeats > 1 for attack in choice)


def _routine(choice: list[Attack], actions: int) -> list[str]:
    """`claws and bite` with three actions has two claws."""
    repeats = [attack.repeats for attack in choice]
    plurals = [
        index
        for index, attack in enumerate(choice)
        if attack.repeats == 1 and attack.name.lower().endswith("s")
    ]
    if len(choice) > 1 and len(plurals) == 1 and sum(repeats) < actions:
        repeats[plurals[0]] += actions - sum(repeats)
    names = []
    for attack, times in zip(choice, repeats, strict=True):
        names += [attack.weapon["name"]] * times
    return names[:MAX_DICE]


def set_routine(attacks: list[Attack], reading: Reading) -> None:
    """Call it once `Act` is read. It takes the first choice that fills the actions."""
    printed = reading.fields.get("act")
    actions = len(parse_dice(printed).sides) if printed else 0
    choices = _choices(attacks)
    routines = [_routine(choice, actions) for choice in choices]
    fitting = [routine for routine in routines if len(routine) == actions > 1]
    if fitting:
        reading.fields["routine"] = fitting[0]
        return
    if not choices or not _is_said_to_be_several(choices[0]) or len(routines[0]) < 2:
        return
    routine = routines[0]
    listed = f"{len(routine)} attacks are printed"
    if not printed:
        reading.fields["act"] = f"{len(routine)}d20"
        reading.remarks.append(f"{listed}, so Act is taken as {len(routine)}d20")
    else:
        fix = f"set act={len(routine)}d20 if it makes them all"
        reading.remarks.append(f"{listed} for Act {printed}: {fix}")
    if actions != 1:
        reading.fields["routine"] = routine
