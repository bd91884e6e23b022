#!/bin/sh
# toolbox, self-extracting: unpacks its code and its Deno into the cache once, and runs them from there.
# A start that finds every file in place runs only shell built-ins before Deno.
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
files='@FILES@'
folders='@FOLDERS@'
keep_unused_days=30
longest_unpacking_minutes=60

is_whole() {
  for file in $files; do [ -f "$runtime/$file" ] || return 1; done
}

# Files are renamed into place and none is removed, so other starts and running servers are not disturbed.
unpack() (
  PATH=$PATH:/usr/bin:/bin
  umask 077
  mkdir -p "$runtimes" && draft=$(mktemp -d "$runtimes/unpacking.$$.XXXXXX") || exit 1
  trap 'rm -rf "$draft"' EXIT
  trap 'exit 1' HUP INT TERM
  tail -c +@APP_START@ "$0" | head -c @APP_BYTES@ | tar -xzmof - -C "$draft" || exit 1
  if [ ! -f "$runtime/deno" ]; then
    tail -c +@DENO_START@ "$0" | head -c @DENO_BYTES@ | gzip -dc >"$draft/deno" && chmod 700 "$draft/deno" || exit 1
  fi
  for folder in $folders; do
    set --
    for file in "$draft/$folder"/*; do
      [ -f "$file" ] && [ ! -f "$runtime/$folder/${file##*/}" ] && set -- "$@" "$file"
    done
    mkdir -p "$runtime/$folder" && { [ $# = 0 ] || mv -f "$@" "$runtime/$folder/"; } || exit 1
  done
  # Other builds that have not been started for a long time.
  for other in "$runtimes"/????????????????; do
    [ -n "$(find "$other" -mtime -$keep_unused_days)" ] || rm -rf "$other"
  done
)

# Removes the draft of a start that was killed. Its name holds a process id, which may have been reused since.
sweep() (
  PATH=$PATH:/usr/bin:/bin
  owner=${1##*/unpacking.}
  owner=${owner%%.*}
  [ "$owner" != $$ ] && kill -0 "$owner" && [ -z "$(find "$1" -prune -mmin +$longest_unpacking_minutes)" ] ||
    rm -rf "$1"
)

for draft in "$runtimes"/unpacking.*; do [ ! -e "$draft" ] || sweep "$draft" 2>/dev/null; done
# The second attempt is for a cache that was deleted during the first.
is_whole || { unpack; is_whole || unpack; is_whole; } 2>/dev/null && [ -x "$runtime/deno" ] ||
  fail "toolbox cannot unpack itself into $runtimes"
true 2>/dev/null >"$runtime/last-start"
[ "$1" != @UNPACK_ARGUMENT@ ] || exit 0

export TOOLBOX_LAUNCHER="$0" TOOLBOX_RUNTIME_FILES="$files"
export DENO_DIR="$runtime/cache" DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1 DENO_DISABLE_NODE_SHIM=1
# The host keeps little, so a small young heap saves it 5 MB at no cost. Its sandboxes are started without this flag.
exec "$runtime/deno" run --v8-flags=--max-semi-space-size=2 --no-config @FLAGS@ "$runtime/app/main.js" "$@"
