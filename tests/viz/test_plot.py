import shutil
import subprocess

import pytest

from smt.core.errors import OutputError
from smt.viz import Picture, Tree

matplotlib = pytest.importorskip("matplotlib")


@pytest.fixture
def pdf_words(tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF back needs pdftotext")

    def read(drawing, **options):
        try:
            drawing.save(tmp_path / "out.pdf", **options)
        except OutputError as error:
            pytest.skip(str(error))
        command = ["pdftotext", "-raw", "-enc", "UTF-8", tmp_path / "out.pdf", "-"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
        assert not done.stderr
        return done.stdout.split()

    return read


@pytest.mark.parametrize("view", ["links", "matrix"])
@pytest.mark.parametrize(
    "sentence", [r"$x^2$ </script> \frac{ (a) office kélona", "幼名 を 春王", "उपभोक्ता सेवा विकसित"]
)
def test_a_pdf_holds_its_words_as_text(pdf_words, sentence, view):
    picture = Picture(["source"], sentence.split(), [(0, 0, 1)])
    assert pdf_words(picture, view=view) == ["source", *sentence.split()]


def test_a_tree_can_be_a_pdf(pdf_words):
    tree = Tree("×", [Tree("24", text="tokapu"), Tree("2", text="talu")])
    assert sorted(pdf_words(tree)) == ["2", "24", "talu", "tokapu", "×"]


@pytest.mark.parametrize("view", ["links", "matrix"])
def test_nothing_touches_the_edge_of_a_png(tmp_path, view):
    from matplotlib.image import imread

    Picture(["WWWWWWWW"] * 14, ["mulkupiyemo", "\x07"] * 7, [(0, 9, 1)]).save(
        tmp_path / "a.png", view
    )
    pixels = imread(tmp_path / "a.png")
    assert pixels.min() < 0.5
    pixels[9:-9, 9:-9] = 1
    assert pixels.min() == 1


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_files_are_repeatable_whatever_the_users_matplotlibrc(tmp_path, name):
    picture = Picture(["a"], ["x"], [(0, 0, 1)])
    picture.save(tmp_path / name)
    first = (tmp_path / name).read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        picture.save(tmp_path / name)
    assert (tmp_path / name).read_bytes() == first


@pytest.mark.parametrize(
    ("word", "message"),
    [("सेवा", "Devanagari script.*Noto Sans Devanagari"), ("春", "Han script.*Noto Sans CJK")],
)
def test_a_script_with_no_font_is_named_with_a_font_for_it(tmp_path, monkeypatch, word, message):
    from matplotlib import font_manager

    bundled = [font for font in font_manager.fontManager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", bundled)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.raises(OutputError, match=message):
        Picture(["service"], [word], []).save(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())
