import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Test files go to xdist's workers in order. With the longest first, the workers end together.
LONGEST = ("test_resume.py", "test_chain.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (*LONGEST, item.path.name).index(item.path.name))


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout. CI must have it."""
    if not (SHARED / "data").is_dir():
        reason = "needs the reference data in ../shared/data"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return SHARED
