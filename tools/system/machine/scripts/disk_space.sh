# disk_space [PATH]: the disk that holds a path, or every disk.
choose_stat
if [ $# -gt 0 ]; then
  require "$1"
  print_disk "$1"
  exit
fi

# Where each disk is first mounted. Read-only images are left out, since they are always full.
mount_points() {
  echo /
  if [ -r /proc/self/mounts ]; then
    awk '
      NR == FNR { if ($2 == "/") seen[$1] = 1; next }
      $1 ~ /^\/dev\// && $3 !~ /^(squashfs|iso9660|erofs|udf)$/ ||
      $3 ~ /^(nfs[0-9]?|cifs|smb[0-9]?|zfs|ceph|9p|virtiofs|fuse\.(sshfs|rclone|mergerfs|glusterfs|shfs))$/ {
        if (!seen[$1]++) { gsub(/\\040/, " ", $2); print $2 }
      }' /proc/self/mounts /proc/self/mounts
  else
    mount | sed -nE '/\((devfs|autofs|procfs|fdescfs|tmpfs|nullfs)|read-only| on \/ /d; s/.* on (\/.*) \(.*/\1/p'
  fi
}

# Side by side, since a network disk whose server has gone never answers.
mount_points | {
  while IFS= read -r point; do
    printf 'mount %s\n' "$point"
    print_disk "$point" 2>/dev/null &
  done
  wait
}
