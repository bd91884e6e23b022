# list_units SYSTEMCTL MANAGER WHICH: the units that are "troubled", or all that are "installed".
has "$1" || exit 127
export TZ=UTC
[ "$2" = user ] && flag=--user || flag=''
[ "$3" = troubled ] && verb='list-units --state=failed,auto-restart' || verb=list-unit-files
"$1" $flag --no-pager $verb --plain --no-legend --full || exit
[ "$3" = troubled ] || exit 0
# A service that keeps crashing is in neither state between two crashes.
"$1" $flag --no-pager show --property=Id,NRestarts,SubState -- '*.service' |
  awk -v RS= '/NRestarts=[1-9]/ && /SubState=running/ { for (at = 1; at <= NF; at++) if (sub(/^Id=/, "", $at)) print "restarted", $at }'
