#!/bin/sh
# Runs every test. It needs Rust and Python 3.10 or later, and keeps what it installs in .venv.
set -eu
cd "$(dirname "$0")"
group=test
# pip works while the compiler does.
(. .ci/venv.sh) &
# The ignored tests read other people's files from the folder $BESTPATH_CASES.
# With the whole workspace, dependencies get the features that maturin asks for, and are built once.
cargo test --locked --workspace -- ${BESTPATH_CASES:+--include-ignored}
wait $!

. .ci/venv.sh
maturin develop --locked --extras gis
pytest --numprocesses auto --maxprocesses 4 --dist worksteal
