#!/bin/sh
# Installs the given Python packages under target/, and prints the folder of their programs.
set -eu
tools=$(cd "$(dirname "$0")/.." && pwd)/target/python
[ -x "$tools/bin/pip" ] || python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
echo "$tools/bin"
