# Comes before every script. All of them are POSIX sh, and run with GNU, BSD and BusyBox tools alike.
# They print lines of "key value", which the sandbox parses.

has() { command -v "$1" >/dev/null 2>&1; }

# Standard input as hexadecimal digits, on one line.
hex() {
  if od -An -tx1 </dev/null >/dev/null 2>&1; then od -An -v -tx1; else hexdump -ve '1/1 "%02x"'; fi | tr -d ' \n'
}

# Sets how stat is asked for a size, a device, and "type|bytes|modified|inode:changed|path".
choose_stat() {
  if stat -c %s / >/dev/null 2>&1; then
    stat_flag=-c size_format=%s device_format=%d entry_format='entry %F|%s|%Y|%i:%.9Z|%n'
  else
    stat_flag=-f size_format=%z device_format=%d entry_format='entry %HT|%z|%m|%i:%Fc|%N'
  fi
}

# Fails unless $1 can be looked at, with the status 2 if it does not exist and 13 if access is denied.
require() {
  [ -e "$1" ] && return
  case $(ls -d "$1" 2>&1) in *"Permission denied"*) exit 13 ;; *) exit 2 ;; esac
}

# Sets $compression from the first bytes of the file $1, and $unpacker to a command that undoes it, if there is one.
choose_unpacker() {
  magic=$(head -c 8 "$1" | hex)
  case $magic in
    1f8b*) compression=gzip unpacker='gzip -dc' ;;
    28b52ffd* | 5?2a4d18*) compression=zstd unpacker='zstd -dcq --long=31' ;;
    fd377a585a00*) compression=xz unpacker='xz -dc' ;;
    425a683[1-9]*) compression=bzip2 unpacker='bzip2 -dc' ;;
    04224d18*) compression=lz4 unpacker='lz4 -dc' ;;
    *) compression='' unpacker=cat ;;
  esac
  has "${unpacker%% *}" && return
  case $compression in xz) unpacker=xzcat ;; bzip2) unpacker=bzcat ;; esac
  has "${unpacker%% *}" || unpacker=''
}

# The space and the inodes of the disk that holds $1, as one line.
print_disk() {
  space=$(df -Pk "$1" | tail -n 1)
  inodes=$(df -Pi "$1" 2>/dev/null | tail -n 1)
  printf 'disk %s\t%s\t%s\t%s\n' "$(stat -L "$stat_flag" "$device_format" "$1")" "$space" "$inodes" "$1"
}

newline='
'
