"""The 5×5 roll."""

from tracker.core.asks import Roll
from tracker.core.scene import Rule, Scene
from tracker.rules.five_by_five.karma import after_failure
from tracker.rules.five_by_five.ranks import product
from tracker.rules.five_by_five.sheet import FiveSheet
from tracker.rules.five_by_five.throw import TWO_DICE, Result, Trial


def roll(scene: Scene[FiveSheet], trial: Trial) -> Rule[Result | None]:
    """None if an optional roll was declined."""
    faces = yield Roll(
        trial.key,
        trial.who,
        TWO_DICE,
        trial.what,
        goal=trial.goal,
        by_face=True,
        optional=trial.optional,
        declined=trial.declined,
        automatic=trial.automatic,
        zero_is_top=True,
        shared_with=trial.shared_with,
    )
    if faces is None:
        return None
    if trial.succeeds(faces):
        exact = 0 < trial.number == product(faces)
        return Result(trial, faces, success=True, critical=exact)
    return (yield from after_failure(scene, trial, faces))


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
