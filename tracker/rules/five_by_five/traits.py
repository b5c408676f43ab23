"""Traits and weapons, and the rolls and marks that are not attacks."""

from tracker.core.commands import Args
from tracker.core.errors import Refusal, nearest, quoted
from tracker.core.events import Changed
from tracker.core.items import find, put
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say
from tracker.core.values import pick
from tracker.rules.five_by_five.attack import announce_out
from tracker.rules.five_by_five.ranks import index_of, shown
from tracker.rules.five_by_five.roll import Trial, must_roll
from tracker.rules.five_by_five.sheet import BASIC_TRAITS, FiveSheet, Ranked

BEFORE_FOES, WITH_FOES, AFTER_FOES = 3, 2, 1


def initiative(scene: Scene[FiveSheet], labels: list[str]) -> Rule[int]:
    if scene[labels[0]].side == "foes":
        return WITH_FOES
    best = max(labels, key=lambda label: index_of(scene.sheet(label).interrupt))
    trial = Trial(
        "init",
        best,
        "Interrupt",
        index_of(scene.sheet(best).interrupt),
        shared_with=tuple(labels),
    )
    result = yield from must_roll(scene, trial)
    place = "before" if result.success else "after"
    yield say(
        *scene.names(labels),
        f": Interrupt {result.arithmetic}, {place} the foes.",
        joins=True,
    )
    yield from result.remarks
    return BEFORE_FOES if result.success else AFTER_FOES


def loses_turn(scene: Scene[FiveSheet], who: str) -> Rule[str]:
    if scene.sheet(who).can_act:
        return ""
    yield Changed(who=who, fields={"can_act": True})
    return "the action was spent defending"


def renew_defenses(scene: Scene[FiveSheet]) -> Rule[None]:
    for who in scene.state.combatants:
        if scene.sheet(who).defenses_left != 1:
            yield Changed(who=who, fields={"defenses_left": 1})


def edit_sheet(scene: Scene[FiveSheet], who: str, fields: Args) -> Rule[None]:
    stood = scene[who].status == "ok"
    yield Changed(who=who, fields=dict(fields))
    if stood and scene[who].status == "out":
        yield from announce_out(scene, who, "")


def arm(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"])
        weapon = Ranked(
            name=args["name"], rank=args.get("rank", old.rank if old else "Un")
        )
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        yield say(
            scene.name(who),
            f" has {weapon.name} ({weapon.rank}W).",
            gm=scene[who].side == "foes",
            joins=True,
        )


def set_trait(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    name, rank = args["name"], args["rank"]
    for who in args["targets"]:
        if name.casefold() in BASIC_TRAITS:
            yield Changed(who=scene[who].label, fields={name.casefold(): rank})
        else:
            yield Changed(
                who=who,
                fields={
                    "traits": put(scene.sheet(who).traits, Ranked(name=name, rank=rank))
                },
            )
        yield say(
            scene.name(who),
            f" has {name} at {shown(index_of(rank))}.",
            gm=scene[who].side == "foes",
            joins=True,
        )


def traits_of(state: State, args: Args) -> list[str]:
    sheets = [state.combatants[label].sheet for label in args.get("targets", ())]
    return list(
        dict.fromkeys(
            name
            for sheet in sheets
            if isinstance(sheet, FiveSheet)
            for name in sheet.ranks
        )
    )


def _trait_meant(typed: str, known: list[str]) -> str:
    """A trait that nobody has is rolled untrained, so a slip of the finger must not pass for one."""
    if any(name.casefold().startswith(typed.casefold()) for name in known):
        return pick("trait", typed, known)
    if close := nearest(typed, known, cutoff=0.8):
        raise Refusal(f"no trait {quoted(typed)}: did you mean {close}?")
    return typed


def check(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_stand(who)
        ranks = scene.sheet(who).ranks
        name = _trait_meant(args["trait"], list(ranks))
        untrained = "" if name in ranks else " (untrained)"
        rank = index_of(ranks.get(name, "Un"), args.get("shift", 0))
        result = yield from must_roll(scene, Trial("roll", who, name + untrained, rank))
        verdict = (
            Span(" fails", "bad") if not result.success else Span(" succeeds", "good")
        )
        critically = Span(" critically" if result.critical else "", "critical")
        arithmetic = scene.secret(f"{untrained}: {result.arithmetic}", who)
        yield say(scene.name(who), verdict, critically, f" at {name}", arithmetic, ".")
        yield from result.remarks


def set_armor(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        yield Changed(who=scene[who].label, fields={"armor": args["rank"]})
        worn = f" wears {args.get('name', 'armor')} ({args['rank']}A)."
        yield say(scene.name(who), worn, gm=scene[who].side == "foes", joins=True)
