import pytest

pytest.importorskip("httpx")
testclient = pytest.importorskip("starlette.testclient")

from smt.serve import Served, create_app, files  # noqa: E402

PAIR = {"source": "en", "target": "de"}
TEXT, TRANSLATION = "at-voon bichat dat.", "ok-voon ororok sprok."


@pytest.fixture(scope="module")
def client(models):
    app = create_app([Served(models / "arcturan", "en", "de"), models / "umbu-ungu"])
    return testclient.TestClient(app, base_url="http://localhost")


def send(client, name, data, **fields):
    return client.post("/translate_file", data=PAIR | fields, files={"file": (name, data)})


@pytest.mark.parametrize("source", ["en", "auto"])
def test_a_file_comes_back_from_its_address(client, source):
    text = "\r\n--\r\n" * 60 + "{}\r\n"
    reply = send(client, "../a é.txt", text.format(TEXT).encode("utf-16"), source=source)
    download = client.get(reply.json()["translatedFileUrl"])
    assert download.content == text.format(TRANSLATION).encode("utf-16")
    assert (
        download.headers["content-disposition"]
        == "attachment; filename=a__.txt; filename*=utf-8''a%20%C3%A9.txt"
    )
    assert download.headers["content-type"] == "application/octet-stream"
    assert ".po" in client.get("/frontend/settings").json()["supportedFilesFormat"]


@pytest.mark.parametrize(
    ("name", "data", "fields", "cause"),
    [
        ("a.pdf", b"a", {}, "not supported"),
        ("a.json", b"{", {}, "a.json, line 1"),
        ("a.po", b'msgid ""\nmsgstr "Language: fr"', {}, "target language fr"),
        ("a.txt", b"a", {"target": "fr"}, "No model"),
        ("a.txt", b"1", {"source": "digits", "target": "umbu-ungu"}, "numeral model"),
        (None, b"a", {}, "must be a file"),
        ("a.txt", b"a" * ((1 << 20) + 1), {}, "text is over the limit"),
        ("a.txt", b" " * (16 << 20), {}, "request is over the limit"),
    ],
    ids=range(8),
)
def test_mistakes_are_named(client, name, data, fields, cause):
    reply = send(client, name, data, **fields)
    assert reply.status_code == (413 if "limit" in cause else 400)
    assert cause in reply.json()["error"]


def test_a_file_may_be_larger_than_other_requests(client):
    page = f'<img src="data:,{"a" * (2 << 20)}"><p>{{}}'
    reply = send(client, "a.html", page.format(TEXT).encode())
    assert client.get(reply.json()["translatedFileUrl"]).text == page.format(TRANSLATION)


def test_the_guards_apply(client, models):
    url = send(client, "a.txt", TEXT.encode()).json()["translatedFileUrl"]
    assert client.get(url, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert client.get("/download_file/0.a.txt").status_code == 404
    app = create_app([Served(models / "arcturan", "en", "de")], api_key="secret")
    keyed = testclient.TestClient(app)
    assert send(keyed, "a.txt", b"a").status_code == 403
    url = send(keyed, "a.txt", TEXT.encode(), api_key="secret").json()["translatedFileUrl"]
    assert keyed.get(url).text == TRANSLATION


@pytest.mark.parametrize(
    ("limit", "value", "kept"),
    [("MOST_KEPT_BYTES", 5, 2), ("MOST_KEPT_FILES", 1, 1), ("KEPT_SECONDS", 0, 0)],
)
def test_the_oldest_downloads_are_dropped(monkeypatch, limit, value, kept):
    monkeypatch.setattr(files, limit, value)
    downloads = files.Downloads()
    tokens = [downloads.add("a.txt", b"ab") for _ in range(3)]
    assert [token for token in tokens if downloads.find(token)] == tokens[3 - kept :]


def test_a_model_that_names_only_its_target_takes_any_source(models):
    app = create_app([Served(models / "arcturan", "source", "de")])
    assert send(testclient.TestClient(app, "http://localhost"), "a.txt", b"a").status_code == 200
