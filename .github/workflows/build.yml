# Builds the download for each system, and checks that they all compute the same bits.
name: Build

on: workflow_call

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program needs a C library as new as the one it was built with.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: . scripts/packages.sh && install_game_packages
      - run: cargo xtask dist
      - run: cargo xtask dist --server
        if: runner.os == 'Linux'

      - name: Run the determinism check
        run: target/release/bitstep determinism --json | tail -n 1 > "report-$RUNNER_OS.json"

      - name: Pack each program with its licences
        run: |
          mkdir downloads
          for program in target/dist/*; do
            name=$(basename "$program" .exe)
            mkdir "$name"
            cp LICENSE-* client/assets/*-LICENSE.txt "$name"
            if [ "$RUNNER_OS" = Windows ]; then
              cp "$program" "$name/bitstep.exe"
              7z a "downloads/$name.zip" "$name"
            else
              cp "$program" "$name/bitstep"
              tar czf "downloads/$name.tar.gz" "$name"
            fi
          done

      - uses: actions/upload-artifact@v4
        with:
          name: build-${{ runner.os }}
          path: |
            downloads
            report-*.json

  compare:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Compare the digests
        run: |
          jq -r '"\(.digest) \(.platform)"' report-*.json
          jq -es 'length == 3 and all(.ok) and (map(.digest) | unique | length == 1)' report-*.json
