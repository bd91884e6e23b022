# Sourced after lib.bash, by the scripts that need Ollama.

# Two scripts may get here at once, and the second must not see half of an install.
(flock 8 && conda_forge ollama "ollama=0.24.*=cpu*") 8>"$INSTALLED/ollama.lock"

# Whether the model $1 has been imported.
ollama_has() { [ -e "$INSTALLED/ollama-models/manifests/registry.ollama.ai/library/$1/latest" ]; }

# Imports the folder $2, of safetensors or GGUF files, as the model $1. $3 is the rest of its Modelfile, if any.
# Every server from tests/servers/ollama.ts then has the model.
ollama_import() (
  export OLLAMA_MODELS=$INSTALLED/ollama-models OLLAMA_NO_CLOUD=1 OLLAMA_NOPRUNE=1
  ! ollama_has "$1" || exit 0
  port=$(deno eval --no-config 'console.log(String(Deno.listen({ hostname: "127.0.0.1", port: 0 }).addr.port))')
  ollama=$INSTALLED/ollama/bin/ollama
  work=$(mktemp -d)
  export HOME=$work OLLAMA_HOST=127.0.0.1:$port
  "$ollama" serve >"$work/log" 2>&1 &
  daemon=$!
  trap 'kill $daemon; wait $daemon || true; rm -r "$work"' EXIT
  for _ in $(seq 300); do "$ollama" list >/dev/null 2>&1 && break || sleep 0.2; done
  printf 'FROM %s\n%s\n' "$2" "${3:-}" >"$work/Modelfile"
  "$ollama" create "$1" -f "$work/Modelfile" >>"$work/log" 2>&1 || { tail "$work/log" >&2 && exit 1; }
)
