import multiprocessing
import os
from contextlib import closing
from itertools import islice

import pytest

from tests.support.jobs import number_and_process, refused_in_a_worker
from tracker.core.errors import Refusal
from tracker.engine.workers import results_in_order

MANY = range(3_000)


def until_a_worker_answers(results):
    taken = []
    for number, process in filter(None, results):
        taken.append((number, process))
        if process != os.getpid():
            return taken
    raise AssertionError("no worker ever answered")


def test_this_process_works_until_the_workers_do_and_order_is_kept():
    with closing(results_in_order(number_and_process, MANY, 2)) as results:
        taken = until_a_worker_answers(results)
        taken += islice(filter(None, results), 30)
    assert taken[0] == (0, os.getpid())
    assert [number for number, _ in taken] == list(range(len(taken)))
    assert not multiprocessing.active_children()


def test_a_killed_worker_is_an_error_and_not_an_endless_wait():
    results = results_in_order(number_and_process, MANY, 2)
    until_a_worker_answers(results)
    multiprocessing.active_children()[0].kill()
    with pytest.raises(Refusal, match="worker process was ended"):
        list(results)
    assert not multiprocessing.active_children()


def test_a_refusal_in_a_worker_reaches_the_caller():
    with pytest.raises(Refusal, match="no more"):
        list(results_in_order(refused_in_a_worker, MANY, 1))
