import pytest

from bench.align import aer, hansards, xlwa
from smt.align.job import open_job

pytestmark = pytest.mark.accuracy


def error_rate(task):
    with open_job(list(zip(task.source, task.target, strict=True)), tokenized=True) as job:
        return aer(b"".join(job.pharaoh()).decode(), task.gold)


def test_hansards(shared_data):
    assert error_rate(hansards(shared_data)) <= 5.0


def test_xlwa(shared_data):
    rates = [error_rate(task) for task in xlwa(shared_data)]
    assert len(rates) == 5 and sum(rates) / 5 <= 18.0
