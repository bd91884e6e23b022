# inspect_archive FILE VERSION: unpacks an archive where it lies, and prints what is needed to judge it.
# VERSION only tells one state of the file from another.
file=$1
require "$file"
[ -r "$file" ] || exit 13
choose_unpacker "$file"
echo "compression $compression"

# Sets $number to the little-endian number in $1 bytes at $at, and moves past it.
read_number() {
  number=0 shift_by=0
  for byte in $(od -An -tu1 -j "$at" -N "$1" "$file"); do
    number=$((number | byte << shift_by)) shift_by=$((shift_by + 8))
  done
  at=$((at + $1))
  [ "$at" -le "$size" ]
}

# Follows the lengths of zstd's frames and blocks (RFC 8878), which must end where the file does. BusyBox has no zstd.
walk_zstd() {
  at=0 size=$(stat -L "$stat_flag" "$size_format" "$file")
  while [ "$at" -lt "$size" ]; do
    read_number 4 || return
    if [ $((number >> 4)) = $((0x184D2A5)) ]; then # A frame to skip.
      read_number 4 && at=$((at + number)) && continue
    fi
    [ "$number" = $((0xFD2FB528)) ] && read_number 1 || return
    has_sum=$((number >> 2 & 1)) is_single=$((number >> 5 & 1)) id_code=$((number & 3)) size_code=$((number >> 6))
    at=$((at + 1 - is_single + (1 << id_code >> 1) + (size_code ? 1 << size_code : is_single)))
    is_last=0
    until [ $is_last = 1 ]; do
      read_number 3 && [ "$number" != 0 ] || return
      is_last=$((number & 1)) is_one_byte=$(((number >> 1 & 3) == 1))
      at=$((at + (is_one_byte ? 1 : number >> 3)))
    done
    at=$((at + 4 * has_sum))
  done
  [ "$at" = "$size" ]
}

if [ -z "$unpacker" ]; then
  echo "missing $compression"
  if [ "$compression" = zstd ] && od -An -tu1 -j 1 -N 1 "$file" >/dev/null 2>&1; then
    choose_stat
    walk_zstd && echo "frames whole" || echo "frames broken"
  fi
  exit 0
fi
# The xz of BusyBox does not verify the kind of checksum that xz writes by default.
[ "$compression" = xz ] && ! xz --version 2>/dev/null | grep -q 'XZ Utils' && echo "sums unchecked"

SAMPLE=1536
ZERO_SCAN=67108864
start=$($unpacker <"$file" 2>/dev/null | head -c $SAMPLE | hex)
echo "head $start"
case $start in
  *[!0]*) ;;
  *) echo "nonzero $($unpacker <"$file" 2>/dev/null | head -c $ZERO_SCAN | tr -d '\000' | head -c 1 | wc -c)" ;;
esac

# Results go to descriptor 4, past the pipes. The file is read on 5, whose position Linux shows.
exec 4>&1 5<"$file"
while sleep 1 >/dev/null 2>&1 4>&-; do sed -n 's/^pos:[^0-9]*/position /p' /proc/self/fdinfo/5; done 2>/dev/null &
ticker=$!
trap 'kill $ticker' EXIT

unpack() {
  $unpacker <&5
  echo "unpacked $?" >&4
}
print_tail() { echo "tail $(tail -c $SAMPLE "$@" | hex)" >&4; }
list_tar() {
  { tar -tvf -; echo "listed $?" >&4; cat >/dev/null; } |
    awk '/^-/ { files++; bytes += ($2 ~ /\// ? $3 : $5) } END { printf "members %d %.0f\n", files, bytes }' >&4
}
unzip_all() {
  # Without a password the unzip of Info-ZIP would ask for one. That of BusyBox has no such flag.
  if unzip -v 2>&1 | grep -q Info-ZIP; then unzip -P none -p "$file"; else unzip -p "$file"; fi
  echo "unzipped $?" >&4
}

if [ "$(echo "$start" | cut -c 515-524)" = 7573746172 ]; then # "ustar"
  if ! has tar; then
    echo "missing tar"
    unpack | print_tail
  elif [ "$compression" ]; then
    [ -d /dev/fd ] && descriptors=/dev/fd || descriptors=/proc/self/fd
    { unpack | tee $descriptors/6 | print_tail; } 6>&1 | list_tar
  else
    unpack | list_tar
    print_tail "$file"
  fi
elif [ "$compression" ]; then
  unpack | print_tail
else
  print_tail "$file"
  case $magic in
    504b0304*) if has unzip; then echo "content $(unzip_all | wc -c)"; else echo "missing unzip"; fi ;;
  esac
fi
