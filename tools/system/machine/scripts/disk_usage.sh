# disk_usage FOLDER DEPTH KEEP ALLOWED...: the largest entries and files of a folder that lies in an allowed one.
folder=$1 depth=$2 keep=$3
shift 3
# Links are followed on the machine that has them. A folder that does not exist is judged by its nearest parent.
known=$folder
until real=$(cd -P "$known" 2>/dev/null && pwd -P); do known=$(dirname "$known"); done
inside=''
for allowed; do
  allowed=$(cd -P "$allowed" 2>/dev/null && pwd -P) || continue
  case $real/ in "${allowed%/}"/*) inside=yes ;; esac
done
[ "$inside" ] || exit 77
require "$folder"
[ -d "$folder" ] || exit 20
cd -P "$folder" 2>/dev/null || exit 13
printf 'folder %s\n' "$real"

# du prints each folder after its contents. Only candidates for the largest entries are passed on. The sums of the
# unfinished folders are also printed regularly, so that a caller whose time runs out has a partial result.
du -xak . | awk -F/ -v depth="$depth" -v keep="$keep" '
  function offer(list, kb,    at) {
    if (count[list] == keep && kb <= sizes[list, keep]) return
    if (count[list] < keep) count[list]++
    for (at = count[list]; at > 1 && sizes[list, at - 1] < kb; at--) sizes[list, at] = sizes[list, at - 1]
    sizes[list, at] = kb
    if (count[list] == keep) least[list] = sizes[list, keep]
    print list, $0
  }
  BEGIN { least["entry"] = least["file"] = -1 }
  $1 !~ /^[0-9]+\t\.$/ { next }
  {
    kb = $1 + 0
    level = NF - 1
    if (level == 0) print "total", $0
    else if (level <= depth && kb > least["entry"]) offer("entry", kb)
    if (level >= previous && level > 0 && kb > least["file"]) offer("file", kb)
    sums[level] += kb
    sums[level + 1] = 0
    previous = level
    if (NR % 1000 == 100) {
      open = ""
      for (at = 1; at <= level; at++) open = open sprintf("%.0f,", sums[at])
      print "open", open $0
      fflush()
    }
  }'
