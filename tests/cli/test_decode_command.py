import os
import shutil
import subprocess
import sys
import threading

import pytest

import smt
from smt.corpus import open_for, read_runs

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and terminals")
TEXT = "totat nnat forat arrat mat bat."


def test_lines_out_equal_lines_in(call, arcturan):
    lines = ["", TEXT, " ", "a\rb", "c\u2028d", "<s> ||| </s>", ""]
    done = call("decode", "-m", arcturan, stdin="\n".join(lines) + "\n")
    assert done.stdout.count("\n") == len(lines)
    assert done.stdout.split("\n")[1] == smt.load(arcturan).translate(TEXT)


def test_lines_that_end_in_cr_alone_are_pointed_out(call, arcturan):
    assert "CR alone" in call("decode", "-m", arcturan, stdin="wat\rnnat\r").stderr
    assert not call("decode", "-m", arcturan, stdin="wat\rnnat\n").stderr


def test_an_argument_that_is_not_text_is_refused(call, arcturan):
    assert "not UTF-8" in call("decode", "-m", arcturan, "gr\udcfcn").stderr


def test_a_line_on_a_pipe_is_answered_before_the_next_comes(smt_command, arcturan, challenge):
    command = [*smt_command, "decode", "-m", arcturan]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, bufsize=1) as process:
        for source, target in zip(*(text.splitlines(True) for text in challenge), strict=True):
            for times in (1, 300):
                process.stdin.write(source * times)
                process.stdin.flush()
                assert [process.stdout.readline() for _ in range(times)] == [target] * times


@posix_only
def test_a_pipe_gives_all_that_has_arrived_as_one_run(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    answered = threading.Event()

    def write():
        with pipe.open("wb", buffering=0) as file:
            file.write(b"one\ntwo\nthr")
            answered.wait()
            file.write(b"ee\n" + b"and a great many more\n" * 100_000)

    threading.Thread(target=write, daemon=True).start()
    runs = read_runs(pipe)
    assert next(runs) == ["one", "two"]
    answered.set()
    rest = list(runs)
    assert (rest[0][0], sum(map(len, rest))) == ("three", 100_001)
    assert len(rest) < 1000


@posix_only
@pytest.mark.parametrize(("output", "has_bar"), [(["-o", "out"], True), ([], False)])
def test_a_bar_never_shares_a_terminal_with_results(arcturan, corpora, tmp_path, output, has_bar):
    (tmp_path / "in").write_text(f"{TEXT}\n" * 3)
    at_once = "import smt.cli, smt.core.report as r; r._BAR_DELAY_SECONDS = -1; smt.cli.main()"
    command = [sys.executable, "-c", at_once, "decode", "-m", arcturan, "-i", "in", *output]
    environment = os.environ | {"PYTHONPATH": str(corpora.parent), "TERM": "xterm"}
    screen, terminal = os.openpty()
    subprocess.run(command, stdout=terminal, stderr=terminal, cwd=tmp_path, env=environment)
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert (b"Translating" in shown, b"100%" in shown) == (has_bar, has_bar)
    assert (b"wiwok" in shown) != has_bar


@pytest.fixture
def renamed(corpora, tmp_path):
    """Arcturan under other language codes."""

    def corpus(source, target):
        (folder := tmp_path / f"{source}-{target}").mkdir()
        for old, new in (("arcturan", source), ("centauri", target)):
            shutil.copy(corpora / f"arcturan/train.{old}", folder / f"train.{new}")
        return folder

    return corpus


@pytest.mark.parametrize("languages", [("de", "en"), ("shp", "bzd")])
@pytest.mark.parametrize(
    "glossary",
    [
        "{0}\t{1}\ntotat\tzork\n",
        "{1}\t{0}\nzork\ttotat\n",
        "fr\t{1}\t{0}\nchat\tzork\ttotat\n",
        "totat\tzork\n",
    ],
)
def test_a_glossary_is_read_in_the_direction_of_the_model(
    call, renamed, tmp_path, languages, glossary
):
    (tmp_path / "terms.tsv").write_text(glossary.format(*languages))
    corpus = renamed(*languages)
    call("train", corpus, "-o", "plain")
    call("train", corpus, "-o", "taught", "--glossary", "terms.tsv")
    assert smt.load(tmp_path / "taught").terms == [("totat", "zork")]
    assert "zork" in call("decode", "-m", "plain", "--glossary", "terms.tsv", TEXT).stdout


def test_piped_test_pairs_are_turned_round_and_never_lost(call, renamed):
    call("train", renamed("de", "en"))
    source, target = "at-voon bichat dat.", "ok-voon ororok sprok."
    for pairs in (f"en\tde\n{target}\t{source}\n", f"fr\tit\n{source}\t{target}\n"):
        done = call("eval", "-", stdin=pairs)
        assert "exact = 1 of 1" in done.stdout
        assert ("not from de to en" in done.stderr) == pairs.startswith("fr")


def test_a_folder_is_read_in_the_direction_of_the_model(corpora):
    backwards = smt.train("arcturan", source="centauri")
    assert next(open_for(backwards, corpora / "arcturan").pairs())[0].startswith("ok-voon")
    with pytest.raises(smt.SmtError, match="against the model's direction"):
        open_for(backwards, "arcturan", source="arcturan")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("decode 20 --glossary terms.tsv", 2, "Leave out --glossary"),
        ("decode 20 --beam 3", 0, "Ignoring --beam"),
        ("eval umbu-ungu --tokenized", 0, "Ignoring --tokenized"),
        ("eval umbu-ungu --gold-reversed", 2, "Leave out --gold-reversed"),
        ("suggest --json", 2, "Leave out --json"),
    ],
)
def test_no_option_is_silently_lost_on_a_numeral_model(call, umbu_ungu, arguments, status, said):
    done = call(*arguments.split(), "-m", umbu_ungu)
    assert done.returncode == status
    assert said in done.stderr


def test_suggest_gives_a_reason_after_a_tab(call, arcturan, umbu_ungu):
    done = call("suggest", "-m", arcturan, "-n", "1", stdin="1\tzog\nwat\n" * 2)
    assert done.stdout == "1 zog\tnew word “zog” (2 in the pool)\n"
    numbers = call("suggest", "-m", umbu_ungu, "-n", "3").stdout.splitlines()
    assert [line.split("\t")[0].isdigit() for line in numbers] == [True] * 3
