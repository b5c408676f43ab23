"""What is worked out from a fight without changing it: odds, and who rolls."""

from tracker.engine.loadout import loadout_of
from tracker.engine.odds import Odds, OddsCache, odds_of
from tracker.engine.policies import rolling_of

__all__ = ["Odds", "OddsCache", "loadout_of", "odds_of", "rolling_of"]
