import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from smt.core.hashing import EMPTY, table_of
from smt.core.numbering import find_all

keys = st.integers(0, 30) | st.integers(0, 2**63 - 1)


@given(st.lists(keys), st.lists(keys), st.sampled_from([0.5, 0.99]))
def test_a_table_is_a_dict_that_keeps_the_first_value(stored, others, load):
    table = table_of(np.array(stored, np.int64), np.arange(len(stored)), load)
    asked = [*stored, *others, -5]
    expected = [stored.index(key) if key in stored else EMPTY for key in asked]
    assert find_all(table, np.array(asked, np.int64)).tolist() == expected
