#!/bin/sh
# Installs what is missing and runs every test. Arguments go to `cargo test`.
set -eu
cd "$(dirname "$0")"
. scripts/packages.sh
install_test_packages
BITSTEP_WEB=$(cargo xtask web)
WORKERD=$(scripts/workerd.sh)
export BITSTEP_WEB WORKERD
# Debian keeps `nft` and the servers off an ordinary user's path.
PATH="$PATH:/usr/sbin"
exec cargo test --workspace --locked "$@"
