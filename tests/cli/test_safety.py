"""Whatever is asked or goes wrong, the user's files and the earlier model survive."""

import os
import random
import shutil
import signal
import subprocess
import sys

import pytest

import smt

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and links")
TEXT = "totat nnat forat arrat mat bat."


@pytest.fixture
def files(arcturan, corpora, tmp_path):
    shutil.copytree(corpora / "arcturan", tmp_path / "corpus")
    (tmp_path / "text").write_text(f"{TEXT}\n")
    (tmp_path / "terms.tsv").write_text("totat\tzork\n")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/model.json").write_text('{"format": "layers-model"}')
    links = {"link": "text", "corpus-link": "corpus", "m": arcturan, "page.html": "m/model.json"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)


@posix_only
@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    "command",
    [
        "train corpus -o corpus",
        "train corpus -o corpus-link",
        "train corpus -o corpus/train.arcturan",
        "train corpus -o .",
        "train corpus -o absent/../corpus",
        "train corpus -o site",
        "align corpus --save .",
        "align corpus -o corpus/train.centauri",
        "score corpus --keep 0.5 -o corpus-link/train.centauri",
        "decode -m m -i text -o text",
        "decode -m m -i text -o link",
        "decode -m m -i link -o absent/../text",
        "decode -m m -i text -o corpus",
        "decode -m m a --glossary terms.tsv -o terms.tsv",
        "decode -m m a -o m/model.json",
        "export arpa -m m -o m/model.json",
        "suggest text -m m -o link",
        "viz -m m -o page.html",
    ],
)
def test_nothing_is_overwritten(call, tmp_path, snapshot, command):
    before = snapshot(tmp_path)
    done = call(*command.split())
    assert done.returncode == 1, done.stderr
    assert snapshot(tmp_path) == before


@posix_only
@pytest.mark.usefixtures("files")
def test_replacing_a_model_keeps_the_files_that_a_user_put_in_it(call, arcturan, tmp_path):
    (old_arrays,) = arcturan.glob("arrays-*")
    own = [arcturan / "notes.txt", arcturan / "mine.npy", old_arrays / "notes.txt"]
    for path in own:
        path.write_text("mine")
    assert call("train", "corpus", "--order", "3", "-o", "m").returncode == 0
    assert (tmp_path / "m").is_symlink()
    assert smt.load(arcturan).language_model.order == 3
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert not list(old_arrays.glob("*.npy"))


def test_a_damaged_model_can_be_trained_again_as_its_message_says(call, arcturan):
    (arcturan / "model.json").write_text('{"form')
    assert "train it again" in call("decode", "-m", arcturan, TEXT).stderr
    assert call("train", "arcturan", "-o", arcturan).returncode == 0


@pytest.fixture
def decoding(smt_command, arcturan, tmp_path):
    (tmp_path / "big").write_text(f"{TEXT}\n" * 500_000)
    command = [*smt_command, "decode", "-m", arcturan, "-i", tmp_path / "big"]
    with subprocess.Popen(command, stdout=-1, stderr=-1) as process:
        assert process.stdout.readline()
        yield process
        process.kill()


@posix_only
def test_a_closed_pipe_ends_quietly(decoding):
    decoding.stdout.close()
    assert decoding.wait(30) == 141
    assert b"Error" not in decoding.stderr.read()


@posix_only
def test_ctrl_c_stops_decoding(decoding):
    decoding.send_signal(signal.SIGINT)
    _, said = decoding.communicate(timeout=10)
    assert (decoding.returncode, b"Traceback" in said) == (130, False)


# Forking from a warm process puts each signal inside the work, and not in Python's start-up.
INTERRUPTER = """
import os, signal, sys, time
import smt, smt.cli
from smt.core import store

name, moments, model = sys.argv[1], sys.argv[2].split(), sys.argv[3]
text = "totat nnat forat arrat mat bat."
answers = {smt.load(model).translate(text), smt.train("arcturan", order=3).translate(text)}
real_save = store.save

def train(order, moment):
    saving, begun = os.pipe()
    if not (child := os.fork()):
        store.save = lambda *arguments: (os.write(begun, b"."), real_save(*arguments), os._exit(0))
        smt.cli.smt(["train", "arcturan", "-q", "-o", model, "--order", order])
    if moment is None or moment > 0:
        os.read(saving, 1)
    start = time.monotonic()
    if moment is not None:
        time.sleep(abs(moment) * (seconds if moment > 0 else 0.02))
        os.kill(child, getattr(signal, name))
    status = os.waitpid(child, 0)[1]
    return time.monotonic() - start, status

seconds, _ = train("3", None)
for n, moment in enumerate(moments):
    print(train("23"[n % 2], float(moment))[1] != 0, flush=True)
    assert smt.load(model).translate(text) in answers
train("2", None)
"""


@posix_only
@pytest.mark.parametrize(("name", "times"), [("SIGKILL", 20), ("SIGINT", 6)])
def test_stopping_train_at_any_moment_leaves_a_usable_model(arcturan, corpora, name, times):
    chance = random.Random(1)  # moments below 0 fall in training, and the rest while saving
    moments = " ".join(str(chance.uniform(-0.3, 1)) for _ in range(times))
    command = [sys.executable, "-c", INTERRUPTER, name, moments, arcturan]
    done = subprocess.run(command, capture_output=True, text=True, cwd=corpora.parent, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "True" in done.stdout.split()
    assert len(list(arcturan.iterdir())) == 2


@posix_only
@pytest.mark.parametrize(
    "arguments",
    ["train arcturan --order 3 -o {}", "train arcturan -o new", "export phrases -m {} -o old"],
)
def test_a_full_disk_changes_nothing(smt_command, arcturan, tmp_path, snapshot, arguments):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / "old").write_text("an earlier export")
    smt.train("arcturan", order=3)  # so that no kernel has to be cached under the limit
    before = snapshot(tmp_path)
    command = [*smt_command, *arguments.format(arcturan.name).split()]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=tmp_path, preexec_fn=limit_files
    )
    assert (done.returncode, done.stderr.count("Error: Cannot")) == (1, 1), done.stderr
    assert snapshot(tmp_path) == before
