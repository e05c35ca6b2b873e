import gc
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--reference", type=Path, help="a folder with data/ and samples/, for the tests marked real")


def pytest_collection_finish():
    """Or the collector would walk through all the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(200_000)


@pytest.fixture(scope="session")
def reference(request):
    return request.config.getoption("--reference").resolve()
