"""Karma: earned on doubles, and spent on a failure."""

from bisect import bisect_left

from tracker.core.asks import Amount, Roll
from tracker.core.errors import MAX_NUMBER
from tracker.core.events import Changed, Fact
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.five_by_five.ranks import TARGET_NUMBERS, TOP, product
from tracker.rules.five_by_five.sheet import FiveSheet
from tracker.rules.five_by_five.throw import TWO_DICE, Faces, Result, Trial


def _ask(scene: Scene[FiveSheet], trial: Trial, faces: Faces) -> Amount:
    karma = scene.sheet(trial.who).karma
    rolled = product(faces)
    least = 1
    most = karma
    why_not = f"there is {karma} Karma to spend"
    if trial.fails_as_doubles(faces):
        most = 0
        why_not = "Karma cannot save doubles"
    elif scene.rule("karma") == "reroll":
        if karma:
            most = 1
            why_not = "one point of Karma rolls again"
    elif rolled > TARGET_NUMBERS[TOP]:
        most = 0
        why_not = "no rank is high enough"
    else:
        least = bisect_left(TARGET_NUMBERS, rolled) - trial.rank
        why_not = f"it takes {least} Karma to succeed, and there is {karma}"

    offer = None
    if trial.quiet:
        offer = least if least <= most else 0
    trait = trial.what.partition(",")[0]
    return Amount(
        f"{trial.key}_karma",
        trial.who,
        f"{trait} fails, {rolled} vs {trial.number}. Karma to spend",
        least=least,
        most=most,
        why_not=why_not,
        offer=offer,
        what_in_secret=f"{trait} fails on {rolled}. Karma to spend",
    )


def after_failure(scene: Scene[FiveSheet], trial: Trial, faces: Faces) -> Rule[Result]:
    who = trial.who
    ask = _ask(scene, trial, faces)
    spent = yield ask
    karma = scene.sheet(who).karma
    if trial.fails_as_doubles(faces) and scene[who].side == "party":
        yield Changed(who=who, fields={"karma": min(MAX_NUMBER, karma + 1)})
        earned = say(scene.name(who), " earns 1 Karma.", joins=True)
        return Result(trial, faces, remarks=(earned,))

    rerolls = scene.rule("karma") == "reroll"
    if spent:
        yield Changed(who=who, fields={"karma": karma - spent})
        yield Fact(kind="spent", who=who, what="Karma", amount=spent)
        if rerolls:
            return (yield from _roll_again(trial, faces))
        raised = TARGET_NUMBERS[min(TOP, trial.rank + spent)]
        known = TARGET_NUMBERS[min(TOP, trial.known_rank + spent)]
        return Result(
            trial,
            faces,
            success=spent >= ask.least,  # a player may have spent too few
            karma=f", {spent} Karma makes it {known}",
            karma_in_secret=f" (really {raised})" if raised != known else "",
        )
    if ask.offer:
        outcome = "roll again" if rerolls else "hit"
        hint = f"{ask.offer} Karma would {outcome}."
        offered = say(Span(hint, "offer"), gm=True, joins=True)
        return Result(trial, faces, remarks=(offered,))
    return Result(trial, faces)


def _roll_again(trial: Trial, first: Faces) -> Rule[Result]:
    key = f"{trial.key}_reroll"
    what = f"{trial.what} again"
    faces = yield Roll(
        key, trial.who, TWO_DICE, what, goal=trial.goal, by_face=True, zero_is_top=True
    )
    return Result(
        trial,
        first,
        karma=f", 1 Karma rolls {trial.spelled(faces)}",
        success=trial.succeeds(faces),
    )
