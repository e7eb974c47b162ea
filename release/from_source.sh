#!/bin/sh
# Installs from the last commit and from the source distribution in dist/, as a user with Rust would, and tries each.
set -eu
cd "$(dirname "$0")/.."
root=$PWD
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
# What is checked is that no file is missing, so the builds are unoptimised and share their dependencies.
export CARGO_TARGET_DIR="$root/target/from-source" CARGO_PROFILE_DEV_OPT_LEVEL=0 MATURIN_PEP517_ARGS="--profile dev"
"${PYTHON:-python3}" -m venv venv
try="venv/bin/python $root/release/main_jobs.py"

cargo install --quiet --debug --locked --root . --git "file://$root" bestpath-cli
$try --no-judge "$folder/bin/bestpath"
for source in "git+file://$root" "$root"/dist/bestpath-*[0-9].[0-9].tar.gz; do
    venv/bin/pip install --quiet --disable-pip-version-check --no-cache-dir "$source"
    $try --library
    $try --no-judge "$folder/venv/bin/bestpath"
    venv/bin/pip uninstall --quiet --yes bestpath
done
