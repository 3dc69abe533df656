"""A translation, and how it came about."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any

from smt.decode.features import NAMES
from smt.phrases.bitext import UNLINKED
from smt.text.segment.segmentation import letters_of, shown
from smt.text.tokenizer import Span
from smt.translator.confidence import DOUBTFUL_BELOW
from smt.translator.drafts import Draft
from smt.translator.engine import Engine
from smt.translator.explain import Doubt, Phrase, explain
from smt.translator.gloss import WIDTH, columns_of, interlinear
from smt.translator.unknown import Origin

if TYPE_CHECKING:
    from smt.viz import Picture

_ALTERNATIVES = 4


@dataclass(frozen=True, repr=False)
class Translation:
    text: str
    spans: Sequence[Span]
    """Where each target token stands in `text`."""
    drafts: Sequence[Draft]
    """One for each sentence of the input."""
    engine: Engine
    typed: int = 0
    """How many characters of `text` are the prefix of a completion."""

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Translation({self.text!r})"

    @property
    def score(self) -> float:
        return sum(draft.score for draft in self.drafts)

    @property
    def source(self) -> list[str]:
        tokens: list[str] = []
        for word in (word for draft in self.drafts for word in draft.source):
            tokens.append((tokens.pop() if word.continues else "") + word.text)
        return tokens

    @property
    def target(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def confidences(self) -> list[float]:
        """For each target token, the chance that a person's translation would have it too."""
        chances = zip(self._chances(), self.spans, strict=True)
        return [p if end > self.typed else 1.0 for p, (_, end) in chances]

    def _chances(self) -> list[float]:
        return self.engine.calibration.confidences(self.drafts)

    @property
    def confidence(self) -> float:
        """The share of its tokens that a person's translation is expected to have."""
        return sum(self.confidences) / len(self.confidences) if self.confidences else 1.0

    @property
    def doubtful(self) -> list[int]:
        """The target tokens that are likelier to be wrong than right."""
        return [j for j, p in enumerate(self.confidences) if p < DOUBTFUL_BELOW]

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """(source token, target token). A target token with no link was inserted."""
        links = (
            (source_token[i], j)
            for draft, source_token, target_token in self.placed()
            for i, j in zip(draft.source_of, target_token, strict=True)
            if UNLINKED not in (i, j)
        )
        return list(dict.fromkeys(links))

    @cached_property
    def phrases(self) -> list[Phrase]:
        """In the order of the translation."""
        phrases, target, written = [], self.target, 0
        for draft, source_token, target_token in self.placed():
            sources, targets = _source_labels(draft), _target_labels(draft, target_token, target)
            for words, pieces, option in draft.derivations.phrases(draft.row):
                kept = [n for n in pieces if target_token[n] != UNLINKED]
                first = target_token[kept[0]] if kept else written
                written = target_token[kept[-1]] + 1 if kept else written
                phrases.append(
                    Phrase(
                        range(source_token[words[0]], source_token[words[-1]] + 1)
                        if words
                        else range(0),
                        range(first, written),
                        *self._provenance(draft, option),
                        " ".join(sources[i] for i in words),
                        " ".join(targets[n] for n in kept),
                    )
                )
        return phrases

    @property
    def features(self) -> dict[str, float]:
        """Those that the model has, unweighted, in natural logs or counts."""
        rows = [draft.derivations.features[draft.row].tolist() for draft in self.drafts]
        weights = self.engine.decoder.weights
        features = {
            name: sum((row[n] for row in rows), 0.0)
            for n, name in enumerate(NAMES)
            if name in weights
        }
        if any(draft.derivations.batch.prefix for draft in self.drafts):
            features["prefix"] = self.score - sum(weights[name] * x for name, x in features.items())
        return features

    @property
    def shares(self) -> dict[str, float]:
        """Each feature's part of the score."""
        weights = self.engine.decoder.weights
        return {name: weights.get(name, 1.0) * value for name, value in self.features.items()}

    @property
    def inserted(self) -> list[int]:
        """The target tokens that no source token gave."""
        return sorted(set(range(len(self.spans))) - {j for _, j in self.links})

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "score": round(self.score, 4),
            "confidence": round(self.confidence, 3),
            "source_tokens": self.source,
            "target_tokens": self.target,
            "confidences": [round(p, 3) for p in self.confidences],
            "doubtful": self.doubtful,
            "links": self.links,
            "inserted": self.inserted,
            "phrases": [
                {
                    "source": [phrase.source.start, phrase.source.stop],
                    "target": [phrase.target.start, phrase.target.stop],
                    "origin": phrase.origin,
                }
                for phrase in self.phrases
            ],
            "features": {name: round(value, 4) for name, value in self.features.items()},
        }

    def explain(self) -> str:
        """Which words gave which, how surely, the alternatives, and the parts of the score."""
        target = self.target
        inserted = {j: target[j] for j in self.inserted}
        doubt = Doubt(self.confidence, self.confidences, [target[j] for j in self.doubtful])
        return explain(self.text, self.phrases, inserted, doubt, self.shares, self.score)

    def gloss(self, width: int = WIDTH) -> str:
        """An interlinear text: each source word above what it became, and then the translation."""
        spans = [(phrase.source, phrase.target) for phrase in self.phrases]
        columns = columns_of(self.source, self.target, self.links, spans)
        return interlinear(columns, self.text, width)

    def picture(self) -> "Picture":
        from smt.viz import Picture

        return Picture(self.source, self.target, [(i, j, 1.0) for i, j in self.links])

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def placed(self) -> Iterator[tuple[Draft, list[int], list[int]]]:
        """Each sentence, with the line's token for each of its source and target pieces."""
        i = j = 0
        for draft in self.drafts:
            opens_token = (not word.continues for word in draft.source)
            source_token = [i + n - 1 for n in accumulate(map(int, opens_token))]
            yield draft, source_token, [n if n == UNLINKED else j + n for n in draft.token_of]
            i, j = source_token[-1] + 1, j + len(draft.tokens)

    def _provenance(self, draft: Draft, option: int) -> tuple[Origin, list[str], list[str]]:
        """An option's origin, the relatives that it borrowed from, and its alternatives."""
        source, target = self.engine.source.vocabulary.words, self.engine.target.vocabulary.words
        if option < len(draft.word_options):
            own = draft.word_options[option]
            return own.origin, [shown(source[f]) for f in own.relatives], []
        if draft.derivations.is_of_prefix(option):
            return "typed", [], []
        others = draft.derivations.alternatives(option)[:_ALTERNATIVES]
        known = (other for other in others if max(other, default=0) < len(target))
        is_lent = draft.derivations.scorer.options.features[option, NAMES.index("examples")]
        origin: Origin = "example" if is_lent else "learned"
        return origin, [], [" ".join(shown(target[e]) for e in other) for other in known]


def weigh_together(translations: Iterable[Translation]) -> None:
    """Work out the confidences of one model's translations in one go, which is far quicker."""
    decoded = [one for one in translations if type(one) is Translation and not one.typed]
    if drafts := [draft for one in decoded for draft in one.drafts]:
        chances = iter(decoded[0].engine.calibration.confidences(drafts))
        for one in decoded:
            vars(one)["confidences"] = [*islice(chances, len(one.spans))]


def _source_labels(draft: Draft) -> list[str]:
    return [
        word.text if word.folded == letters_of(word.folded) else shown(word.folded)
        for word in draft.source
    ]


def _target_labels(draft: Draft, target_token: list[int], target: list[str]) -> list[str]:
    sizes = Counter(target_token)
    return [
        target[j] if sizes[j] == 1 and j != UNLINKED else shown(piece.word)
        for piece, j in zip(draft.pieces, target_token, strict=True)
    ]
