"""Fixtures for the tests of every package."""

from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    """Third-party files that are not ours to ship, kept beside the checkout."""
    folder = Path(__file__).resolve().parent.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"third-party reference data is not at {folder}")
    return folder
