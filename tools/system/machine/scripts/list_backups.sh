# list_backups PATH DEPTH: the clock, the disk, and the entries of a path down to a depth.
choose_stat
require "$1"
if [ -d "$1" ] && ! { [ -r "$1" ] && [ -x "$1" ]; }; then exit 13; fi
echo "now $(date +%s)"
print_disk "$1"
# In a restic repository each snapshot is one backup.
if [ -f "$1/config" ] && [ -d "$1/snapshots" ] && [ -d "$1/data" ]; then
  echo "repository restic"
  set -- "$1/snapshots" 1
elif [ -f "$1/config" ] && grep -q 'Borg Backup' "$1/README" 2>/dev/null; then
  echo "repository borg"
fi
find -H "$1" -maxdepth "$2" -name "*$newline*" -prune -o -exec stat -L "$stat_flag" "$entry_format" {} +
exit 0
