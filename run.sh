#!/bin/sh
# Installs what is missing, builds Bitstep with its web client and runs it. Arguments go to the program.
set -eu
root=$(dirname "$0")
# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"
install_game_packages
BITSTEP_WEB=$(cd "$root" && cargo xtask web --if-possible)
export BITSTEP_WEB
exec cargo run --release --locked --manifest-path "$root/Cargo.toml" \
    --package bitstep --features sound,gamepad -- "$@"
