#!/usr/bin/env bash
# Ollama with a real embedding model, all-MiniLM-L6-v2, imported as "minilm".
source "$(dirname "$0")/lib.bash"
source "$(dirname "$0")/ollama.bash"

model=$INSTALLED/all-MiniLM-L6-v2
if [ ! -e "$model/modules.json" ]; then
  mkdir -p "$model"
  for file in config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json; do
    curl -fsSL --retry 3 -o "$model/$file" "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/$file"
  done
  # Ollama reads the pooling from the folder that modules.json names, and sees only the top one.
  sed -i '1s/{/{ "pooling_mode_mean_tokens": true,/' "$model/config.json"
  cat >"$model/modules.json" <<'JSON'
[{ "type": "sentence_transformers.models.Pooling", "path": "." }, { "type": "sentence_transformers.models.Normalize" }]
JSON
fi
ollama_import minilm "$model"
