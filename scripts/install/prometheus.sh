#!/usr/bin/env bash
# Prometheus, with promtool to fill it, and openssl for the private authority.
source "$(dirname "$0")/lib.bash"

debian prometheus openssl tesseract-ocr
