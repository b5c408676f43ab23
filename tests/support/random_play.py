"""Seeded random commands for the property tests. Many are refused, on purpose."""

from random import Random

from tracker.core.errors import Refusal

SYSTEMS = ("umerica", "five-by-five", "plain")
_RANKS = ("Un", "Ap", "Ad", "Ma", "El", "Le")
_PIECE_KINDS = ("1", "2", "3", "ablative", "shield")
_UMERICA_FIELDS = (
    "deed=d3",
    "threat=17",
    "act=1d20+1d14",
    "luck=12",
    "hp=9",
    "surprised",
)
_FIVE_BY_FIVE_FIELDS = ("style=sword-and-board", "karma=3", "armor=Jo", "out_at=6")


def _powers(rng, who, other, save):
    comes_back = rng.choice(["recharge=4", "uses=1", "recharge=3 uses=2 targets=2"])
    ending = rng.choice([f"save={save} dc=12", f"concentration={other}"])
    return [
        f"power foes spit damage=1d4 save={save} dc=12 half fail=prone {comes_back}",
        f"use {who} spit {other}",
        f"effect {who} charm {rng.choice(['attack', 'damage', 'saves'])}=1d4 {ending}",
    ]


def _umerica(rng, who, other):
    piece = rng.choice(["vest", "cap", "pad", "lid"])
    material = rng.choice(["", "", "feeble", "impervious", "natural"])
    return [
        f"weapon {who} {rng.choice(['axe', 'bow'])} bonus={rng.randint(0, 6)} "
        f"damage={rng.choice(['1d6', '2d4+1'])}",
        f"wear {who} {piece} {rng.choice(_PIECE_KINDS)} {material}",
        f"wear {who} {piece} 2",
        f"strike {who} {rng.randint(1, 6)} {rng.choice(['', 'crit'])}",
        f"corrode {who}",
        f"repair {who} {piece}",
        f"give {who} {piece} {other}",
        f"{rng.choice(['stow', 'don', 'orders'])} {who} {piece}",
        f"level {who}",
        f"save {who},{other} ref 12 damage=1d4 half",
        f"set {who} {rng.choice(_UMERICA_FIELDS)}",
        *_powers(rng, who, other, "ref"),
        f"body {who}",
        f"morale {who}",
        f"rule {rng.choice(['min_fumble=d4', 'armor=classic', 'armor=piecemeal'])}",
    ]


def _five_by_five(rng, who, other):
    return [
        f"weapon {who} {rng.choice(['axe', 'bow'])} rank={rng.choice(_RANKS)}",
        f"set {who} {rng.choice(_FIVE_BY_FIVE_FIELDS)}",
        f"attack {who} {other} defend=yes",
        f"check {who} resist",
        f"rule {rng.choice(['karma=reroll', 'damage=simple', 'damage_doubles=count'])}",
    ]


def _plain(rng, who, other):
    edge = rng.choice(["adv", "dis", "adv dis"])
    return [
        f"weapon {who} {rng.choice(['axe', 'bow'])} bonus={rng.randint(0, 6)} "
        f"damage={rng.choice(['1d6', '2d6kh1+1'])} type=fire",
        f"attack {who} {other} {edge}",
        f"strike {who} {rng.randint(1, 6)}",
        f"save {who},{other} 12 1d4 half {edge}",
        f"effect {who} {rng.choice(['prone', 'dodging', 'cover', 'raging'])}",
        f"set {who} {rng.choice(['ac=none', 'armor=1', 'attacks=2', 'temp_hp=3'])}",
        *_powers(rng, who, other, "dex"),
        f"routine {who} axe,bow",
        f"rule {rng.choice(['crit=none', 'crit=double-dice', 'init_die=d6'])}",
        f"rule zero={rng.choice(['death-saves', 'strength'])} conditions=fifth",
        f"rule {rng.choice(['init_by=side', 'advantage=damage', 'least_damage=1'])}",
        f"weapon {who} axe plus=1d4 plus_type=cold {rng.choice(['magic', 'highest'])}",
        f"set {who} {rng.choice(['resist=fire,cold', 'saves=dex+2,B14', 'morale=7'])}",
        f"attack {who} {other} {rng.choice(['extra=2d6', 'half', 'dealt=9'])}",
        f"save {who} {rng.choice(['dex 12', 'breath', 'str'])} 2d6",
        f"count {who} STR {rng.randint(3, 12)}",
    ]


_OWN_COMMANDS = {"umerica": _umerica, "five-by-five": _five_by_five, "plain": _plain}


def _fields(rng, system):
    if system == "umerica":
        return f"hp=2d8 level={rng.randint(0, 2)}"
    if system == "plain":
        return f"hp=4d8 ac={rng.choice(['none', '11', '14'])}"
    return f"attack=Gr defend={rng.choice(_RANKS)}"


def random_add(rng, system, name=None, extra=""):
    name = name or rng.choice(["Ann", "Bo", "Rat", "Mole", "Zoë"])
    fields = _fields(rng, system)
    count = rng.choice(["", "", "count=3"])
    return f"add {name} side={rng.choice(['party', 'foes'])} {fields} {count} {extra}"


def random_command(rng, fight, *, history=True):
    labels = list(fight.state.combatants)
    if len(labels) < 3:
        return random_add(rng, fight.system.name)
    who, other = rng.sample(labels, 2)
    late = rng.choice([who, *fight.state.coming])
    commands = [
        *[f"attack {who} {other}"] * 8,
        *["next" if fight.state.round else "start"] * 7,
        *_OWN_COMMANDS[fight.system.name](rng, who, other),
        random_add(rng, fight.system.name),
        random_add(rng, fight.system.name, extra=f"arrives={fight.state.round + 1}"),
        f"set {late} arrives={rng.choice(['now', 3])}",
        f"count {who} lash 0 max=2 refill={rng.choice(['turn', 'rest'])}",
        f"rest {who}",
        "attack foes party",
        f"damage {who} {rng.randint(1, 3)}",
        f"heal {who} 1d4",
        f"condition {who} prone rounds={rng.randint(1, 2)} "
        f"{rng.choice(['', 'at=end', f'on={other}'])}",
        f"set {who} init={rng.randint(1, 20)}",
        f"move {who} before {other}",
        f"delay {who}",
        f"remove {who}",
        f"note {who} carries a key",
        f"{rng.choice(['stow', 'don'])} {who} axe",
        "next group",
    ]
    if history and len(fight.timeline):
        entry = fight.timeline.entry(
            rng.randint(max(1, len(fight.timeline) - 12), len(fight.timeline))
        ).number
        commands += [
            "undo",
            "undo",
            "redo",
            "burn",
            f"void {entry} reroll",
            f"insert {entry} heal {who} 1 reroll",
        ]
    return rng.choice(commands)


def play_randomly(fight, seed, commands, **options):
    """Yields each accepted command. A refused one must have changed nothing."""
    rng = Random(seed)
    for _ in range(commands):
        command, before, size = (
            random_command(rng, fight, **options),
            fight.state,
            fight.path.stat().st_size,
        )
        try:
            fight.do(command)
        except Refusal:
            assert (fight.state, fight.path.stat().st_size) == (before, size), command
        else:
            yield command
