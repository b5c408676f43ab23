"""Initiative, saves, checks and morale: a d20 against something other than armor."""

from tracker.core.asks import Roll
from tracker.core.combat import roll_amount
from tracker.core.commands import Args
from tracker.core.dice import die
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica import health
from tracker.rules.umerica.armor import burden
from tracker.rules.umerica.attack import land
from tracker.rules.umerica.chain import shifted
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.wording import Blow

SAVES = {"fortitude": "fort", "reflex": "ref", "will": "will"}


def _initiative_die(sheet: UmericaSheet) -> int:
    return 16 if sheet.weapons and sheet.weapons[0].two_handed else 20


def initiative(scene: Scene[UmericaSheet], labels: list[str]) -> Rule[int]:
    best = max(
        labels,
        key=lambda label: (
            scene.sheet(label).init_mod,
            _initiative_die(scene.sheet(label)),
        ),
    )
    sheet = scene.sheet(best)
    what = f"initiative for {scene[best].group}" if len(labels) > 1 else "initiative"
    face: int = yield Roll(
        "init",
        best,
        die(_initiative_die(sheet)),
        what,
        sheet.init_mod,
        shared_with=tuple(labels),
    )
    roller = (
        Span(scene[best].group, scene[best].side, best)
        if len(labels) > 1
        else scene.name(best)
    )
    yield say(
        roller,
        f": initiative {summed(face, sheet.init_mod)}.",
        gm=scene[best].side == "foes",
        joins=True,
    )
    return face + sheet.init_mod


def surprise(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    if scene.state.round > 1:
        raise Refusal("surprise costs round 1, which is over: use a condition instead")
    for who in args["targets"]:
        yield Changed(who=scene[who].label, fields={"surprised": True})
        yield say(scene.name(who), " is surprised.", joins=True)


def _verdict(passed: bool, good: str, bad: str) -> Span:
    return Span(f" {good}", "good") if passed else Span(f" {bad}", "bad")


def save(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    kind, dc, mod = args["kind"], args["dc"], args.get("mod", 0)
    if "damage" not in args and (args.get("half") or args.get("armored")):
        raise Refusal("half and armored describe damage: give damage= too")
    amount = (
        (yield from roll_amount(args["damage"], "dmg", what="damage"))
        if "damage" in args
        else 0
    )
    for who in args["targets"]:
        scene.must_reach(who)
        bonus = getattr(scene.sheet(who), SAVES[kind])
        face = yield Roll(
            "save", who, die(20), f"a {kind.title()} save", bonus + mod, f"DC {dc}"
        )
        saved = face + bonus + mod >= dc
        arithmetic = scene.secret(f": {summed(face, bonus, mod)} vs DC {dc}", who)
        yield say(
            scene.name(who),
            _verdict(saved, "makes", "fails"),
            f" a {kind.title()} save",
            arithmetic,
            ".",
        )
        taken = amount if not saved else amount // 2 if args.get("half") else 0
        if taken and args.get("armored"):
            yield from land(scene, who, Blow((taken,), taken))
        elif taken:
            yield from health.damage(scene, who, taken)


def check(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    dc, mod, name = (
        args.get("dc"),
        args.get("mod", 0),
        f"{args['name']} check" if "name" in args else "check",
    )
    for who in args["targets"]:
        scene.must_stand(who)
        penalty = (
            0
            if args.get("no_penalty")
            else burden(scene.state, scene.sheet(who)).check_penalty
        )
        against = "" if dc is None else f"DC {dc}"
        face = yield Roll(
            "roll",
            who,
            die(shifted(20, args.get("shift", 0))),
            f"a {name}",
            mod + penalty,
            against,
        )
        verdict = (
            " rolls"
            if dc is None
            else _verdict(face + mod + penalty >= dc, "passes", "fails")
        )
        arithmetic = f": {summed(face, mod, penalty)}" + (
            f" vs {against}" if against else ""
        )
        arithmetic += f" (armor {penalty})" if penalty else ""
        yield say(
            scene.name(who), verdict, f" a {name}", scene.secret(arithmetic, who), "."
        )


def morale(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    mod = args.get("mod", 0)
    for who in args["targets"]:
        scene.must_stand(who)
        will = scene.sheet(who).will
        face = yield Roll(
            "morale", who, die(20), "morale", will + mod, str(health.MORALE_DC)
        )
        verdict = _verdict(face + will + mod >= health.MORALE_DC, "holds", "flees")
        yield say(
            scene.name(who),
            verdict,
            f": {summed(face, will, mod)} vs {health.MORALE_DC}.",
            gm=True,
            joins=True,
        )
