#!/usr/bin/env bash
# A Docker daemon for the tests to start privately, and an ssh server to reach it through.
source "$(dirname "$0")/lib.bash"

debian openssh-server openssh-client openssl libseccomp2 libdevmapper1.02.1

# Unpacked and not installed, so that a Docker that the machine has already is left as it is.
if [ ! -d "$INSTALLED/docker" ]; then
  work=$(mktemp -d "$INSTALLED/docker.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  flock "$INSTALLED/apt.lock" sh -c "$as_root apt-get update -qq &&
    apt-get download -qq -o APT::Sandbox::User=root docker.io containerd runc busybox-static"
  for package in *.deb; do dpkg -x "$package" unpacked; done
  mv unpacked "$INSTALLED/docker"
fi
