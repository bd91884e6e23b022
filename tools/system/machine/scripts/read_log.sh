# read_log FILE LENGTH [END]: about LENGTH bytes of a log that end at END, or at its end. A compressed log is unpacked.
# The first line is "START HEAD UNPACKED": where those bytes start, the log's first bytes, and the unpacker's status.
file=$1 length=$2 end=$3 status=0
BLOCK=65536
require "$file"
[ -f "$file" ] && [ -r "$file" ] || exit 13
choose_stat
choose_unpacker "$file"
[ "$unpacker" ] || { echo "$compression is not installed" >&2; exit 1; }
if [ "$compression" ]; then
  # Each part is unpacked from the start of the file, so the parts are large.
  length=$((256 * BLOCK))
  if [ -z "$end" ]; then
    set -- $({ { $unpacker <"$file"; echo $? >&4; } | wc -c; } 4>&1)
    status=$1 end=$2
  fi
fi
[ "$end" ] || end=$(stat -L "$stat_flag" "$size_format" "$file")
start=$((end > length ? (end - length) / BLOCK * BLOCK : 0))
echo "$start $($unpacker <"$file" 2>/dev/null | head -c 8192 | hex) $status"
if [ "$compression" ]; then
  $unpacker <"$file" | head -c "$end" | tail -c $((end - start))
else
  dd if="$file" bs=$BLOCK skip=$((start / BLOCK)) count=$(((end - start) / BLOCK + 1)) 2>/dev/null | head -c $((end - start))
fi
exit 0
