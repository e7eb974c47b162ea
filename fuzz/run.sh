#!/bin/sh
# Fuzzes each target for SECONDS under caps on memory and time. Needs cargo-fuzz, a nightly toolchain and Node.js.
#   fuzz/run.sh [SECONDS [TARGET...]]
set -eu
cd "$(dirname "$0")/.."
seconds=${1-60}
[ $# -gt 1 ] && shift || set -- text binary contest answers path problem rules places systems solve link
group=test
. .ci/venv.sh
python fuzz/seeds.py
for target; do
    if [ "$target" = link ]; then
        web/run.sh build
        node web/tests/fuzz.js "$seconds"
        continue
    fi
    # The parsers hold no unsafe code, so a sanitizer would only cost speed.
    cargo +nightly fuzz run --sanitizer none --debug-assertions "$target" -- \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 -max_len=4096
done
