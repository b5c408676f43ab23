"""For the sub-commands that run until they are stopped."""

import signal
from threading import Event

from tracker.operating_system.processes import STOP_SIGNALS


def stop_on_signals() -> Event:
    """A signal that is being ignored, as under nohup, stays so."""
    stop = Event()
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    return stop
