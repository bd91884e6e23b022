#!/usr/bin/env bash
# systemd, and the program that writes a journal; the makers of certificates and archives; ssh, and BusyBox for its far side.
source "$(dirname "$0")/lib.bash"
debian systemd systemd-journal-remote openssl zstd xz-utils bzip2 zip unzip busybox openssh-server openssh-client
