# The checks that are too slow for every change, and the fuzz targets.
name: Long checks

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    strategy:
      fail-fast: false
      matrix:
        check:
          - tests
          - browsers
          - endurance
          - platforms
          - explain
          - systems
          - windows
          - worker
          - install
          - example
          - bevy
          - training
          - semver
          - fuzz
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      # Ubuntu's Chromium is a snap, and the tests make network namespaces.
      image: rust:1.95-bookworm
      options: --privileged --shm-size 2g
    steps:
      - uses: actions/checkout@v4
        with:
          # The last release's API is taken from the history.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: . scripts/packages.sh && install_test_packages && install_packages g++ python3-venv
      - run: cargo xtask long ${{ matrix.check }}
      - name: Keep the input that a fuzz target failed on
        if: failure() && matrix.check == 'fuzz'
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-artifacts
          path: tests/fuzz/artifacts
