# folder_size FOLDER MOST: "size FILES BYTES", of at most so many files.
choose_stat
find -H "$1" -type f -exec stat "$stat_flag" "$size_format" {} + 2>&1 | awk -v most="$2" '
  /^[0-9]+$/ { bytes += $1; if (++files == most) exit; next }
  { hidden = 1 }
  END { printf "size %d %.0f %d\n", files, bytes, hidden }'
