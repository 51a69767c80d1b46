#!/bin/sh
# Installs what is missing and runs every test. Arguments go to `cargo test`.
set -eu
cd "$(dirname "$0")"
. scripts/packages.sh
install_packages $GAME_PACKAGES xvfb xdotool iproute2 nftables util-linux
# Debian keeps `nft` off an ordinary user's path.
PATH="$PATH:/usr/sbin"
exec cargo test --workspace --locked "$@"
