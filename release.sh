#!/bin/sh
# Builds every package into dist/, and then tries those that can run here. docs/install.md says what it needs.
set -eu
cd "$(dirname "$0")"
targets="x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-pc-windows-gnu aarch64-apple-darwin"
packages="gcc-mingw-w64-x86-64-win32 zip"
group=release
. .ci/apt.sh
. .ci/venv.sh
# shellcheck disable=SC2086
rustup target add $targets
# The page comes first, since it chooses its own compiler flags.
web/run.sh build

name=bestpath-$(cargo pkgid -p bestpath | sed 's/.*[#@]//')
staging=target/dist/staging
rm -rf dist $staging
mkdir -p dist $staging
trap 'rm -f LICENSE-THIRD-PARTY' EXIT
# Messages of a panic name source files, and those names should not show the home folder of whoever built this.
export CARGO_TARGET_DIR=target/dist RUSTFLAGS="--remap-path-prefix=$HOME=~"

# archive SYSTEM FORMAT FILE CRATE TARGET packs one file with the licences of all that is in it.
archive() {
    folder=$staging/$name-$1
    mkdir "$folder"
    cp "$3" LICENSE-APACHE LICENSE-FONT LICENSE-MIT "$folder"
    python release/licences.py "$4" "$5" >"$folder/LICENSE-THIRD-PARTY"
    # The examples and the manual are for the command. The page has its own lessons.
    [ "$1" = page ] || git ls-files -z 'README*' docs examples | xargs -0 cp --parents -t "$folder"
    case $2 in
    zip) (cd $staging && zip -qr9 - "$name-$1") ;;
    tar.gz) tar -cz --owner=0 --group=0 --sort=name -C $staging "$name-$1" ;;
    esac >"dist/$name-$1.$2"
}

command="--release --locked -p bestpath-cli --bin bestpath --target"
zig_linker=-Clinker=$PWD/release/zig-linker.sh
# shellcheck disable=SC2086
{
    cargo rustc $command x86_64-unknown-linux-gnu -- "$zig_linker"
    cargo-zigbuild build $command aarch64-unknown-linux-gnu.2.17
    cargo build $command x86_64-pc-windows-gnu
    cargo-zigbuild build $command aarch64-apple-darwin
}
while read -r system format target file; do
    archive "$system" "$format" "target/dist/$target/release/$file" bestpath-cli "$target"
done <<END
linux-x86_64   tar.gz x86_64-unknown-linux-gnu  bestpath
linux-arm64    tar.gz aarch64-unknown-linux-gnu bestpath
windows-x86_64 zip    x86_64-pc-windows-gnu     bestpath.exe
macos-arm64    tar.gz aarch64-apple-darwin      bestpath
END
archive page zip web/dist/index.html bestpath-web wasm32-unknown-unknown

maturin sdist --out dist
# pyproject.toml puts every LICENSE-* file into the wheel.
python release/licences.py bestpath-py x86_64-unknown-linux-gnu >LICENSE-THIRD-PARTY
maturin build --release --locked --target x86_64-unknown-linux-gnu --compatibility manylinux2014 --out dist -- "$zig_linker"

(cd dist && sha256sum -- bestpath-* >SHA256SUMS)
release/try.sh
