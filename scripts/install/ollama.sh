#!/usr/bin/env bash
# Ollama itself. The vision tests build their own models.
source "$(dirname "$0")/lib.bash"
source "$(dirname "$0")/ollama.bash"
