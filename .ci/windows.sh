#!/bin/sh
# Builds the command for Windows, and tests it under Wine. It needs Debian or Ubuntu on x86-64.
#   .ci/windows.sh      runs every subcommand, the console, and what the judge asks of the system
#   .ci/windows.sh all  runs all the command's tests, which is slow, since Wine is slow to start a process
set -eu
cd "$(dirname "$0")/.."
targets=x86_64-pc-windows-gnu
. .ci/targets.sh
. .ci/wine.sh

export CARGO_TARGET_DIR=target/cross CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
cargo clippy --locked -p bestpath-cli --target $targets --all-targets -- -D warnings
if [ "${1:-}" = all ]; then
    cargo test --locked -p bestpath-cli --target $targets
else
    cargo test --locked -p bestpath-cli --target $targets --test systems --test console --test judge -- \
        --skip accepts:: --skip catches:: --skip the_report --skip memory_is_the_programs_own
fi
