"""Bounded memory, resuming, and a real cluster on this machine's loopback address."""

import logging
import os
import signal

import numpy as np
import pytest

from smt.align import Aligner
from smt.align.hmm import agreement
from smt.align.job import open_job
from smt.align.stream import checkpoint
from smt.align.stream.budget import MemoryBudget
from smt.core.errors import InputError, SmtError
from smt.core.workers import make_workers
from smt.corpus import blocks


def links(pairs, **options):
    with open_job(pairs, **options) as job:
        return b"".join(job.pharaoh())


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "_LONG_RUN_SECONDS", 0)
    monkeypatch.setattr(checkpoint, "_LONG_RUN_CELLS", 0)
    monkeypatch.setattr(checkpoint.platformdirs, "user_cache_path", lambda _: tmp_path)
    return tmp_path / "resume"


def interrupt(pairs, after, **options):
    heard = []

    def on_pass(*step):
        heard.append(step)
        if len(heard) == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Aligner.train(pairs, on_pass=on_pass, **options)


@pytest.mark.parametrize("after", [1, 4, 7])
def test_a_run_resumes_to_the_same_result(invented, trained, cache, caplog, after):
    caplog.set_level(logging.INFO, "smt")
    interrupt(invented, after)
    caplog.clear()
    resumed = Aligner.train(invented)
    assert f"after pass {after} of 7" in caplog.text and f"Pass {after} of" not in caplog.text
    assert np.array_equal(resumed.model.contents()["ratios"], trained.model.contents()["ratios"])
    assert not list(cache.iterdir())


@pytest.mark.parametrize("after", [1, 2, 3, 4])
def test_a_textbook_run_resumes_to_the_same_result(invented, cache, caplog, after):
    caplog.set_level(logging.INFO, "smt")
    pairs, options = invented[:100], {"aligner": "ibm2", "passes": 2}
    wanted = Aligner.train(pairs, **options).align_many(pairs)
    interrupt(pairs, after, **options)
    assert Aligner.train(pairs, **options).align_many(pairs) == wanted
    assert f"after pass {after} of 4" in caplog.text


@pytest.mark.parametrize(("kind", "name"), [("hmm", "class_pairs"), ("ibm1", "given_words")])
def test_a_checkpoint_has_no_words_and_not_their_order(invented, cache, kind, name):
    interrupt([(f"secret {source}", target) for source, target in invented[:50]], 1, aligner=kind)
    assert not any(b"secret" in file.read_bytes() for file in cache.rglob("*.*"))
    ids = np.load(next(cache.rglob(f"*{name}.npy")))
    assert (np.diff(ids.reshape(len(ids), -1)[:, 0]) >= 0).all()


def test_a_textbook_model_fits_its_budget_or_is_refused(invented, monkeypatch, caplog):
    Aligner.train(invented, aligner="ibm1", passes=1)
    assert not caplog.text
    monkeypatch.setattr(MemoryBudget, "entries", 20_000)
    aligner = Aligner.train(invented, aligner="ibm1")
    assert caplog.text.count("drops its rarest word pairs") == 1
    assert aligner.dictionary.get("s2").translations[0].word == "2t"
    long = [("a " * n, "x " * 240) for n in range(150, 250)]
    with pytest.raises(InputError, match="table of positions"):
        Aligner.train(long, aligner="ibm2", memory="400M")


def test_other_input_or_settings_or_damage_start_afresh(invented, cache, caplog):
    caplog.set_level(logging.INFO, "smt")
    interrupt(invented[:300], 2)
    Aligner.train(invented[:301])
    Aligner.train(invented[:300], max_length=20)
    next(cache.rglob("*ratios.npy")).write_bytes(b"")
    Aligner.train(invented[:300])
    assert "Resuming" not in caplog.text


def test_a_tight_budget_drops_only_the_rare(invented, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 10_000)
    roomy = links(invented).split()
    monkeypatch.setattr(MemoryBudget, "words", 300)
    monkeypatch.setattr(MemoryBudget, "entries", 2000)
    with open_job(invented, threads=1) as job:
        assert len(job.aligner.source.vocabulary) <= 300
        assert job.aligner.dictionary.get("s2").translations[0].word == "2t"
        tight = b"".join(job.pharaoh())
    assert tight == links(invented, threads=3)
    assert tight.count(b"\n") == len(invented)
    assert len(tight.split()) > 0.9 * len(roomy)


def test_a_cluster_gives_the_same_bytes_when_a_worker_is_killed(invented, cluster, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 10_000)
    address = cluster.scheduler_address
    wanted = links(invented)
    assert links(invented, cluster=address) == wanted
    textbook = {"aligner": "ibm2", "passes": 1}
    assert links(invented, cluster=address, **textbook) == links(invented, **textbook)

    victim, shards, real = cluster.workers[0].pid, [], agreement.Tally.add

    def add_then_kill(tally, more):
        shards.append(len(more.keys))
        if len(shards) == 3:  # in the first pass, with more shards under way
            os.kill(victim, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        return real(tally, more)

    monkeypatch.setattr(
        agreement, "Tally", type("Tally", (agreement.Tally,), {"add": add_then_kill})
    )
    assert links(invented, cluster=address) == wanted
    assert cluster.workers[0].pid != victim


def test_a_bad_address_is_named():
    pytest.importorskip("distributed")
    with pytest.raises(SmtError, match="No Dask scheduler answers at nonsense://"):
        make_workers(cluster="nonsense://127.0.0.1:1")
