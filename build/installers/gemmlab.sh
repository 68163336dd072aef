#!/bin/sh
# The `gemmlab` command of an installed app: its own Electron, run as Node.
set -e
self=$(command -p readlink -f -- "$0")
root=${self%/*}
export ELECTRON_RUN_AS_NODE=1
exec "$root/gemmlab-desktop" "$root/resources/app/out/main/cli.js" "$@"
