#!/usr/bin/env bash
# Real MCP clients, shells and a proxy, which the end-to-end tests put in front of toolbox.
source "$(dirname "$0")/lib.bash"

debian nginx-light zsh fish git procps openssl python3-venv
# The Inspector needs a newer Node than Debian's.
conda_forge clients nodejs=22 actionlint
export PATH=$INSTALLED/clients/bin:$PATH
[ -x "$INSTALLED/clients/node_modules/.bin/mcpb" ] || npm install --silent --prefix "$INSTALLED/clients" \
  @modelcontextprotocol/inspector@2.12.0 @modelcontextprotocol/conformance@0.1.16 @anthropic-ai/mcpb@2.1.2 \
  @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
[ -d "$INSTALLED/python-client" ] || python3 -m venv "$INSTALLED/python-client"
"$INSTALLED/python-client/bin/pip" install --quiet --disable-pip-version-check mcp==2.4.1
