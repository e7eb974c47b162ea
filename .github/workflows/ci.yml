# Tests every push on Linux, macOS and Windows. A tag such as v0.2.0 also builds the packages into a draft release.
# This workflow has been checked with actionlint, but it has never been run.
name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  # A newer clippy has new warnings, which would fail a commit that has not changed.
  RUSTUP_TOOLCHAIN: 1.95.0
  # Ubuntu's Chromium is a snap, which cannot open files in /tmp.
  CHROMIUM: /usr/bin/google-chrome
  FIREFOX: /usr/bin/firefox

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: |
          cargo test --locked --no-fail-fast
          cargo run --locked -- judge descent crates/bestpath-contest/solutions/descent.c

  packages:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: ./release.sh
      - run: release/from_source.sh
      - name: Check that the tag names this version
        run: test -f "dist/bestpath-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/bestpath-*

  # release.sh builds the wheel for Linux on x86-64. Each other wheel is built and tried on its own system.
  wheels:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python -m pip install 'pip>=25.1' && python -m pip install --group release
      - run: python release/licences.py bestpath-py ${{ matrix.target }} >LICENSE-THIRD-PARTY
      - run: maturin build --release --locked --target ${{ matrix.target }} ${{ matrix.flags }} --out dist
      - run: |
          python -m pip install dist/*.whl
          python release/main_jobs.py --library
          python release/main_jobs.py bestpath
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl

  release:
    needs: [test, packages, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum -- bestpath-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "bestpath ${GITHUB_REF_NAME#v}" --notes "" bestpath-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
