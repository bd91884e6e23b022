#!/usr/bin/env bash
# Ollama with a real vision model, SmolVLM-256M-Instruct, imported as "smolvlm". Ollama cannot read its safetensors.
source "$(dirname "$0")/lib.bash"
source "$(dirname "$0")/ollama.bash"

! ollama_has smolvlm || exit 0
python3 -m pip --version >/dev/null 2>&1 || debian python3-pip
draft=$(mktemp -d "$INSTALLED/smolvlm.XXXXXX")
trap 'rm -rf "$draft"' EXIT
mkdir "$draft/source" "$draft/gguf"
for file in config.json preprocessor_config.json tokenizer.json model.safetensors; do
  curl -fsSL --retry 3 -o "$draft/source/$file" "https://huggingface.co/HuggingFaceTB/SmolVLM-256M-Instruct/resolve/main/$file"
done
python3 -m pip install --quiet --no-compile --only-binary :all: --target "$draft/python" gguf==0.19.0 safetensors ml_dtypes
PYTHONPATH=$draft/python python3 "$(dirname "$0")/smolvlm_gguf.py" "$draft/source" "$draft/gguf"

# One thread, because threads that wait for each other by spinning crawl on a busy machine.
ollama_import smolvlm "$draft/gguf" 'PARAMETER num_thread 1
TEMPLATE """<|im_start|>{{ range .Messages }}
{{- if eq .Role "assistant" }}Assistant{{ else if eq .Role "system" }}System{{ else }}User{{ end }}: {{ .Content }}<end_of_utterance>
{{ end }}Assistant:"""'
