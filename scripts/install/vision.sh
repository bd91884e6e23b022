#!/usr/bin/env bash
# Tesseract is the peer, and brings a language in another script. The benchmark's screenshots use Liberation's fonts.
source "$(dirname "$0")/lib.bash"

debian fonts-liberation tesseract-ocr tesseract-ocr-rus
