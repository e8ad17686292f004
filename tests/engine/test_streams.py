import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.engine import Stream
from arena.engine.hashing import state_hash

keys = st.integers(-(2**40), 2**40)


@given(keys, keys, st.integers(1, 10**9))
def test_a_draw_is_the_same_alone_and_in_an_array(first, second, count):
    stream = Stream(7, "luck")
    alone = stream.pick(count, first, second)
    assert stream.below(count, first, np.array([0, second]))[1] == alone
    assert stream.below(count, np.array([first]), second)[0] == alone


def test_draws_never_change():
    # Stored runs replay only while these hold.
    assert Stream(1, "x").below(100, 3, np.arange(5)).tolist() == [22, 12, 96, 69, 9]
    assert Stream(1, "x").permutation(5, 1).tolist() == [2, 1, 0, 4, 3]
    assert Stream(1, "x").normal(10, 1, 2) == -4


def test_seeds_purposes_and_key_order_give_unrelated_draws():
    everyone = np.arange(20_000)
    draws = [
        Stream(1, "form").normal(1000, 5, everyone),
        Stream(2, "form").normal(1000, 5, everyone),
        Stream(1, "injury").normal(1000, 5, everyone),
        Stream(1, "form").normal(1000, 6, everyone),
        Stream(1, "form").normal(1000, everyone, 5),
    ]
    assert np.abs(np.corrcoef(draws) - np.eye(5)).max() < 0.03
    assert np.abs(np.mean(draws, axis=1)).max() < 25
    assert np.std(draws, axis=1) == pytest.approx(1000, rel=0.02)


def test_the_hash_ignores_dictionary_order_and_integer_width_but_not_values():
    narrow, wide = np.array([1, 2], np.int8), np.array([1, 2], np.int64)
    assert state_hash({"a": narrow, "b": {2, 1}}) == state_hash({"b": {1, 2}, "a": wide})
    assert state_hash(wide) != state_hash(wide[::-1])
    with pytest.raises(TypeError, match="integers"):
        state_hash(np.array([0.5]))
