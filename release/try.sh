#!/bin/sh
# Installs each package of dist/ that can run here, outside the checkout and with no Rust on the path, and tries it.
set -eu
cd "$(dirname "$0")/.."
root=$PWD
group=release
packages="binutils libc6-arm64-cross qemu-user unzip"
command -v "${CHROMIUM:-chromium}" >/dev/null || packages="$packages chromium"
. .ci/apt.sh
. .ci/venv.sh
. .ci/wine.sh
folder=$(mktemp -d)
trap 'wineserver --kill; rm -rf "$folder"' EXIT

fail() {
    echo "error: $1" >&2
    exit 1
}

(cd dist && sha256sum --check --quiet SHA256SUMS)
cd "$folder"
for archive in "$root"/dist/*-linux-*.tar.gz "$root"/dist/*-macos-*.tar.gz; do tar -xf "$archive"; done
for archive in "$root"/dist/*.zip; do unzip -q "$archive"; done
python -m venv venv
tools=$PATH
PATH=/usr/bin:/bin
! command -v cargo || fail "Rust is in $PATH, so a package that needs it would pass unnoticed"

# An old distribution can run a program that asks for no later version of glibc. maturin checks the wheel for the same.
for program in ./*-linux-*/bestpath; do
    newest=$(readelf --version-info "$program" | grep -o 'GLIBC_[0-9A-Z_.]*' | sort -V | tail -n 1)
    [ "$newest" = GLIBC_2.17 ] || fail "$program needs $newest"
done
# A library of MinGW, whose name begins with lib, is not on a user's machine.
libraries=$(x86_64-w64-mingw32-objdump -p ./*-windows-*/bestpath.exe | grep 'DLL Name')
! echo "$libraries" | grep -i ': lib' || fail "bestpath.exe needs a DLL that Windows does not have"

venv/bin/pip install --quiet --disable-pip-version-check --only-binary :all: "$root"/dist/*.whl
try="venv/bin/python $root/release/main_jobs.py"
$try --library
$try "$folder/venv/bin/bestpath"
$try "$folder"/*-linux-x86_64/bestpath
$try wine "$folder"/*-windows-x86_64/bestpath.exe
# The judge starts a copy of the command, which an emulated program cannot do.
$try --no-judge qemu-aarch64 -L /usr/aarch64-linux-gnu "$folder"/*-linux-arm64/bestpath
venv/bin/python "$root/.ci/answer_memory.py" ./*-linux-x86_64/bestpath
PATH=$tools node "$root/release/try_page.mjs" "$folder"/*-page/index.html
