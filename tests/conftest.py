"""What bots learn in a test stays out of the user's cache."""

import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `etch` does


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
