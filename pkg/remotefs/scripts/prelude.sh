# Runs before each of the other scripts. $1 is the directory to work in, and
# $script is the text that is being run. All must suit POSIX, BSD and BusyBox.
# shellcheck shell=sh disable=SC2154
exec 2>/dev/null
# Lead a process group, so that everything started here can be stopped at once.
kill -0 -$$ || { command -v setsid >/dev/null && exec setsid sh -c "$script"; }
# The client closes standard input to cancel, and so does a lost connection.
exec 9<&0 </dev/null
{ while read -r _; do :; done; kill -TERM -$$; } <&9 >/dev/null &
export LC_ALL=C
unset CDPATH GREP_OPTIONS BLOCK_SIZE LS_BLOCK_SIZE
set -f
printf '\ndsh-plugin ready\n'
case $1 in /*) ;; *) cd || exit ;; esac
cd -P "$1" || exit
printf '%s\0' "$PWD"
shift
