# Tests on Linux, macOS and Windows, builds the files of a release, and tries each wheel on its own system.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }} ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  # Clippy finds more with each release, so a new one is taken on purpose.
  RUST_VERSION: 1.95.0
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          generate-run-shell: false
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal --component clippy,rustfmt \
            --target x86_64-pc-windows-gnu,aarch64-apple-darwin
          rustup default "$RUST_VERSION"
      - name: Allow user namespaces, which Chromium and the tests of a full disk need
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal
          rustup default "$RUST_VERSION"
      - run: cargo test --locked --test cli

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # With MSVC, as `cargo install` builds it for most users. The job `wheel` tries the build with MinGW.
      - name: Install Rust
        run: |
          rustup toolchain install $env:RUST_VERSION --no-self-update --profile minimal
          rustup default $env:RUST_VERSION
      - run: node editors/vscode/test/paths.ts
      - run: cargo test --locked --test cli

  release:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install the compilers
        run: |
          rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal
          rustup default "$RUST_VERSION"
          rustup target add {x86_64,aarch64}-{unknown-linux-gnu,apple-darwin} x86_64-pc-windows-gnu
          sudo apt-get update -qq
          sudo apt-get install -qq gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64-win32
          python3 -m venv "$RUNNER_TEMP/tools"
          "$RUNNER_TEMP/tools/bin/pip" install 'maturin[zig]>=1.9,<2'
          echo "$RUNNER_TEMP/tools/bin" >>"$GITHUB_PATH"
      - run: scripts/release
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: target/dist
          if-no-files-found: error
          retention-days: 14

  wheel:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install --no-index --find-links dist blockhouse
      - run: blockhouse init --example example
      - run: blockhouse run
        working-directory: example
      - run: blockhouse doctor
        if: ${{ !cancelled() }}
