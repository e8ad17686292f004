import gc
import os
import signal

import pytest
from hypothesis import settings

# A worker soon holds litellm, pandas and SciPy, and at the usual rate would keep searching them for garbage.
gc.set_threshold(50_000)
# The workers already fill the cores, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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


@pytest.fixture(autouse=True)
def _ctrl_c_is_heard():
    """A shell's background job ignores Ctrl-C, and would hand that down to the commands that tests start."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
