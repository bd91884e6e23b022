#!/usr/bin/env bash
# ImageMagick and its fonts draw the pictures that the tests read. Tesseract is the peer, and brings a second language.
source "$(dirname "$0")/lib.bash"

debian imagemagick fonts-dejavu-core fonts-liberation tesseract-ocr tesseract-ocr-deu
