"""The log, for a front end that draws it."""

from tracker.engine.claims import seat_of
from tracker.engine.corrections import Revision
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline

__all__ = ["Entry", "Revision", "Timeline", "seat_of"]
