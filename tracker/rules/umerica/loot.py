"""The `loot` command, which hands over all that someone has, and Umerica's `give`."""

from dataclasses import replace

from tracker.core import pack
from tracker.core.commands import Args, CommandSpec, Param, flag
from tracker.core.errors import Refusal
from tracker.core.items import PACK, WEAPONS, Belonging
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.options import SEVERAL, labels_in
from tracker.rules.umerica.sheet import UmericaSheet

_NAME = Param(
    "name",
    "a name for armor that a stat block gives only as a die",
    label="Name the armor",
)
GIVE = replace(pack.GIVE, params=(*pack.GIVE.params, _NAME))


def _armor(body: UmericaSheet, taker: UmericaSheet, *, packed: bool) -> list[Belonging]:
    """The armor that a looter takes: intact, not natural, and one shield to carry."""
    shields = [] if taker.shields else body.shields[:1]
    return [
        Belonging("pieces", piece)
        for piece in body.intact
        if not piece.natural and (piece.kind != "shield" or packed or piece in shields)
    ]


def _loot(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    to = args["to"]
    givers = [who for who in labels_in(args["who"]) if who != to]
    if not givers:
        raise Refusal("name someone else to take it")
    before = scene.state
    packed = args.get("pack", False)
    for who in givers:
        body = scene.sheet(who)
        weapons = body.weapons if args.get("weapons") else ()
        for taken, stays_packed in (
            (_armor(body, scene.sheet(to), packed=packed), packed),
            ([Belonging(WEAPONS, weapon) for weapon in weapons], packed),
            ([Belonging(PACK, thing) for thing in body.pack], True),
        ):
            if taken:
                yield from pack.hand_over(
                    scene,
                    who,
                    taken,
                    to,
                    packed=stays_packed,
                    name=args.get("name", ""),
                )
    if scene.state is before:
        owner = (
            f"{scene[givers[0]].short_name} has" if len(givers) == 1 else "they have"
        )
        problem = f"{owner} no armor that {scene[to].short_name} can take"
        if args.get("weapons"):
            raise Refusal(f"{problem}, and no weapon")
        raise Refusal(f"{problem}: add the word weapons to take those")


LOOT = CommandSpec(
    "loot",
    "Hand over all intact worn armor, and the pack",
    params=(
        replace(SEVERAL, label="From"),
        pack.TAKER,
        flag("weapons", "their weapons too"),
        pack.INTO_PACK,
        _NAME,
    ),
    rule=_loot,
    example="loot Meg m1",
)
