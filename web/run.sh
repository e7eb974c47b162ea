#!/bin/sh
# Builds the page into web/dist/index.html. It needs Rust and Node.js 20 or later.
#   web/run.sh        builds and serves it
#   web/run.sh build  builds it
#   web/run.sh test   lints, builds and tests it in Chromium and Firefox, which $CHROMIUM and $FIREFOX or the path have
#                     (BROWSERS=firefox picks one)
#   web/run.sh bench  builds it, and times it against the command
set -eu
cd "$(dirname "$0")/.."
set -- "${1:-serve}"
case "$1" in
serve | build | test | bench) ;;
*)
    echo "usage: web/run.sh [build | test | bench]" >&2
    exit 2
    ;;
esac
(
    targets=wasm32-unknown-unknown
    . .ci/targets.sh
    export CARGO_TARGET_DIR=target/wasm CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128 --remap-path-prefix=$HOME=~"
    [ "$1" != test ] || cargo clippy --locked -p bestpath-web --target $targets -- -D warnings
    cargo build --locked -p bestpath-web --target $targets --profile web
)
case "$1" in
test) cargo build --locked --workspace --bin bestpath ;;
bench) cargo build --locked --bin bestpath --release ;;
esac
cd web
[ node_modules -nt package-lock.json ] || npm ci --no-audit --no-fund
npm run --silent build
[ "$1" = build ] || npm run --silent "$1"
