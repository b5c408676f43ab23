"""Jobs for worker processes, which must be able to import them."""

import multiprocessing
import os
import time

from tracker.core.errors import Refusal


def number_and_process(number):
    time.sleep(0.01)
    return number, os.getpid()


def refused_in_a_worker(number):
    if multiprocessing.parent_process():
        raise Refusal("no more")
    return number_and_process(number)
