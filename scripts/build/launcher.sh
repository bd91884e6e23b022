#!/bin/sh
# toolbox, self-extracting: unpacks its bundle and its Deno into the cache once, and runs them from there.
fail() {
  echo "ERROR: $1. Set XDG_CACHE_HOME to a folder that you can write to and run programs from." >&2
  exit 1
}
case $XDG_CACHE_HOME in
  /*) runtimes=$XDG_CACHE_HOME/toolbox/runtime ;;
  *) runtimes=${HOME:+$HOME/.cache/toolbox/runtime} ;;
esac
[ -n "$runtimes" ] || fail "HOME is not set, so toolbox has no cache to unpack itself into"
runtime=$runtimes/@HASH@

unpack() (
  PATH=$PATH:/usr/bin:/bin
  umask 077
  mkdir -p "$runtimes" && draft=$(mktemp -d "$runtimes/unpacking.XXXXXX") || exit 1
  trap 'rm -rf "$draft" "$runtime/${draft##*/}"' EXIT
  trap 'exit 1' HUP INT TERM
  tail -c +@APP_START@ "$0" | head -c @APP_BYTES@ | tar -xzmof - -C "$draft" &&
    tail -c +@DENO_START@ "$0" | gzip -dc >"$draft/deno" && chmod 700 "$draft/deno" || exit 1
  # What a cache cleaner has half removed is set right. If another start gets there first, the trap removes this copy.
  [ -f "$runtime/deno" ] && [ -f "$runtime/app/main.js" ] || rm -rf "$runtime"
  mv "$draft" "$runtime"
)
[ -f "$runtime/deno" ] && [ -f "$runtime/app/main.js" ] || unpack 2>/dev/null
[ -x "$runtime/deno" ] || fail "toolbox cannot unpack itself into $runtimes"

export TOOLBOX_LAUNCHER="$0"
export DENO_DIR="$runtime/cache" DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1 DENO_DISABLE_NODE_SHIM=1
# The host keeps little, so a small young heap saves it 5 MB at no cost. Its sandboxes are started without this flag.
exec "$runtime/deno" run --v8-flags=--max-semi-space-size=2 --no-config @FLAGS@ "$runtime/app/main.js" "$@"
