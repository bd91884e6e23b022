# show_unit SYSTEMCTL JOURNALCTL MANAGER UNIT PROPERTIES: a unit, the units that it works with, and its recent history.
systemctl=$1 journalctl=$2 manager=$3 properties=$5
has "$systemctl" || exit 127
set -f
# Times come in the local zone, whose abbreviation cannot be parsed.
export TZ=UTC
[ "$manager" = user ] && flag=--user || flag=''
show() { "$systemctl" $flag --no-pager show "--property=$properties" -- "$1"; }
values() { printf '%s\n' "$1" | sed -nE "s/^($2)=//p"; }

unit=$(show "$4") || exit
printf 'Now=%s\n%s\n\n' "$(date +%s)" "$unit"
id=$(values "$unit" Id)
service=$unit
case $id in
  *.timer | *.socket | *.path)
    for name in $(values "$unit" Triggers); do service=$(show "$name") id=$name; done
    printf '%s\n\n' "$service" ;;
esac
# A timer that was stopped may be unloaded, and is then no longer among the triggers.
for name in $(values "$service" 'TriggeredBy|Requires|Requisite|BindsTo') "${id%.*}.timer"; do
  case $name in *.slice | sysinit.target | -.mount) ;; *) printf '%s\n\n' "$(show "$name")" ;; esac
done

# systemd forgets a job that has ended well unless something refers to it, and forgets all at a reboot.
has "$journalctl" || exit 0
history() { "$journalctl" $flag --no-pager --output=json --output-fields=JOB_TYPE,JOB_RESULT,UNIT_RESULT,MESSAGE "$@"; }
history --lines=1 JOB_TYPE=start 2>/dev/null | sed -n 's/^{.*/Journal=readable/p'
history --lines=40 "${flag:+USER_}UNIT=$id" 2>/dev/null
exit 0
