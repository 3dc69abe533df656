"""What each endpoint answers. Every function here takes a request's fields and gives JSON."""

from smt.core.errors import InputError, ModelError, OutputError
from smt.core.report import log
from smt.documents.html import translate_fragment
from smt.serve.catalogue import Catalogue
from smt.serve.codes import listed_codes
from smt.serve.fields import Fields, RefusedError

MOST_ALTERNATIVES = 10
MOST_EXPLAINED_CHARACTERS = 2000
MOST_COMPLETED_CHARACTERS = 10_000


def languages(catalogue: Catalogue) -> object:
    """Weblate uses a pair only if both of its languages are listed."""
    targets: dict[str, list[str]] = {}
    for service in catalogue.translating:
        for code in listed_codes(service.source):
            targets.setdefault(code, []).extend(listed_codes(service.target))
        for code in listed_codes(service.target):
            targets.setdefault(code, [])
    return [
        {"code": code, "name": code, "targets": sorted(set(found) - {code})}
        for code, found in targets.items()
    ]


def translate(catalogue: Catalogue, fields: Fields) -> object:
    """LibreTranslate's POST /translate."""
    texts, source, target = fields.texts("q"), fields.text("source"), fields.text("target")
    alternatives = fields.count("alternatives", MOST_ALTERNATIVES)
    if (text_format := fields.text("format", "text")) not in ("text", "html"):
        raise InputError("format must be text or html.")
    reply: dict[str, list[object]] = {}
    if source.lower() == "auto":
        confidence, service = catalogue.detect(texts, target)[0]
        detected = {"confidence": confidence, "language": service.source}
        reply["detectedLanguage"] = [detected] * len(texts)
    elif (texts, source, target) == (["test"], "en", "de") and not catalogue.has(source, target):
        # Weblate saves its settings only if this succeeds, whatever languages are listed.
        return {"translatedText": fields.values["q"]}
    else:
        service = catalogue.find(source, target)

    if text_format == "html":
        ranked = [[translate_fragment(text, service.translate)] for text in texts]
    else:
        ranked = [service.ranked(text, 1 + alternatives) for text in texts]
    reply["translatedText"] = [best for best, *_ in ranked]
    if alternatives:
        reply["alternatives"] = [others for _, *others in ranked]
    return reply if fields.is_batch("q") else {name: items[0] for name, items in reply.items()}


def complete(catalogue: Catalogue, fields: Fields) -> object:
    """The translation of one segment that starts with `prefix`."""
    service = catalogue.find(fields.text("source"), fields.text("target"))
    if len(text := fields.text("q")) > MOST_COMPLETED_CHARACTERS:
        raise InputError(
            f"q is over the limit of {MOST_COMPLETED_CHARACTERS:,} characters. "
            "Complete a paragraph at a time."
        )
    return service.complete(text, fields.text("prefix", ""))


def suggest(catalogue: Catalogue, fields: Fields) -> object:
    """LibreTranslate's POST /suggest: `s` is a better translation of `q`."""
    if fields.is_batch("q") or fields.is_batch("s"):
        raise InputError("q and s must each be one text. Send a request for each pair.")
    (text,), (translation,) = fields.texts("q"), fields.texts("s")
    source, target = fields.text("source"), fields.text("target")
    is_named = source.lower() != "auto"
    service = catalogue.find(source, target) if is_named else catalogue.detect([text], target)[0][1]
    try:
        service.learn(text, translation)
    except (ModelError, OutputError) as error:  # Its message has paths, which are not for clients.
        log.error("%s", error)
        raise RefusedError(500, "The server could not keep the suggestion.") from error
    return {"success": True}


def refuse_suggestion(_catalogue: Catalogue, _fields: Fields) -> object:
    raise RefusedError(403, "This server takes no suggestions. Start it with --learn.")


def detect(catalogue: Catalogue, fields: Fields) -> object:
    """LibreTranslate's POST /detect, among the languages that can be translated from."""
    best: dict[str, float] = {}
    for confidence, service in catalogue.detect(fields.texts("q")):
        best.setdefault(service.source, confidence)
    return [{"confidence": confidence, "language": code} for code, confidence in best.items()]


def apertium(catalogue: Catalogue, fields: Fields) -> object:
    """Apertium's GET /translate, as OmegaT sends it."""
    source, bar, target = fields.text("langpair").partition("|")
    if not bar:
        raise InputError("langpair must be two language codes around a bar, as in de|en.")
    translation = catalogue.find(source, target).translate(fields.texts("q")[0])
    return {
        "responseStatus": 200,
        "responseData": {"translatedText": translation},
        "responseDetails": None,
    }


def align(catalogue: Catalogue, fields: Fields) -> object:
    """The links between `q` and its `translation`, or between two lists of them."""
    texts, translations = fields.texts("q"), fields.texts("translation")
    if len(texts) != len(translations):
        raise InputError(f"q has {len(texts)} texts and translation has {len(translations)}.")
    service = catalogue.find_aligner(fields.text("source", ""), fields.text("target", ""))
    replies = [found.as_json() for found in service.align(zip(texts, translations, strict=True))]
    return replies if fields.is_batch("q") else replies[0]


def explain(catalogue: Catalogue, fields: Fields) -> object:
    """For the server's own page: the best few answers, each with its picture."""
    text = " ".join(fields.texts("q", MOST_EXPLAINED_CHARACTERS)[0].split())
    source, target = fields.text("source"), fields.text("target")
    if fields.text("translation", ""):
        translation = " ".join(fields.texts("translation", MOST_EXPLAINED_CHARACTERS)[0].split())
        return [catalogue.find_aligner(source, target).explain_pair(text, translation)]
    return catalogue.find(source, target).explain(text)
