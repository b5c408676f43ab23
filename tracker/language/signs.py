"""Refuses `hp=+9`, which reads as a change but would set the whole number."""

import re

from tracker.core.commands import Param
from tracker.core.errors import BadField, Refusal

_SIGNED = re.compile(r"\s*(?P<sign>[-+−–])\s*(?P<size>[0-9dD].*)")


def _reads_as_number(param: Param, text: str) -> bool:
    try:
        return type(param.read(text)) is int
    except Refusal:
        return False


def check_sign(param: Param, text: str) -> None:
    """A number that cannot be negative takes no sign, nor one with `changed_by`."""
    typed = _SIGNED.fullmatch(text)
    if not typed or param.place != "key" or param.signed:
        return
    if _reads_as_number(param, "-1"):
        takes_it = typed["sign"] != "+" or not param.changed_by
    else:
        takes_it = not param.changed_by and not _reads_as_number(param, typed["size"])
    if takes_it:
        return
    fix = f"; to change it, use {param.changed_by}" if param.changed_by else ""
    raise BadField(param.name, f"{param.name}: give the total, with no sign{fix}")
