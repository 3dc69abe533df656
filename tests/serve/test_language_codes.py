from itertools import product

import pytest

import smt
from smt.core.errors import ModelError


@pytest.fixture(scope="module")
def serving(models):
    from smt.serve import Served
    from smt.serve.catalogue import Catalogue

    model = smt.load(models / "arcturan")
    return lambda *pairs: Catalogue(Served(model, *pair.split(":")) for pair in pairs)


def chosen_by_weblate(catalogue, source, target):
    """The model that a project gets. Weblate shortens its own codes until both are in the list."""
    from smt.serve.protocols import languages

    def shortened(code):
        parts = code.split("_")
        return ["-".join(parts[:n]) for n in range(len(parts), 0, -1)]

    listed = {language["code"] for language in languages(catalogue)}
    for pair in product(shortened(source), shortened(target)):
        if len(listed & set(pair)) == 2:
            return catalogue.translating.index(catalogue.find(*pair))
    return None


@pytest.mark.parametrize(
    ("served", "projects"),
    [
        ("pt_BR", {"pt_BR": 0, "pt": None, "pt_PT": None}),
        ("pt_BR pt_PT", {"pt_BR": 0, "pt_PT": 1, "pt": 1, "pt_AO": 1}),
        ("pt pb", {"pt_BR": 1, "pt_PT": 0}),
        ("de-DE", {"de": 0, "de_AT": 0}),
        ("de-ch DE-de", {"de": 1, "de_CH": 0}),
        ("German fra es-419 fil_PH", {"de": 0, "fr": 1, "es": 2, "es_419": 2, "fil": 3}),
        ("zh-CN", {"zh_Hans": 0, "zh_Hans_SG": 0, "zh_Hant": None}),
        ("zh_HK zh_TW zh", {"zh_Hant_HK": 0, "zh_Hant": 1, "zh_Hans": 2}),
        ("sr@latin", {"sr_Latn": 0, "sr": None}),
        ("sr-latn-rs sr ca ca@valencia", {"sr_Latn": 0, "sr": 1, "ca": 2, "ca@valencia": 3}),
        ("no iw", {"nb_NO": 0, "he": 1}),
        ("en-GB", {"en_GB": 0}),
    ],
)
@pytest.mark.parametrize("english", ["en", "en_US", "English", "English (United States)"])
def test_weblate_finds_each_model_and_so_does_its_own_code(serving, english, served, projects):
    catalogue = serving(*(f"{english}:{code}" for code in served.split()))
    assert {code: chosen_by_weblate(catalogue, "en", code) for code in projects} == projects
    assert [catalogue.find(english, code) for code in served.split()] == catalogue.translating


def test_codes_as_other_clients_spell_them(serving):
    catalogue = serving("en:zh", "en:pt-BR", "en:de", "en:de-CH")
    served = {"zh-cn": "zh-Hans", "pb": "pt-BR", "pt": "pt-BR", "DE": "de", "de_CH": "de-CH"}
    assert {asked: catalogue.find("en_US", asked).target for asked in served} == served
    assert not any(catalogue.has("en", asked) for asked in ("zh-Hant", "zt", "pt-PT"))


def test_two_models_cannot_have_one_pair_of_languages(serving):
    with pytest.raises(ModelError, match="-m de:en=PATH"):
        serving("en:pt_BR", "English:pb")
