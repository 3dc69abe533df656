"""Fixtures for the tests that drive a real browser."""

import pytest

from bench.chromium import chromium, find_chromium


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright", reason="browser tests need the package playwright")
    if not find_chromium():
        pytest.skip("browser tests need chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page on which no script may fail."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(20_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors, errors
