import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["pytester"]

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of other people's networks and spectra, which is no part of the project."""
    if "SYMCIRC_TEST_DATA" not in os.environ:
        pytest.skip("SYMCIRC_TEST_DATA is not set")
    return Path(os.environ["SYMCIRC_TEST_DATA"])
