import json
import re

import pytest

from smt.illustrate import illustrate
from smt.viz import GoldLinks, Picture, Tree
from smt.viz.page import Numeral, numerals_page, pairs_page

MARKUP = [
    "</script><script>window.hacked=1</script>",
    "<img/src=x/onerror=hacked=1>",
    "<!--",
    "&lt;",
]
SENTENCES = {
    "Japanese": "足利 義満 （ あしかが よしみつ ） は 室町 幕府 の 将軍 で あ る 。",
    "Hindi": "उपभोक्ता सेवा विकसित करना आवश्यक है ।",
    "Arabic": "ذهب الطالب إلى مستشفى New York ( أمس ) .",
    "Hebrew": "הילד נסע אתמול, לניו יורק .",
    "Tamil": "தொள்ளாயிரத்து தொண்ணூற்று ஒன்பது",
    "Russian": "ЖУЖЖАЩИЙ шмель защищающихся",
    "Verse": "Poporomene sipimu mulkupiyemo kélona pumolo MMMMMMMM " * 10,
}
# Labels that leave the picture or meet another. Slanted labels are compared along their slant.
COLLISIONS = """(figure) => {
  const {width, height} = figure.viewBox.baseVal;
  const labels = [...figure.querySelectorAll("text")].map((text) => {
    const box = text.getBBox(), y = text.y.baseVal[0].value;
    const turn = text.transform.baseVal.consolidate()?.matrix ?? figure.createSVGMatrix();
    const corners = [box.x, box.x + box.width].flatMap((x) =>
      [y - 13, y + 4].map((y) => new DOMPoint(x, y).matrixTransform(turn)));
    return {text: text.textContent, corners, axes: [[turn.a, turn.b], [turn.c, turn.d]]};
  });
  const along = ({corners}, [x, y]) => corners.map((corner) => corner.x * x + corner.y * y);
  const before = (a, b, axis) => Math.max(...along(a, axis)) <= Math.min(...along(b, axis));
  const meet = (a, b) => ![...a.axes, ...b.axes].some((u) => before(a, b, u) || before(b, a, u));
  return labels.filter((a) => labels.some((b) => a !== b && meet(a, b))
    || a.corners.some(({x, y}) => x < 0 || y < 0 || x > width || y > height)).map((a) => a.text);
}"""


def picture(source, target, links, **more):
    return Picture(source.split(), target.split(), links, **more)


SMALL = {
    1: picture("the bank", "die Bank", [(0, 0, 0.95), (1, 1, 0.9)], candidates=[(1, 0, 0.1)]),
    2: picture("the bank", "das Ufer ja", [(0, 0, 0.6), (1, 1, 0.55)]),
    7: picture("a banker", "ein Bankier", [(0, 0, 1), (1, 1, 1)]),
}


@pytest.fixture
def show(page, tmp_path):
    """Open HTML as a file, which may ask for nothing else."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def show(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_selector(".frame svg")

    yield show
    assert all(url.endswith("page.html") for url in requests)


def lines(page):
    return page.locator(".card:visible h2 > b").all_inner_texts()


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_pointing_at_a_word_lights_its_links(page, show):
    show(pairs_page(SMALL, "title"))
    page.locator(".word", has_text="bank").first.hover()
    assert texts(page, ".word.lit") == ["bank", "die", "Bank"]
    assert texts(page, ".probability") == [".90", ".10"]
    assert page.locator(".mark.lit").count() == 2
    page.mouse.move(0, 0)
    assert not texts(page, ".lit")


def test_the_matrix_view(page, show):
    show(pairs_page(SMALL, "title"))
    page.get_by_label("Matrix").check()
    cells = page.locator(".card").first.locator(".mark rect")
    assert [cell.get_attribute("opacity") for cell in cells.all()] == ["0.1", "0.95", "0.9"]
    page.locator(".word", has_text="Ufer").hover()
    assert texts(page, ".probability") == [".55"]


def test_search_and_sort(page, show):
    show(pairs_page(SMALL, "title"))
    for query, found in [
        ("BANK", ["1", "2"]),
        ("ank", ["1", "2", "7"]),
        ("bank ufer", ["2"]),
        ("q", []),
    ]:
        page.fill("#search", query)
        assert lines(page) == found
    page.click("#clear")
    page.select_option("#sort", "confidence")
    assert lines(page) == ["2", "1", "7"]


def test_the_keyboard_alone_will_do(page, show):
    show(pairs_page(SMALL, "title"))
    for key in ["/", *["Tab"] * 4, "ArrowRight", "ArrowDown"]:
        page.keyboard.press(key)
    assert texts(page, ".readout")[0] == "Bank → bank 0.90"
    page.keyboard.press("Enter")
    assert lines(page) == ["1", "2"]
    page.keyboard.press("Escape")
    assert lines(page) == ["1", "2", "7"]


def test_the_dictionary_marks_words_and_leads_to_their_sentences(page, show):
    show(pairs_page(SMALL, "title"))
    page.locator(".translation", has_text="ufer").click()
    assert (lines(page), texts(page, ".card:visible .found")) == (["2"], ["bank", "Ufer"])
    page.get_by_label("Ambiguous").check()
    assert texts(page, ".headword bdi") == ["the", "bank"]
    page.get_by_label("Unlinked").check()
    assert texts(page, ".headword bdi") == ["ja"]


def test_the_slider_sharpens_links_and_dictionary_together(page, show):
    show(illustrate("arcturan").html())

    def state():
        share = page.locator("li", has_text="wat×").locator(".translation small").first.inner_text()
        likelihood = re.search(r"−[\d.]+", page.inner_text("#likelihood"))[0]
        return (
            float(share),
            -page.locator(".card").first.locator(".mark").count(),
            -float(likelihood[1:]),
        )

    last = state()
    page.focus("#pass")
    page.keyboard.press("Home")
    assert page.inner_text("#pass-name").startswith("EM pass 1 of")
    assert all(early < late for early, late in zip(state(), last, strict=True))
    page.keyboard.press("End")
    assert state() == last


def test_gold_links_and_figures(page, show):
    wrong = picture("a b", "x y", [(0, 0, 1), (1, 0, 1)], gold=GoldLinks({(0, 0), (1, 1)}))
    right = picture("c", "z", [(0, 0, 1)], gold=GoldLinks({(0, 0)}))
    show(pairs_page({1: right, 2: wrong}, "title", figures={"AER": "33.3%"}))
    kinds = ("right", "wrong", "missed")
    assert [page.locator(f".figure .{kind}").count() for kind in kinds] == [2, 1, 1]
    assert "33.3%" in page.inner_text("header")
    page.select_option("#sort", "errors")
    assert lines(page) == ["2", "1"]


def test_the_theme_follows_the_system_until_it_is_switched(page, show):
    page.emulate_media(color_scheme="dark")
    show(pairs_page(SMALL, "title"))
    scheme = "getComputedStyle(document.body).colorScheme"
    assert page.evaluate(scheme) == "dark"
    page.click("#theme")
    assert page.evaluate(scheme) == "light"


def test_markup_stays_text(page, show):
    links = [(n, n, 1) for n in range(len(MARKUP))]
    show(pairs_page({1: Picture(MARKUP, MARKUP, links)}, MARKUP[0], languages=MARKUP[:2]))
    page.locator(".word").nth(1).click()
    assert texts(page, ".word") == MARKUP * 2
    assert page.inner_text("h1") == MARKUP[0]
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_a_page_of_numerals(page, show):
    numerals = [Numeral(word, f"= {n}", Tree(word, text=word)) for n, word in enumerate(MARKUP, 70)]
    show(numerals_page(numerals, "title"))
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    page.fill("#search", "71")
    assert texts(page, ".card:visible text") == [MARKUP[1]] * 2


@pytest.mark.parametrize("view", ["links", "matrix"])
def test_no_label_overlaps_or_is_clipped_and_page_and_file_agree(page, show, view):
    sentences = list(SENTENCES.values())
    pictures = [
        picture(source, target, [(0, 2, 1), (2, 0, 0.7)])
        for source, target in zip(sentences, [*sentences[1:], sentences[0]], strict=True)
    ]
    boxes = "(labels) => labels.map((label) => Math.round(label.getBBox().x + label.getBBox().y))"
    page.set_viewport_size({"width": 1280, "height": 4000})
    show(pairs_page(dict(enumerate(pictures, 1)), "title", view=view))
    on_page = page.locator(".figure text").evaluate_all(boxes)
    page.goto("about:blank")
    page.set_content("".join(picture.svg(view) for picture in pictures))
    assert [figure.evaluate(COLLISIONS) for figure in page.locator("svg").all()] == [[]] * len(
        pictures
    )
    assert page.locator("text").evaluate_all(boxes) == pytest.approx(on_page, abs=2)


def test_only_pairs_near_the_window_are_painted(page, show):
    show(pairs_page(dict.fromkeys(range(1, 1001), SMALL[1]), "title"))
    assert page.locator(".figure").count() < 100
    page.keyboard.press("End")
    page.wait_for_selector(".card:last-child .figure")


@pytest.mark.parametrize(("pairs", "length", "most"), [(1500, 3, 1000), (300, 250, 299)])
def test_too_much_gives_a_stated_sample_under_3_mb(pairs, length, most):
    words = ["विकसित"] * length
    one = Picture(words, words, [(n, n, 1) for n in range(length)])
    html = pairs_page(dict.fromkeys(range(1, pairs + 1), one), "title")
    kept = json.loads(re.search(r'id="pairs-data">(.*?)</script>', html)[1])
    assert len(html.encode()) < 3e6
    assert most // 2 < len(kept) <= most
    assert kept[-1]["line"] > 0.9 * pairs
    assert f"A sample of {len(kept):,} from {pairs:,} sentence pairs" in html
