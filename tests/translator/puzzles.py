"""Made-up translation puzzles: a random small grammar, with English on the other side."""

import random

NOUNS = ["dog", "girl", "teacher", "hunter", "bird", "doctor", "horse", "king", "river", "house"]
VERBS = ["follow", "help", "call", "paint", "watch", "visit"]
ADJECTIVES = ["big", "old", "tired"]
PERSONS = ["I", "you", "we", "they"]
GRAMMAR = ["plural", "object", "past", "future", "not", "my", "the"]


class Tongue:
    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.consonants = rng.sample("ptkbdgmnlrswyhzv", 11)
        self.morphs = {word: self._morph(2, 3) for word in NOUNS + VERBS + ADJECTIVES}
        self.morphs |= {word: self._morph(1, 1) for word in PERSONS + GRAMMAR}
        self.is_prefix = {word: rng.random() < 0.3 for word in PERSONS + GRAMMAR}
        self.is_free = {word: rng.random() < 0.25 for word in PERSONS + GRAMMAR}
        self.silent = {word for word in ("object", "the") if rng.random() < 0.5}
        self.order = rng.choice(["SOV", "SOV", "SVO", "VSO", "VOS"])
        self.adjective_step = rng.choice([1, -1])
        self.space = "" if seed % 6 == 5 else " "

    def _morph(self, fewest, most):
        rng = self.random
        syllables = range(rng.randint(fewest, most))
        letters = "".join(rng.choice(self.consonants) + rng.choice("aeiou") for _ in syllables)
        return letters + rng.choice(self.consonants) * (rng.random() < 0.5)

    def _inflected(self, stem, marks):
        word = self.morphs[stem]
        for mark in sorted(set(marks) - self.silent, key=lambda mark: (self.is_free[mark], mark)):
            gap, morph = self.space * self.is_free[mark], self.morphs[mark]
            word = morph + gap + word if self.is_prefix[mark] else word + gap + morph
        return word

    def _noun_phrase(self, *marks):
        rng = self.random
        noun, article = rng.choice(NOUNS), rng.choice(["the", "the", "my"])
        plural = ["plural"] * (rng.random() < 0.35)
        adjectives = rng.sample(ADJECTIVES, rng.random() < 0.3)
        words = [
            *map(self.morphs.get, adjectives),
            self._inflected(noun, [article, *plural, *marks]),
        ]
        english = " ".join([article, *adjectives, noun + "s" * len(plural)])
        return self.space.join(words[:: self.adjective_step]), english

    def pair(self):
        rng = self.random
        verb, tense = rng.choice(VERBS), rng.choice(["past", "future"])
        marks = [tense] + ["not"] * (rng.random() < 0.25)
        if rng.random() < 0.5:
            marks.append(rng.choice(PERSONS))
            subject = "", marks[-1]
        else:
            subject = self._noun_phrase()
        thing = self._noun_phrase("object")
        helper = ("did" if tense == "past" else "will") + " not" * ("not" in marks)
        action = f"{verb}ed" if helper == "did" else f"{helper} {verb}"
        parts = {"S": subject[0], "O": thing[0], "V": self._inflected(verb, marks)}
        foreign = self.space.join(parts[part] for part in self.order if parts[part])
        return f"{foreign}.", f"{subject[1]} {action} {thing[1]}."

    def pairs(self, count):
        return [self.pair() for _ in range(count)]
