#!/bin/sh
# Runs the folder that `site --worker` wrote under $WORKERD, at ADDRESS:PORT. It can reach no other host.
# The first line of output is JSON with the port. Usage: run.sh FOLDER ADDRESS:PORT
set -eu
here=$(dirname "$0")
cp "$here/config.capnp" "$here/edge.js" "$here/watched.js" "$1"
cd "$1"
mkdir -p storage
exec "$WORKERD" serve config.capnp --socket-addr "http=$2" --control-fd 3 3>&1
