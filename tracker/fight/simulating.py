"""The simulator, for a front end. It stands apart so that a fight does not load it."""

from tracker.engine.simulation import MOST_RUNS as MOST_RUNS
from tracker.engine.simulation import TACTICS as TACTICS
from tracker.engine.simulation import USUAL_RUNS as USUAL_RUNS
from tracker.engine.simulation import Plan as Plan
from tracker.engine.simulation import Results as Results
from tracker.engine.simulation import check_plan as check_plan
from tracker.engine.simulation import read_margin as read_margin
from tracker.engine.simulation import runs_for as runs_for
from tracker.engine.simulation import simulate as simulate
