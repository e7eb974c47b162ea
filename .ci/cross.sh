#!/bin/sh
# Checks that the command compiles for Linux on ARM and for macOS, and runs the solver's tests on ARM under qemu.
# It needs Debian or Ubuntu on x86-64.
set -eu
cd "$(dirname "$0")/.."
arm=aarch64-unknown-linux-gnu
targets="$arm aarch64-apple-darwin"
packages="qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
. .ci/apt.sh
. .ci/targets.sh

export CARGO_TARGET_DIR=target/cross
for target in $targets; do
    cargo clippy --locked -p bestpath-cli --target "$target" -- -D warnings
done
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo test --locked --target $arm -p bestpath -p bestpath-io --lib
cargo test --locked --target $arm -p bestpath --test '*'
