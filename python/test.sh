#!/bin/sh
# Installs the package and sumo's module under target/, and runs mypy and the tests. Some tests need
# the program, which `./test.sh` has built. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
# These settings halve the package's build time.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=false
export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 CARGO_TARGET_DIR="$PWD/target/python-build"
export MATURIN_PEP517_ARGS=--locked
tools=$(scripts/python-tools.sh ./python ./examples/sumo/python \
    moviepy mypy==2.5.0 pandas pytest==9.2.0 supersuit tomli-w)
"$tools/mypy" --config-file python/pyproject.toml python/package python/benches python/examples
exec "$tools/pytest" --quiet python/tests examples/sumo/python "$@"
