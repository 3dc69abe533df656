import pytest

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright").expect
expect.set_options(timeout=20_000)


def test_typing_shows_translation_alternatives_and_picture(page, server):
    page.goto(server.url)
    page.locator("#text").press_sequentially("totat nnat quat cat.")
    expect(page.locator('.word[data-side="0"]')).to_have_text(["totat", "nnat", "quat", "cat", "."])
    assert page.inner_text("#best") == "wiwok nok izok stok."
    page.locator(".word", has_text="quat").hover()
    assert page.locator(".word.lit").all_text_contents() == ["quat", "izok"]
    second = page.locator("#alternatives button").nth(1)
    second.click()
    drawn = "".join(page.locator('.word[data-side="1"]').all_text_contents())
    assert page.inner_text("#best") == second.inner_text() != "wiwok nok izok stok."
    assert drawn == second.inner_text().replace(" ", "")


def test_a_numeral_gets_its_tree(page, server):
    page.goto(server.url)
    page.select_option("#pair", label="umbu-ungu → digits")
    page.fill("#text", "tokapu talu")
    expect(page.locator("#best")).to_have_text("48")
    assert {"tokapu", "talu", "24", "2"} <= set(page.locator("#frame text").all_text_contents())


def test_an_aligner_takes_both_sides_and_markup_stays_text(page, server):
    page.goto(server.url)
    page.select_option("#pair", label="es → en (align only)")
    page.fill("#text", "la <img>")
    page.fill("#translation", "the </script>")
    expect(page.locator(".word")).to_have_text(["la", "<img>", "the", "</script>"])
    assert page.locator("img").count() == 0


def test_the_page_asks_for_the_key(page, start_server):
    with start_server(key="secret") as server:
        page.goto(server.url)
        page.fill("#text", "dat")
        expect(page.locator("#note")).to_contain_text("API key")
        page.fill("#api-key", "secret")
        expect(page.locator("#best")).to_have_text("sprok")
