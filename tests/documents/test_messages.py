import json

from hypothesis import given
from hypothesis import strategies as st

from smt.documents.reading import open_document
from tests.documents.harness import WORDS, check_translated, check_unchanged, quick

VALUES = st.recursive(
    st.lists(WORDS | st.sampled_from(["a <0>red</0> z", "a <1/>"])).map(" ".join)
    | st.integers()
    | st.none(),
    lambda values: st.lists(values) | st.dictionaries(WORDS, values),
    max_leaves=8,
)


def without_text(value):
    if isinstance(value, dict):
        return [(key, without_text(inner)) for key, inner in value.items()]
    if isinstance(value, list):
        return [*map(without_text, value)]
    return str if isinstance(value, str) else value


@quick
@given(st.dictionaries(WORDS, VALUES), st.sampled_from([None, 2]), st.booleans(), st.integers())
def test_any_file(messages, indent, is_ascii, seed):
    data = json.dumps(messages, indent=indent, ensure_ascii=is_ascii).encode()
    check_unchanged(data, "json")
    for written in check_translated(data, "json", seed=seed):
        assert without_text(json.loads(written)) == without_text(messages)


def test_flutters_locale_is_the_drafts():
    data = b'{"@@locale": "en", "a": "door"}'
    check_unchanged(data, "json", target="pt-BR")
    written = open_document(data, "json", target="pt-BR").write(["porta"])
    assert written == b'{"@@locale": "pt_BR", "a": "porta"}'
