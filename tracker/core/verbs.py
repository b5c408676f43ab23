"""The import path under which these names were released."""

from tracker.core.amounts import AMOUNT, ROLLED_AMOUNT, read_amount
from tracker.core.common_commands import common_commands

__all__ = ["AMOUNT", "ROLLED_AMOUNT", "common_commands", "read_amount"]
