import pytest

from smt.corpus import open_corpus


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(content, name="pairs.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    """The pairs of a file with this content."""
    return lambda content, name="pairs.txt", **options: list(
        open_corpus(saved(content, name), **options).pairs()
    )


@pytest.fixture
def messages(monkeypatch):
    """What the reader says on stderr."""
    said = []
    monkeypatch.setattr("smt.core.report.log.warning", lambda text, *args: said.append(text % args))
    return said
