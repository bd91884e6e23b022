#!/usr/bin/env bash
# MinIO, with curl as a second S3 client.
source "$(dirname "$0")/lib.bash"

debian curl openssl
conda_forge minio minio-server
