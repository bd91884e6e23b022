#!/usr/bin/env bash
# Redis and Valkey, for real BullMQ workers to fill.
source "$(dirname "$0")/lib.bash"

debian redis-server openssl
conda_forge valkey valkey-server
