#!/usr/bin/env bash
# LibreOffice, which judges the Office files that the tests make, and fonts for scripts that are not built in.
source "$(dirname "$0")/lib.bash"

debian libreoffice-writer libreoffice-calc libreoffice-impress fonts-noto-core fonts-liberation
