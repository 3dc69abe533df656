import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from smt.text.cache import Cache
from smt.text.characters import has_letter, is_punctuation, is_word


@pytest.mark.parametrize("word", ["dog", "हिन्दी", "தமிழ்", "می\u200cرود", "k'at'", "e\u0301", "กิ"])
def test_words(word):
    assert is_word(word) and has_letter(word) and not is_punctuation(word)


@pytest.mark.parametrize("mark", [".", "।", "'", "...", "€", "❤\ufe0f", "👩\u200d👧"])
def test_punctuation(mark):
    assert is_punctuation(mark) and not has_letter(mark) and not is_word(mark)


def test_a_cache_is_bounded_and_right_under_threads():
    cache, keys = Cache(str.upper, item_bytes=1, limit=2000), [f"k{n % 99}" for n in range(5000)]
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda _: [cache[key] for key in keys], range(4))
    assert all(values == [key.upper() for key in keys] for values in found)
    assert len(cache) < 30


def test_a_cache_travels_empty():
    cache = Cache(str.upper, item_bytes=1)
    assert cache["a"] == "A" and len(cache) == 1
    copy = pickle.loads(pickle.dumps(cache))
    assert not copy and copy["b"] == "B"
