#!/usr/bin/env bash
# journalctl and the program that writes a journal for it to read; the makers of certificates and archives.
source "$(dirname "$0")/lib.bash"
debian systemd systemd-journal-remote openssl zstd xz-utils bzip2
