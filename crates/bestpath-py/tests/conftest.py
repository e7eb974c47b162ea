"""What several test files need."""

import json
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def command() -> str:
    build = ["cargo", "build", "--bin", "bestpath", "--message-format", "json"]
    messages = subprocess.check_output(build, cwd=Path(__file__).parents[3]).splitlines()
    return next(path for line in messages if (path := json.loads(line).get("executable")))
