"""A game's command becomes an entry."""

import time

from tracker.engine.answers import Sources, resolve
from tracker.engine.corrections import OWN
from tracker.engine.entry import Entry
from tracker.fight.open_save import OpenSave
from tracker.fight.order import Order
from tracker.fight.reply import Reply


def stamped(fight: OpenSave, entry: Entry, by: str) -> Entry:
    return entry._replace(number=fight.last_number + 1, by=by, at=int(time.time()))


def play(fight: OpenSave, order: Order) -> Reply:
    scene = fight.scene()
    scene.player = order.player
    command, given = order.parse(order.request, scene.state)
    sources = Sources(
        given=given,
        recorded=order.drafted.get(OWN, ()),
        policy=order.policy,
        seed=fight.seed,
    )
    entry = stamped(fight, resolve(scene, command, sources), order.by)
    if not order.preview:
        fight.add(entry, scene.state, talk=order.talk)
    return Reply(entry.rows, entry.number, state=scene.state, answers=entry.answers)
