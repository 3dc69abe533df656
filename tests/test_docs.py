"""The examples in the README and the manual do what they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def shows(output, shown):
    lines = shown.splitlines()
    pattern = "".join(r"(?:.*\n)*" if x.strip() == "..." else re.escape(x) + "\n" for x in lines)
    return re.fullmatch(pattern, output)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/tutorial.md",
        "docs/api.md",
        "docs/learning.md",
        "docs/dictionary.md",
        "docs/fieldwork.md",
    ],
)
def test_examples(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if (its_files := (ROOT / page).with_suffix("")).is_dir():
        shutil.copytree(its_files, tmp_path, dirs_exist_ok=True)
    blocks, names = BLOCK.findall((ROOT / page).read_text(encoding="utf-8")), {}
    assert blocks
    for language, text in blocks:
        if language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, names, page, page, 0)
            assert not doctest.DocTestRunner().run(examples, clear_globs=False).failed
            names = examples.globs
            continue
        for example in re.split(r"^\$ smt ", text, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            done = run(*shlex.split(command))
            assert shows(done.stdout, shown), f"smt {command}\n{done.stdout}"
            assert done.returncode == (shown == "?\n"), done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
