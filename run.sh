#!/bin/sh
# Installs what is missing, builds Bitstep and runs it. Arguments go to the program.
set -eu
root=$(dirname "$0")
. "$root/scripts/packages.sh"
install_packages $GAME_PACKAGES
exec cargo run --release --locked --manifest-path "$root/Cargo.toml" --bin bitstep -- "$@"
