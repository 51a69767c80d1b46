#!/bin/sh
# Installs what is missing, builds Bitstep with its web client and runs it. Arguments go to the program.
set -eu
root=$(dirname "$0")
# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"
install_game_packages

# The same profile and features for both programs, so that what they share is built once.
flags="--locked --profile quick --features bitstep/sound,bitstep/gamepad"
# shellcheck disable=SC2086 # One word a flag.
BITSTEP_WEB=$(cd "$root" && cargo run $flags --bin xtask-jobs -- web --if-possible)
export BITSTEP_WEB
# shellcheck disable=SC2086
exec cargo run $flags --manifest-path "$root/Cargo.toml" --bin bitstep -- "$@"
