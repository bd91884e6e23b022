# host_status JOURNALCTL: load, memory and processes, in sections that start with "== NAME".
# No command line is read, since any word of one can be a password.
section() { printf '\n== %s\n' "$1"; }

if [ ! -r /proc/meminfo ]; then
  [ "$(uname)" = Darwin ] || { echo "$(uname) is neither Linux nor macOS" >&2; exit 1; }
  section now; date +%s
  section sysctl
  sysctl vm.loadavg hw.ncpu hw.memsize vm.swapusage kern.boottime kern.memorystatus_vm_pressure_level
  section vm_stat; vm_stat
  section ps; ps -ax -o pid= -o user= -o %cpu= -o rss= -o ucomm=
  exit 0
fi

# Processes end while they are read.
exec 2>/dev/null
sample() { cat /proc/uptime /proc/[0-9]*/stat; }
section before; sample
sleep 0.3 || sleep 1
section after; sample
section now; date +%s
for name in loadavg meminfo pressure/cpu pressure/memory pressure/io; do section $name; cat /proc/$name; done
section cpus; grep -c '^cpu[0-9]' /proc/stat
section status; grep -E '^(Uid|VmRSS):' /proc/[0-9]*/status /dev/null
section cgroup; grep -E '^0::|name=systemd' /proc/[0-9]*/cgroup /dev/null
section users; cut -d: -f1,3 /etc/passwd
section vmstat; grep '^oom_kill ' /proc/vmstat

# The kernel's first line shows that its log can be read at all.
kills() { awk 'NR == 1 || /Killed process/'; }
section dmesg; dmesg | kills
section journal
has "$1" && "$1" --no-pager --quiet --output=short-unix --since=-7d _TRANSPORT=kernel | kills
exit 0
