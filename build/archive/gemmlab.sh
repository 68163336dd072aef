#!/bin/sh
# The `gemmlab` command of the self-contained bundle. It needs nothing on PATH.
set -e
self=$(command -p readlink -f -- "$0")
root=${self%/*}
# This Node's OpenSSL would look for settings where it was first installed, and fails if that
# folder belongs to another user.
export OPENSSL_CONF="${OPENSSL_CONF:-/dev/null}"
exec "$root/runtime/bin/node" "$root/out/main/cli.js" "$@"
