import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote_plus
from urllib.request import urlopen

import pytest
from hypothesis import given
from hypothesis import strategies as st

httpx = pytest.importorskip("httpx")

PAIR = {"source": "arcturan", "target": "centauri"}
TEXT, TRANSLATION = "at-voon bichat dat.", "ok-voon ororok sprok."


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


def translate(client, q, **more):
    response = client.post("/translate", json=PAIR | {"q": q} | more)
    assert response.status_code == 200, response.text
    return response.json()


def test_completion(client):
    def complete(**fields):
        return client.post("/complete", json=PAIR | {"q": f"<1>{TEXT}</1>"} | fields)

    reply = complete(prefix="<1>😀 Ok-voon oro").json()
    assert (reply["completion"], reply["after"]) == ("rok sprok.</1>", "</1>")
    whole = "".join(word["before"] + word["text"] for word in reply["words"]) + reply["after"]
    assert whole == reply["translatedText"] == "<1>😀 Ok-voon ororok sprok.</1>"
    assert all(word["doubtful"] == (word["confidence"] < 0.5) for word in reply["words"])
    assert complete().json()["translatedText"] == f"<1>{TRANSLATION}</1>"
    numerals = {"source": "umbu-ungu", "target": "digits"}
    for bad in (
        {"prefix": 1},
        {"prefix": "a " * 501},
        {"q": "a" * 10_001},
        {"q": [TEXT]},
        numerals,
    ):
        assert complete(**bad).status_code == 400


def test_languages_and_health(client):
    assert {entry["code"]: entry["targets"] for entry in client.get("/languages").json()} == {
        "arcturan": ["centauri"],
        "centauri": [],
        "umbu-ungu": ["digits"],
        "digits": ["umbu-ungu"],
    }
    assert client.get("/health").json() == {"status": "ok"}


def test_a_libretranslate_client_works_unchanged(server):
    api = pytest.importorskip("libretranslatepy").LibreTranslateAPI(server.url)
    assert api.translate(TEXT, "arcturan", "centauri") == TRANSLATION
    assert api.detect("tokapu talu")[0] == {"confidence": 100, "language": "umbu-ungu"}
    assert api.languages()[0]["code"] == "arcturan"


@pytest.mark.parametrize("how", ["json", "data", "params", "files"])
def test_every_way_to_send_fields(client, how):
    fields = PAIR | {"q": f"{TEXT} Ωμέγα"}
    sent = {name: (None, value) for name, value in fields.items()} if how == "files" else fields
    response = client.post("/translate", **{how: sent})
    assert response.json() == {"translatedText": f"{TRANSLATION} Ωμέγα"}
    assert response.headers["content-type"].endswith("charset=utf-8")


def test_many_clients_get_the_text_of_smt_decode(client, run, models, corpora):
    path = corpora / "arcturan" / "test.arcturan"
    expected = run("decode", "-m", models / "arcturan", "-i", path).stdout.splitlines()
    lines = path.read_text().splitlines()
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda line: translate(client, line)["translatedText"], lines * 20)
    assert list(replies) == expected * 20


def test_batches_line_breaks_and_placeholders_keep_their_shape(client):
    reply = translate(client, [f" {TEXT}\r\n\n{TEXT}\n", "", f"[X0X] {TEXT}"])
    assert reply["translatedText"] == [
        f" {TRANSLATION}\r\n\n{TRANSLATION}\n",
        "",
        f"[X0X] {TRANSLATION}",
    ]


def test_alternatives_and_auto(client):
    one = translate(client, "totat nnat quat cat.", source="auto", alternatives=2)
    assert len({one["translatedText"], *one["alternatives"]}) == 3
    assert one["detectedLanguage"] == {"confidence": 100, "language": "arcturan"}
    batch = translate(client, ["totat nnat quat cat."] * 2, source="auto", alternatives="2")
    assert batch == {name: [value] * 2 for name, value in one.items()}


def test_html(client):
    reply = translate(client, '<p class="dat">at-voon <b>bichat</b> dat.</p>', format="html")
    assert reply["translatedText"] == '<p class="dat">ok-voon <b>ororok</b> sprok.</p>'


def test_numerals_both_ways(client):
    read = translate(client, ["tokapu talu", "qqq"], source="umbu-ungu", target="digits")
    written = translate(client, "48", source="digits", target="umbu-ungu")
    assert (read["translatedText"], written["translatedText"]) == (["48", "?"], "tokapu talu")


def test_only_weblates_probe_gets_by_without_a_model(client):
    probe = {"source": "en", "target": "de"}
    assert translate(client, ["test"], **probe) == {"translatedText": ["test"]}
    refused = client.post("/translate", json=probe | {"q": ["tests"]})
    assert refused.status_code == 400
    assert "from en to de. Loaded: arcturan to centauri" in refused.json()["error"]


def test_omegats_request_with_its_bare_bar(server, client):
    query = f"q={quote_plus(TEXT)}&markUnknown=no&langpair=arcturan|centauri&key="
    with urlopen(f"{server.url}/translate?{query}") as response:
        reply = json.load(response)
    assert (reply["responseStatus"], reply["responseData"]) == (
        200,
        {"translatedText": TRANSLATION},
    )
    for agent, status in [("curl", 400), ("Java/17.0.15", 200)]:
        refused = client.get("/translate?q=a&langpair=en|fr", headers={"User-Agent": agent})
        assert (refused.status_code, refused.json()["responseStatus"]) == (status, 400)
        assert "from en to fr" in refused.json()["responseDetails"]


def test_align(client):
    pair = {"q": "la casa", "translation": "the house"}
    links = client.post("/align", json=pair | {"source": "es"}).json()["links"]
    assert [(link["source"], link["target"]) for link in links] == [
        ([0, 2], [0, 3]),
        ([3, 7], [4, 9]),
    ]
    batch = client.post("/align", json=PAIR | {"q": [TEXT, ""], "translation": [TRANSLATION, ""]})
    assert [len(reply["links"]) for reply in batch.json()] == [4, 0]
    too_long = client.post("/align", json=PAIR | pair | {"q": "dat " * 251})
    assert "over 250 tokens" in too_long.json()["error"]
    assert "Give source and target" in client.post("/align", json=pair).json()["error"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"q": ""}, "no q parameter"),
        ({"q": []}, "no q parameter"),
        ({"q": [1]}, "q must be text"),
        ({"q": "\ud800"}, "surrogate"),
        ({"q": "a" * 50_001}, "limit of 50,000 characters"),
        ({"q": [""] * 1001}, "1,000 texts"),
        ({"target": None}, "no target parameter"),
        ({"source": "es", "target": "en"}, "No model is loaded to translate"),
        ({"format": "pdf"}, "text or html"),
        ({"alternatives": 11}, "from 0 to 10"),
    ],
)
def test_mistakes_are_named(client, change, message):
    response = client.post("/translate", content=json.dumps(PAIR | {"q": TEXT} | change))
    assert response.status_code == 400
    assert message in response.json()["error"]


@pytest.mark.parametrize("body", [b"{", b"[]", b"[" * 100_000, b'{"q": "\xff"}', b"q=%ff"], ids=len)
@pytest.mark.parametrize("media_type", ["application/json", "multipart/form-data", "text/plain"])
def test_malformed_bodies_get_400(client, body, media_type):
    response = client.post("/translate", content=body, headers={"Content-Type": media_type})
    assert (response.status_code, list(response.json())) == (400, ["error"])


@given(
    st.sampled_from(["/translate", "/explain", "/align", "/detect", "/complete"]),
    st.sampled_from([PAIR, {"source": "umbu-ungu", "target": "digits"}]),
    st.text() | st.lists(st.text(), max_size=3),
    st.dictionaries(
        st.sampled_from(["translation", "prefix", "format", "alternatives", "source", "api_key"]),
        st.none()
        | st.integers(0, 3)
        | st.sampled_from(["html", "auto", " ", ["a"], {}])
        | st.text(),
    ),
)
def test_no_request_makes_the_server_fail(client, path, pair, q, more):
    assert client.post(path, json=pair | {"q": q} | more).status_code in (200, 400)


@pytest.mark.parametrize("shape", ["#", "&##;", "&#x#;", "#.#", "1e#", "1.5E+#", "[X#X]", "%#$s"])
@pytest.mark.parametrize("digit", "09٩")
def test_thousands_of_digits_fail_nowhere(client, shape, digit):
    digits = digit * 5000
    text = shape.replace("&#", "&!").replace("#", digits).replace("!", "#")
    for pair in (PAIR, {"source": "digits", "target": "umbu-ungu"}, PAIR | {"source": "auto"}):
        translate(client, text, format="html", **pair)
    for name in ("alternatives", "source", "format", "translation"):
        fields = PAIR | {"q": text, name: text}
        for path in ("/translate", "/align"):
            assert client.post(path, json=fields).status_code in (200, 400)
    assert client.post("/translate", content=f'{{"q": {digits}}}').status_code == 400


@pytest.mark.parametrize(
    "name", ["name*" + "9" * 5000 + "=q", "name*=q; name*0=q", "name*=a'b'q"], ids=len
)
def test_odd_multipart_names_get_400(client, name):
    body = f"--b\r\nContent-Disposition: form-data; {name}\r\n\r\na\r\n--b--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert client.post("/translate", content=body, headers=headers).status_code == 400
