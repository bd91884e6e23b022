#!/usr/bin/env bash
# Postgres, with psql as the judge of results, PgBouncer, HypoPG, and openssl for the private authority.
source "$(dirname "$0")/lib.bash"

debian postgresql pgbouncer openssl
debian "postgresql-$(ls /usr/lib/postgresql | sort -n | tail -1)-hypopg"
