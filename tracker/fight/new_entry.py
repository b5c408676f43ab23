"""A game's command becomes an entry."""

import time

from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.corrections import OWN
from tracker.engine.entry import Entry
from tracker.fight.invocation import Invocation
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply


def stamped(fight: OpenSave, entry: Entry, by: str) -> Entry:
    return entry._replace(number=fight.last_number + 1, by=by, at=int(time.time()))


def play(fight: OpenSave, invocation: Invocation) -> Reply:
    scene = fight.scene()
    scene.player = invocation.player
    scene.past = fight.timeline.state_after
    command, given = invocation.parse(invocation.request, scene.state)
    sources = Sources(
        given=given,
        recorded=invocation.drafted.get(OWN, ()),
        policy=invocation.policy,
        seed=fight.seed,
    )
    entry = stamped(fight, resolve(scene, command, sources), invocation.by)
    if not invocation.preview:
        fight.add(entry, scene.state, talk=invocation.talk)
    return Reply(entry.rows, entry.number, state=scene.state, answers=entry.answers)
