import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """These wait for minutes on dying processes, so they start first and the rest run meanwhile."""
    items.sort(key=lambda item: item.path.name not in ("test_interruptions.py", "test_storm.py"))


@pytest.fixture(autouse=True, scope="session")
def _no_real_keys():
    """A developer's own keys must not decide a test, or be spent by one."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.endswith("_API_KEY")]:
            patch.delenv(name)
        yield
