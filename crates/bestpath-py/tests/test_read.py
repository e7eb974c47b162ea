"""`read`, and how its messages name options."""

import io
import subprocess

import pytest

import bestpath


def test_each_front_end_spells_options_its_own_way(command: str) -> None:
    text = "1,2,--header yes\n4,5,6\n"
    with pytest.raises(ValueError) as caught:
        bestpath.read(io.StringIO(text))
    printed = subprocess.run([command, "info"], input=text, capture_output=True, text=True).stderr
    for message, option in [(str(caught.value), 'header="yes"'), (printed.strip(), "--header yes")]:
        # The file's own text is quoted as it stands.
        assert '"--header yes" is not a number' in message
        assert message.endswith(f"use {option}")
