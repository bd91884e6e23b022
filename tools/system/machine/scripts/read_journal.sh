# read_journal JOURNALCTL FOLDER MANAGER UNIT COUNT [CURSOR]: a unit's entries, from the newest or a cursor backwards.
journalctl=$1 folder=$2 manager=$3 unit=$4 count=$5 cursor=$6
has "$journalctl" || exit 127
journal() { "$journalctl" ${folder:+"--directory=$folder"} --all --no-pager --output=json "$@"; }
[ "$manager" = user ] && filter=--user-unit || filter=--unit

echo "oldest $(journal --output-fields=PRIORITY 2>/dev/null | head -n 1)"
journal "$filter=$unit" --reverse --output-fields=MESSAGE,PRIORITY ${cursor:+"--cursor=$cursor"} | head -n "$count"
