"""The fixture for the real neural engine, which only the project's developers hold."""

import pytest


@pytest.fixture(scope="session")
def neural(shared):
    pytest.importorskip("ctranslate2")
    return shared.parent / "engines" / "neural"
