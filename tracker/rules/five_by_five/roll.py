"""The 5×5 roll, with doubles, criticals and Karma."""

from typing import NamedTuple

from tracker.core.asks import Amount, Roll
from tracker.core.dice import Dice
from tracker.core.errors import MAX_NUMBER
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, say
from tracker.rules.five_by_five.ranks import TARGET_NUMBERS, TOP, product, shown
from tracker.rules.five_by_five.sheet import FiveSheet

TWO_DICE = Dice((6, 6))


class Trial(NamedTuple):
    """One roll to make. `quiet` offers Karma after the fact instead of prompting for it."""

    key: str
    who: str
    what: str
    rank: int
    quiet: bool = False
    doubles_count: bool = False
    optional: bool = False
    declined: bool = False
    shared_with: tuple[str, ...] = ()


class Result(NamedTuple):
    success: bool
    critical: bool
    arithmetic: str
    remarks: tuple[Sentence, ...] = ()


def _spell(faces: tuple[int, ...], trial: Trial) -> str:
    if _fails_as_doubles(faces, trial):
        return f"double {faces[0]}s"
    return f"{faces[0] % 6}×{faces[1] % 6} = {product(faces)}"


def _fails_as_doubles(faces: tuple[int, ...], trial: Trial) -> bool:
    return faces[0] == faces[1] and not trial.doubles_count


def _karma_ask(scene: Scene[FiveSheet], trial: Trial, faces: tuple[int, ...]) -> Amount:
    karma = scene.sheet(trial.who).karma
    least, most, why_not = 1, karma, f"there is {karma} Karma to spend"
    if _fails_as_doubles(faces, trial):
        most, why_not = 0, "Karma cannot save doubles"
    elif scene.rule("karma") == "reroll":
        most, why_not = (
            min(karma, 1),
            why_not if not karma else "one point of Karma rolls again",
        )
    elif product(faces) > TARGET_NUMBERS[TOP]:
        most, why_not = 0, "no rank is high enough"
    else:
        least = (
            next(
                rank
                for rank, number in enumerate(TARGET_NUMBERS)
                if number >= product(faces)
            )
            - trial.rank
        )
        why_not = f"it takes {least} Karma to succeed, and there is {karma}"
    offer = (least if least <= most else 0) if trial.quiet else None
    what = f"{trial.what.partition(',')[0]} fails, {product(faces)} vs {TARGET_NUMBERS[trial.rank]}. Karma to spend"
    return Amount(f"{trial.key}_karma", trial.who, what, least, most, why_not, offer)


def roll(scene: Scene[FiveSheet], trial: Trial) -> Rule[Result | None]:
    """None if an optional roll was declined."""
    who, number = trial.who, TARGET_NUMBERS[trial.rank]
    goal = f"{number} or less"
    faces = yield Roll(
        trial.key,
        who,
        TWO_DICE,
        trial.what,
        goal=goal,
        by_face=True,
        optional=trial.optional,
        declined=trial.declined,
        shared_with=trial.shared_with,
    )
    if faces is None:
        return None
    arithmetic = f"{_spell(faces, trial)} vs {shown(trial.rank) if trial.key != 'dmg' else number}"
    doubles = _fails_as_doubles(faces, trial)
    if not doubles and product(faces) <= number:
        return Result(True, 0 < number == product(faces), arithmetic)

    ask = _karma_ask(scene, trial, faces)
    spent = yield ask
    karma = scene.sheet(who).karma
    if doubles and scene[who].side == "party":
        yield Changed(who=who, fields={"karma": min(MAX_NUMBER, karma + 1)})
        return Result(
            False,
            False,
            arithmetic,
            (say(scene.name(who), " earns 1 Karma.", joins=True),),
        )
    rerolls = scene.rule("karma") == "reroll"
    if not spent:
        hint = f"{ask.offer} Karma would {'roll again' if rerolls else 'hit'}."
        return Result(
            False,
            False,
            arithmetic,
            (say(Span(hint, "offer"), gm=True, joins=True),) if ask.offer else (),
        )
    yield Changed(who=who, fields={"karma": karma - spent})
    if not rerolls:
        return Result(
            True,
            False,
            f"{arithmetic}, {spent} Karma makes it {TARGET_NUMBERS[min(TOP, trial.rank + spent)]}",
        )
    faces = yield Roll(
        f"{trial.key}_reroll",
        who,
        TWO_DICE,
        f"{trial.what} again",
        goal=goal,
        by_face=True,
    )
    success = not _fails_as_doubles(faces, trial) and product(faces) <= number
    return Result(success, False, f"{arithmetic}, 1 Karma rolls {_spell(faces, trial)}")


def must_roll(scene: Scene[FiveSheet], trial: Trial) -> Rule[Result]:
    result = yield from roll(scene, trial)
    assert result is not None
    return result


def answer_keys(key: str, help: str) -> dict[str, str]:
    return {
        key: help,
        f"{key}_karma": "Karma spent on it",
        f"{key}_reroll": "its second roll, under karma=reroll",
    }
