import shutil

import pytest

pytest.importorskip("httpx")
testclient = pytest.importorskip("starlette.testclient")

import smt  # noqa: E402
from smt.serve import Served, create_app  # noqa: E402

FIELDS = {"q": "zorp dat.", "s": "Blick sprok.", "source": "en", "target": "de"}


@pytest.fixture
def model(models, tmp_path):
    return shutil.copytree(models / "arcturan", tmp_path / "model")


def client_of(model, *others, **options):
    app = create_app([Served(model, "en", "de"), *others], **options)
    return testclient.TestClient(app, base_url="http://localhost")


def test_a_suggestion_is_on_disk_and_in_use_by_the_reply(model):
    client = client_of(model, learn=True)
    assert client.get("/frontend/settings").json()["suggestions"]
    assert client.post("/suggest", data=FIELDS).json() == {"success": True}
    assert client.post("/translate", json=FIELDS).json() == {"translatedText": FIELDS["s"]}
    assert smt.load(model).memory.taught == ((FIELDS["q"], FIELDS["s"]),)


@pytest.mark.parametrize(
    ("options", "fields", "headers", "status"),
    [
        ({"learn": False}, {}, {}, 403),
        ({"api_key": "secret"}, {}, {}, 403),
        ({}, {}, {"Origin": "http://example.org"}, 403),
        ({}, {"s": " "}, {}, 400),
        ({}, {"q": ["a"]}, {}, 400),
        ({}, {"s": "a" * 50_001}, {}, 400),
        ({}, {"target": "fr"}, {}, 400),
        ({}, {"source": "digits", "target": "umbu-ungu"}, {}, 400),
    ],
)
def test_a_refused_suggestion_teaches_nothing(model, models, options, fields, headers, status):
    others = [models / "umbu-ungu"] * ("source" in fields)
    client = client_of(model, *others, **{"learn": True} | options)
    assert client.post("/suggest", json=FIELDS | fields, headers=headers).status_code == status
    assert not smt.load(model).memory.taught


def test_a_suggestion_that_cannot_be_kept_is_not_learned(model):
    client = client_of(model, learn=True)
    (model / "learned.jsonl").write_text("damaged\n")
    reply = client.post("/suggest", json=FIELDS)
    assert reply.status_code == 500 and str(model) not in reply.text
    assert client.post("/translate", json=FIELDS).json()["translatedText"] != FIELDS["s"]
