#!/usr/bin/env bash
# Postgres, with psql as the judge of results, PgBouncer, and openssl for the private authority.
source "$(dirname "$0")/lib.bash"

debian postgresql pgbouncer openssl
