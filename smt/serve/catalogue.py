"""The services that are loaded, and which of them a request's language codes mean."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from smt.core.errors import InputError, ModelError
from smt.corpus.languages import is_language, matching
from smt.serve.codes import is_usual_region, standard_code
from smt.serve.services import AlignerService, ModelLike, Service, services_of

Kind = TypeVar("Kind", bound=Service)


class Catalogue:
    def __init__(self, models: Iterable[ModelLike]) -> None:
        self.services = [service for model in models for service in services_of(model)]
        self.translating = [service for service in self.services if service.translates]
        self.aligning = [
            service for service in self.services if isinstance(service, AlignerService)
        ]
        if not self.services:
            raise ModelError("There is no model to serve. Name one with -m.")
        pairs = [[code.lower() for code in _codes(service)] for service in self.services]
        if repeated := next((pair for pair in pairs if pairs.count(pair) > 1), None):
            raise ModelError(
                f"Two models would be served as {':'.join(repeated)}. "
                "Give each its own language codes, as in -m de:en=PATH."
            )

    def has(self, source: str, target: str) -> bool:
        return bool(_fitting(self.translating, source, target))

    def find(self, source: str, target: str) -> Service:
        return _fitting_or_refuse(self.translating, "translate", source, target)[0]

    def find_aligner(self, source: str, target: str) -> AlignerService:
        """Either language may be empty, as long as one model is meant."""
        found = _fitting_or_refuse(self.aligning, "align", source, target)
        if len(found) > 1 and not (source and target):
            raise InputError(f"Give source and target, from: {_listed(found)}.")
        return found[0]

    def detect(self, texts: Sequence[str], target: str = "") -> list[tuple[float, Service]]:
        """The services into `target` by the percentage of the words that each knows, best first."""
        text = " ".join(texts)
        found = _fitting_or_refuse(self.translating, "translate", "", target)
        scored = [(round(100 * service.familiarity(text), 1), service) for service in found]
        return sorted(scored, key=lambda scored: -scored[0])


def _codes(service: Service) -> tuple[str, str]:
    return standard_code(service.source), standard_code(service.target)


def _fitting(services: Sequence[Kind], source: str, target: str) -> list[Kind]:
    """Best first. `en` and `en-US` fit each other, unless another fits exactly. Empty fits all."""
    found = [(service, _codes(service)) for service in services]
    wanted = [(side, standard_code(code)) for side, code in enumerate((source, target)) if code]
    for side, code in wanted:
        found = [option for option in found if matching(code, [option[1][side]])]
    for side, code in wanted:
        found = [found[n] for n in matching(code, [codes[side] for _, codes in found])]
    found.sort(key=lambda option: -sum(is_usual_region(option[1][side]) for side, _ in wanted))
    return [service for service, _ in found]


def _fitting_or_refuse(services: Sequence[Kind], verb: str, source: str, target: str) -> list[Kind]:
    # A catalogue names only its target, so its model's source may be any language.
    unnamed = _fitting(services, "source", target) if is_language(target) else []
    if found := _fitting(services, source, target) or unnamed:
        return found
    asked = f" from {source[:40]}" * bool(source) + f" to {target[:40]}" * bool(target)
    raise InputError(f"No model is loaded to {verb}{asked}. Loaded: {_listed(services) or 'none'}.")


def _listed(services: Sequence[Service]) -> str:
    return ", ".join(f"{service.source} to {service.target}" for service in services)
