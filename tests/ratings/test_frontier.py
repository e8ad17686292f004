"""Who gives most for the cost."""

import numpy as np
import pandas as pd
import pytest

from arena.ratings.frontier import on_frontier


def marked(**entrants):
    values, costs = (pd.Series({name: pair[at] for name, pair in entrants.items()}) for at in (0, 1))
    found = on_frontier(values, costs[::-1])
    assert found.dtype == bool
    return set(found.index[found])


def test_an_entrant_is_marked_unless_another_is_as_good_and_as_cheap():
    assert marked(small=(900, 1), wasteful=(950, 9), middle=(1000, 3), large=(1200, 20)) == {
        "small",
        "middle",
        "large",
    }
    assert marked(a=(1000, 2), twin=(1000, 2), dearer=(1000, 3), worse=(990, 2)) == {"a", "twin"}


def test_a_rounding_error_parts_no_twins_and_spares_nobody():
    assert marked(a=(0.3, 0.1 + 0.2), b=(0.1 + 0.2, 0.3), c=(0.3, 0.3)) == {"a", "b", "c"}
    assert marked(better=(2, 0.1 + 0.2), worse=(1, 0.3)) == {"better"}
    assert marked(cheaper=(1, 1e-9), dearer=(1, 2e-9)) == {"cheaper"}


@pytest.mark.parametrize("other", [(2000, 0), (2000, np.nan), (2000, None), (np.nan, 0.1)])
def test_one_without_a_cost_or_a_value_is_not_marked_and_hides_nobody(other):
    assert marked(other=other, small=(900, 1), large=(1200, 20)) == {"small", "large"}
    assert marked(other=other, alone=(900, 1)) == set()


def test_an_empty_table_has_no_frontier():
    assert marked() == set()
