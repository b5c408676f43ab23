"""The installed games, for a front end that offers a choice."""

from tracker.engine.systems import load_system, system_names

__all__ = ["load_system", "system_names"]
