#!/usr/bin/env bash
# The programs that judge the PDFs which the tests make.
source "$(dirname "$0")/lib.bash"

debian qpdf poppler-utils ghostscript
