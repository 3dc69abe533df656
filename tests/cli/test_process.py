"""Signals, closed streams, and shells that expand nothing."""

import os
import signal
import subprocess
import sys

import pytest

import smt.cli
from smt.cli import options

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and descriptors")

# `smt eval` is given other work: to be signalled while it writes a file or a model.
SIGNALLED = """
import os, pathlib, signal, sys
import smt.cli, smt.cli.eval
from smt.core import store
from smt.corpus.output import open_output

number, work, path = int(sys.argv[1]), sys.argv[2], sys.argv[3]

class Dropped:
    def __del__(self):
        signal.raise_signal(number)

def signal_again(file, unlink=pathlib.Path.unlink, **options):
    signal.raise_signal(number)
    unlink(file, **options)

def run(**_):
    if work == "model":
        os.fsync = lambda _: signal.raise_signal(number)
        return store.save(path, "aligner", {})
    with open_output(path) as file:
        if work == "twice":
            pathlib.Path.unlink = signal_again
        Dropped() if work == "del" else signal.raise_signal(number)
        file.write("finished")

signal.signal(number, signal.SIG_IGN if work == "ignored" else signal.SIG_DFL)
smt.cli.eval.command.callback = run
sys.argv[1:] = ["eval"]
smt.cli.main()
"""


@posix_only
@pytest.mark.parametrize(
    ("name", "work"),
    [
        *(("SIGTERM", work) for work in ("file", "model", "twice", "del")),
        *(("SIGHUP", work) for work in ("file", "ignored")),
        ("SIGINT", "del"),
    ],
)
def test_a_signal_stops_the_command_and_leaves_no_draft(corpora, tmp_path, name, work):
    number = getattr(signal, name).value
    command = [sys.executable, "-c", SIGNALLED, str(number), work, tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=corpora.parent)
    status = 0 if work == "ignored" else 130 if name == "SIGINT" else -number
    assert (done.returncode, done.stderr) == (status, "")
    assert [path.name for path in tmp_path.iterdir()] == ["out"] * (work == "ignored")


@posix_only
@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_closed_stream_is_like_the_null_device(smt_command, umbu_ungu, tmp_path, closed):
    command = ["sh", "-c", f'exec "$@" {closed}', "sh", *smt_command, "decode", "-m", umbu_ungu]
    for arguments in ([], ["35", "-o", tmp_path / "out"]):
        done = subprocess.run([*command, *arguments], input=b"35\n", capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "out").read_text() == smt.load(umbu_ungu).translate("35") + "\n"


@posix_only
def test_training_outlives_the_reader_of_its_messages(smt_command, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    command = [*smt_command, "train", "arcturan", "-o", tmp_path]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=writer)
    os.close(writer)
    assert (done.returncode, b"3 of 3 exact" in done.stdout) == (0, True)


def test_on_windows_paths_are_expanded_and_text_is_not(call, tmp_path, monkeypatch):
    monkeypatch.setattr(options, "_SHELL_EXPANDS", False)
    for name in ("HOME", "USERPROFILE", "PLACE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("text.de", "text.en", "text[1]", "text1"):
        (tmp_path / name).touch()

    def parsed(command, *arguments):
        return smt.cli.smt.get_command(None, command).make_context(command, [*arguments]).params

    given = parsed("decode", "-m", "~/m", "-i", "$PLACE/*.de", "-o", "text[1]", "~", "$PLACE", "*")
    assert {tmp_path / "m", tmp_path / "text.de", options.Path("text[1]")} <= set(given.values())
    assert given["text"] == ("~", "$PLACE", "*")
    assert parsed("train", "~/text.*")["corpus"] == (tmp_path / "text.de", tmp_path / "text.en")
    assert "matches 2 files" in call("decode", "-i", "text.*").stderr
