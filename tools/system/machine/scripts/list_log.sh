# list_log FILE PREFIX: the clock and its zone, the log, and the files beside it whose names start with PREFIX.
choose_stat
date '+now %s %z %Z'
stat -L "$stat_flag" "$entry_format" "$1" 2>/dev/null
folder=$(dirname "$1")
[ -r "$folder" ] || echo "unlisted $folder"
for file in "${folder%/}/$2"*; do
  # A link could lead to any file.
  case $file in *"$newline"* | "$1") ;; *) [ -f "$file" ] && [ ! -h "$file" ] && printf '%s\0' "$file" ;; esac
done | xargs -0 stat "$stat_flag" "$entry_format" 2>/dev/null
require "$1"
