"""The installed games, for a front end that offers a choice."""

from tracker.engine.systems import games_served, is_featured, load_system, system_names

__all__ = ["games_served", "is_featured", "load_system", "system_names"]
