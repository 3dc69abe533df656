"""Language tags and names, as they appear in headers, file names and options."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from smt.core.errors import InputError

# Every ISO 639-1 code. The widely translated languages also have their other names.
_LANGUAGES = """
    aa ab ae af/afr/afrikaans ak am/amh/amharic an ar/ara/arabic as av ay/aym/aymara
    az/aze/azerbaijani ba be/bel/belarusian bg/bul/bulgarian bi bm bn/ben/bengali bo/bod/tibetan
    br/bre/breton bs/bos/bosnian ca/cat/catalan ce ch co cr cs/ces/cze/czech cu cv cy/cym/welsh
    da/dan/danish de/deu/ger/german/deutsch dv dz ee el/ell/gre/greek en/eng/english
    eo/epo/esperanto es/spa/spanish/español et/est/estonian eu/eus/basque fa/fas/persian ff
    fi/fin/finnish fj fo fr/fra/fre/french/français fy ga/gle/irish gd gl/glg/galician
    gn/grn/guarani gu/guj/gujarati gv ha/hau/hausa he/heb/hebrew hi/hin/hindi ho hr/hrv/croatian ht
    hu/hun/hungarian hy/hye/armenian hz ia id/ind/indonesian ie ig/ibo/igbo ii ik io
    is/isl/icelandic it/ita/italian/italiano iu ja/jpn/japanese jv/jav/javanese ka/kat/georgian kg
    ki kj kk/kaz/kazakh kl km/khm/khmer kn/kan/kannada ko/kor/korean kr ks ku/kur/kurdish kv kw ky
    la/lat/latin lb lg li ln lo/lao lt/lit/lithuanian lu lv/lav/latvian mg mh mi/mri/maori
    mk/mkd/macedonian ml/mal/malayalam mn/mon/mongolian mr/mar/marathi ms/msa/malay mt/mlt/maltese
    my/mya/burmese na nb/nob nd ne/nep/nepali ng nl/nld/dut/dutch/nederlands nn/nno
    no/nor/norwegian nr nv ny oc oj om or os pa/pan/punjabi pi pl/pol/polish ps/pus/pashto
    pt/por/portuguese/português qu/que/quechua rm rn ro/ron/romanian ru/rus/russian rw sa sc sd se
    sg si/sin/sinhala sk/slk/slovak sl/slv/slovenian sm sn so/som/somali sq/sqi/albanian
    sr/srp/serbian ss st su/sun/sundanese sv/swe/swedish sw/swa/swahili ta/tam/tamil te/tel/telugu
    tg th/tha/thai ti tk tl/tgl/tagalog tn to tr/tur/turkish ts tt tw ty ug uk/ukr/ukrainian
    ur/urd/urdu uz/uzb/uzbek ve vi/vie/vietnamese vo wa wo xh/xho/xhosa yi yo/yor/yoruba za
    zh/zho/chi/chinese zu/zul/zulu
"""
_CODE_OF = {name: names[:2] for names in _LANGUAGES.split() for name in names.split("/")}
# Codes that have been replaced, and that Java, Android or older catalogues still write.
_NEWER_CODE = {"no": "nb", "iw": "he", "in": "id", "ji": "yi", "mo": "ro", "tl": "fil"}
_SUBTAGS = re.compile(r"(-[a-z]{4})?(-[a-z]{2}|-\d{3})?")
_SCRIPT = re.compile(r"-[a-z]{4}\b")
_QUALIFIED = re.compile(r"([^()]+?) ?\(([^()]+)\)")
# Other ways to say which script is meant: gettext's modifiers, and the regions of Chinese.
_SCRIPT_OF = {
    "@latin": "-latn",
    "@cyrillic": "-cyrl",
    "-simplified": "-hans",
    "-traditional": "-hant",
}
_CHINESE_SCRIPTS = {"-cn": "-hans", "-sg": "-hans", "-tw": "-hant", "-hk": "-hant", "-mo": "-hant"}


class Choice(NamedTuple):
    """The languages or columns that the user asked for, or that a file turned out to have."""

    source: str | None = None
    target: str | None = None


def _parts(name: str) -> tuple[str, str]:
    """The language and its subtags, in one spelling: `English (US)` gives `en`, `-us`."""
    tag = name.strip().casefold().replace("_", "-")
    if qualified := _QUALIFIED.fullmatch(tag):
        outer, inner = qualified.groups()
        # `German (de-AT)` and `de-AT (German)` say it twice.
        is_twice = _parts(outer)[0] == _parts(inner)[0]
        tag = (inner if "-" in inner else outer) if is_twice else f"{outer}-{inner}"
    language = re.split("[-@]", tag)[0]
    code, subtags = _CODE_OF.get(language, language), tag.removeprefix(language)
    return code, _SCRIPT_OF.get(subtags, subtags)


def _tag(name: str) -> str:
    language, subtags = _parts(name)
    return language + (_CHINESE_SCRIPTS.get(subtags, "") if language == "zh" else "") + subtags


def language_of(name: str) -> str:
    return _parts(name)[0]


def are_one_language(first: str, second: str) -> bool:
    """Whatever their regions and scripts."""
    return len({_NEWER_CODE.get(code, code) for code in map(language_of, (first, second))}) == 1


@lru_cache(1024)
def without_region(name: str) -> str:
    """The language and any script: `en-GB` gives `en`, and `sr_Latn_RS` gives `sr-Latn`."""
    language = language_of(name)
    script = _SCRIPT.match(_tag(name), len(language))
    return language + (script[0].title() if script else "")


def has_region(name: str) -> bool:
    return _tag(name) != without_region(name).lower()


def is_language(name: str) -> bool:
    language, subtags = _parts(name)
    # Anything may follow a language's full name in brackets, but `be (verb)` is a word.
    qualified = _QUALIFIED.fullmatch(name.strip())
    if qualified and len(qualified[1]) > 3:
        return language in _CODE_OF
    is_tag = _SUBTAGS.fullmatch(subtags) and not (qualified and _SCRIPT.match(subtags))
    return language in _CODE_OF and bool(is_tag)


def standard_tag(name: str) -> str:
    """BCP 47's spelling: `pt-BR` for `pt_br`, `de` for `German`. Other names stay as they are."""
    language, subtags = _parts(name)
    if not (re.fullmatch("[a-z]{2,3}", language) and (found := _SUBTAGS.fullmatch(subtags))):
        return name
    script, region = found.groups("")
    return language + script.title() + region.upper()


def matching(wanted: str, names: Sequence[str]) -> list[int]:
    """Where the names that best fit `wanted` are. `en` and `en-US` fit, unless one is exact.

    `sr` does not fit `sr-Latn`, which asks for a script.
    """
    tag, tags = _tag(wanted), [_tag(name) for name in names]
    language, subtags = _parts(wanted)
    least = without_region(wanted).lower() if _SCRIPT.match(subtags) else language

    def is_broader(n: int) -> bool:
        # A region that is spelled out, as in `English (Canada)`, cannot be compared with a code.
        is_spelled_out = not _SUBTAGS.fullmatch(_parts(names[n])[1]) and is_language(names[n])
        other = language_of(names[n]) if is_spelled_out else tags[n]
        return bool(other) and other.startswith(least) and tag.startswith(other + "-")

    return (
        [n for n, name in enumerate(names) if name.strip() == wanted]
        or [n for n, other in enumerate(tags) if other == tag]
        or [n for n, other in enumerate(tags) if other.startswith((tag + "-", tag + "@"))]
        or [n for n in range(len(names)) if is_broader(n)]
    )


def choose(where: str, found: Sequence[str], wanted: Choice, usual: Choice) -> tuple[str, str]:
    """The source and target among the languages `found`. `usual` is what the data suggests."""
    listed = ", ".join(found[:40])
    source, target = (_find(where, name, found) if name else None for name in wanted)
    hints = [found[n] for name in usual if name for n in matching(name, found)[:1]]
    if source is None and usual.source:
        source = next((name for name in hints if name != target), None)
    if target is None and usual.target:
        target = next((name for name in reversed(hints) if name != source), None)
    rest = [name for name in found if name not in (source, target)]
    if len(rest) == 1 and (source or target):
        source, target = source or rest[0], target or rest[0]
    if len(found) < 2:
        raise InputError(f"{where} has only the language {listed}. A corpus needs two.")
    if source is None or target is None:
        source = source or rest.pop(0)
        raise InputError(
            f"{where} has the languages {listed}. Say which way to translate, "
            f"for example with --source {source} --target {target or rest[0]}."
        )
    if source == target:
        raise InputError(f"--source and --target both name {source}. {where} has {listed}.")
    return source, target


def are_other_languages(own: Choice, found: Choice) -> bool:
    codes = [language_of(name) for name in (*own, *found) if name and is_language(name)]
    return len(codes) == 4 and codes[:2] != codes[2:]


def is_reversed(wanted: Choice, found: Choice) -> bool:
    """Whether the options ask for the other direction of a pair of languages."""
    names = [found.source or "", found.target or ""]
    source, target = (matching(name, names) if name else [] for name in wanted)
    return (source == [1] and target != [1]) or (target == [0] and source != [0])


def _find(where: str, wanted: str, found: Sequence[str]) -> str:
    fits = [found[n] for n in matching(wanted, found)]
    if len(fits) == 1:
        return fits[0]
    problem = f"more than one kind of {wanted}" if fits else f"no language {wanted}"
    raise InputError(
        f"{where} has {problem}. Give --source and --target from: {', '.join(found[:40])}."
    )
