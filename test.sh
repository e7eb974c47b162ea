#!/bin/sh
# Runs every test. It needs Rust and Python 3.10 or later, and keeps what it installs in .venv.
set -eu
cd "$(dirname "$0")"
group=test
. .ci/venv.sh

cargo test --locked
maturin develop --locked
pytest
