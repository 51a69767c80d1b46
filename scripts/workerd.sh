#!/bin/sh
# Installs Cloudflare's runtime under target/, and prints the path of its program.
set -eu
cd "$(dirname "$0")/.."
. scripts/packages.sh
version=1.20261229.1
folder=target/workerd-$version
if [ ! -d $folder/node_modules/workerd ]; then
    command -v npm >/dev/null || install_packages npm
    npm install --silent --ignore-scripts --no-audit --prefix $folder workerd@$version >&2
fi
cd $folder
node --print 'require("workerd").default'
