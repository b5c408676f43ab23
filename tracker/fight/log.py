"""The log, for a front end that draws it."""

from tracker.engine.claims import seat_of
from tracker.engine.corrections import Revision
from tracker.engine.entry import Entry
from tracker.engine.offers import (
    borrowing,
    is_loan,
    is_on_request,
    latest_to_choose_from,
    usual_offer,
)
from tracker.engine.timeline import Timeline

__all__ = [
    "Entry",
    "Revision",
    "Timeline",
    "borrowing",
    "is_loan",
    "is_on_request",
    "latest_to_choose_from",
    "seat_of",
    "usual_offer",
]
