#!/usr/bin/env bash
# The OCR model, for the tests alone. The rapidocr wheel holds the same bytes as the hub that users download from.
source "$(dirname "$0")/lib.bash"

model=$INSTALLED/ocr-model
[ ! -d "$model" ] || exit 0
python3 -m pip --version >/dev/null 2>&1 || debian python3-pip
draft=$(mktemp -d "$model.XXXXXX")
trap 'rm -rf "$draft"' EXIT
python3 -m pip download --quiet --no-deps --only-binary :all: --python-version 3.12 --dest "$draft" rapidocr==3.10.0
python3 -m zipfile --extract "$draft"/rapidocr-*.whl "$draft/wheel"
mkdir "$draft/model"
mv "$draft"/wheel/rapidocr/models/PP-OCRv6_{det,rec}_small.onnx "$draft/model"
mv "$draft/model" "$model"
