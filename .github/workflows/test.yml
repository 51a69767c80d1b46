name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # Ubuntu's Chromium is a snap, and the tests make network namespaces.
      image: rust:1.95-bookworm
      options: --privileged --shm-size 2g
    steps:
      - uses: actions/checkout@v4
        with:
          # The last release's example is taken from the history.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
        shell: bash
      - run: ./test.sh
        shell: bash

  determinism:
    uses: ./.github/workflows/build.yml
