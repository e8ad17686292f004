import pytest

from tests.survival.processes import LONG_TEST_SECONDS
from tests.survival.storm import ACTORS, DECK, ERRORS, weather


@pytest.mark.timeout(LONG_TEST_SECONDS)
def test_seeded_kills_and_provider_errors_lose_nothing(tmp_path):
    outcome = weather(tmp_path, seed=1, faults=len(DECK))
    assert set(outcome.struck) == {*ACTORS, *ERRORS, "driver sent SIGKILL"}
    assert outcome.repeats > len(ERRORS)
