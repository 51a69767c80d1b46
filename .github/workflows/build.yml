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
        include:
          # A Linux program needs a C library as new as the one it was built with.
          - { os: ubuntu-latest, container: "ubuntu:22.04" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - name: Install git and rustup in the container
        if: matrix.container
        run: |
          apt-get update && apt-get install -y ca-certificates curl git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          curl -fsS https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: . scripts/packages.sh && install_game_packages
      - run: cargo xtask dist
      - run: cargo xtask dist --server
        if: runner.os == 'Linux'

      - name: Check that the program needs no C runtime to be installed
        if: runner.os == 'Windows'
        run: if grep -qi 'vcruntime140' target/dist/*.exe; then exit 1; fi
      - name: Check that the program is for both kinds of Mac
        if: runner.os == 'macOS'
        run: lipo target/dist/bitstep-macos-universal -verify_arch arm64 x86_64

      - name: Run the determinism check
        run: |
          programs=(target/dist/*)
          "${programs[0]}" determinism --json | tail -n 1 > "report-$RUNNER_OS.json"

      - name: Pack each program with its licences
        run: |
          mkdir downloads
          for program in target/dist/*; do
            name=$(basename "$program" .exe)
            mkdir "$name"
            cp LICENSE-* docs/installing.md client/view/assets/*-LICENSE.txt "$name"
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
