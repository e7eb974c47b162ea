"""What several test files need."""

import json
import subprocess
from pathlib import Path

import pytest
from maps import Command


@pytest.fixture(scope="session")
def command() -> str:
    build = ["cargo", "build", "--workspace", "--bin", "bestpath", "--message-format", "json"]
    messages = subprocess.check_output(build, cwd=Path(__file__).parents[3]).splitlines()
    return next(path for line in messages if (path := json.loads(line).get("executable")))


@pytest.fixture
def run(command: str, tmp_path: Path) -> Command:
    return Command(command, tmp_path)
