#!/bin/sh
# Fuzzes each target for SECONDS under caps on memory and time. Needs cargo-fuzz and a nightly toolchain.
#   fuzz/run.sh [SECONDS [TARGET...]]
# Files put into fuzz/corpus/TARGET are used as seeds; `binary` gets far only with some.
set -eu
cd "$(dirname "$0")/.."
seconds=${1-60}
[ $# -gt 1 ] && shift || set -- text binary contest path problem solve
for target; do
    # The parsers hold no unsafe code, so a sanitizer would only cost speed.
    cargo +nightly fuzz run --sanitizer none --debug-assertions "$target" -- \
        -max_total_time="$seconds" -timeout=5 -rss_limit_mb=1024 -max_len=4096
done
