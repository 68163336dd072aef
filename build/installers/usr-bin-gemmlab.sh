#!/bin/sh
exec /opt/gemmlab/gemmlab "$@"
