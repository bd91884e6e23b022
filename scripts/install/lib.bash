# Sourced by each script in this folder. They install what the tests need, and do nothing when it is there.
set -euo pipefail

INSTALLED=${TOOLBOX_TEST_INSTALLS:-$HOME/.cache/toolbox-tests}
mkdir -p "$INSTALLED"
as_root=$([ "$(id -u)" = 0 ] || echo sudo)

# Installs Debian packages, and starts none of their services.
debian() {
  grep -qv 'install ok installed' <<<"$(dpkg-query -W -f '${Status}\n' "$@" 2>&1)" || return 0
  (
    flock 9
    [ -n "$(find "$INSTALLED/apt-updated" -mmin -60 2>/dev/null)" ] ||
      { $as_root apt-get update -qq && touch "$INSTALLED/apt-updated"; }
    if [ ! -e /usr/sbin/policy-rc.d ]; then
      printf '#!/bin/sh\nexit 101\n' | $as_root install -m 755 /dev/stdin /usr/sbin/policy-rc.d
      trap '$as_root rm /usr/sbin/policy-rc.d' EXIT
    fi
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      -o Dpkg::Options::=--force-unsafe-io "$@" >/dev/null
  ) 9>"$INSTALLED/apt.lock"
}

# Installs conda-forge packages into $INSTALLED/$1.
conda_forge() {
  local prefix=$INSTALLED/$1
  shift
  [ -d "$prefix/bin" ] || flock "$INSTALLED/conda.lock" micromamba create -y -q -p "$prefix" -c conda-forge "$@"
}
