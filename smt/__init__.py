"""Statistical machine translation, word alignment and numeral learning.

>>> import smt
>>> model = smt.train("arcturan")
>>> model.translate("totat nnat forat arrat mat bat.")
'wiwok rarok nok crrrok hihok yorok clok.'
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smt.align.aligner import Aligner as Aligner
    from smt.align.alignment import Alignment as Alignment
    from smt.api import evaluate as evaluate
    from smt.api import load as load
    from smt.api import train as train
    from smt.core.errors import SmtError as SmtError
    from smt.documents.reading import open_document as open_document
    from smt.drafting import translate_file as translate_file
    from smt.illustrate import illustrate as illustrate
    from smt.lm.model import LanguageModel as LanguageModel
    from smt.numerals.model import NumeralModel as NumeralModel
    from smt.score import score as score
    from smt.suggest import suggest as suggest
    from smt.translator.model import Translator as Translator
    from smt.translator.translation import Translation as Translation

# Each name is imported when it is first used, because numba takes a third of a second to load.
_HOMES = {
    "Aligner": "smt.align.aligner",
    "Alignment": "smt.align.alignment",
    "LanguageModel": "smt.lm.model",
    "NumeralModel": "smt.numerals.model",
    "SmtError": "smt.core.errors",
    "Translation": "smt.translator.translation",
    "Translator": "smt.translator.model",
    "evaluate": "smt.api",
    "illustrate": "smt.illustrate",
    "load": "smt.api",
    "open_document": "smt.documents.reading",
    "score": "smt.score",
    "suggest": "smt.suggest",
    "train": "smt.api",
    "translate_file": "smt.drafting",
}
_PUBLIC_MODULES = ("report", "serve")
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name in _PUBLIC_MODULES:
        return import_module(f"smt.{name}")
    raise AttributeError(f"module 'smt' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing the module `smt.suggest` would otherwise hide the function of that name.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
