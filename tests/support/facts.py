"""Short ways to look at a fight in a test."""

from tracker.fight.rows import state_json


def public(fight):
    return state_json(fight.system, fight.state)


def about(fight, name):
    """A combatant's JSON and their sheet's, as one dict."""
    who = next(
        c for c in public(fight)["combatants"] if name in (c["name"], c["label"])
    )
    return who | who["sheet"]


def order(fight):
    return [who.label for who in fight.state.in_order()]


def said(reply):
    return " ".join(reply.text)
