"""A numeral model's readings of a corpus's phrases."""

from collections.abc import Iterable

from smt.corpus import whole_number
from smt.numerals.model import NumeralModel
from smt.viz.page import Numeral


def read_numerals(model: NumeralModel, pairs: Iterable[tuple[str, str]]) -> list[Numeral]:
    return [_read(model, *pair) for pair in pairs if any(map(str.strip, pair))]


def _read(model: NumeralModel, phrase: str, other: str) -> Numeral:
    """The phrase may stand on either side. A number that stands alone is written."""
    if not phrase.strip() or (whole_number(phrase) is not None and other.strip()):
        phrase, other = other, phrase
    answer, listed = model.answer(phrase), whole_number(other)
    steps = (answer.working or "?").split(" = ")
    notes = [" ".join(f"= {step}" for step in steps[bool(answer.working) :]), answer.doubt]
    if listed is not None and listed != answer.number:
        notes.append(f"the corpus has {listed}")
    is_written = whole_number(phrase) is not None
    heading = answer.text if is_written and answer.text else phrase
    return Numeral(heading, "; ".join(filter(None, notes)), answer.tree())
