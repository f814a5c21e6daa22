import os

import pytest


def need(thing, description):
    """`thing` if this machine has it. Otherwise the test is skipped, which in CI is a failure."""
    if thing:
        return thing
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must have {description}.")
    pytest.skip(f"needs {description}")
