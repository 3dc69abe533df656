import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from smt.core.numbering import Numbering, pair_keys


@given(st.lists(st.lists(st.integers(0, 40) | st.integers(0, 2**63 - 1)), max_size=6))
def test_keys_are_numbered_as_they_first_appear(shards):
    numbering, slow = Numbering(), {}
    for shard in shards:
        new = [shard.index(key) for key in dict.fromkeys(shard) if key not in slow]
        numbers, firsts = numbering.add(np.array(shard, np.int64))
        assert numbers.tolist() == [slow.setdefault(key, len(slow)) for key in shard]
        assert firsts.tolist() == new
    asked = np.array([*slow, *range(50)], np.int64)
    expected = [slow.get(key, -1) for key in asked.tolist()]
    assert numbering.find(asked).tolist() == expected


def test_pairs_of_large_numbers_keep_apart():
    high, low = np.array([[0, 1, 2**31 - 1], [1, 0, 2**31 - 1]], np.int32)
    assert pair_keys(high, low).tolist() == [1, 2**32, (2**31 - 1) * (2**32 + 1)]
