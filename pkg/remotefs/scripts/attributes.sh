# Usage: FILE DRAFT. Gives the draft the file's owner, mode, ACL and extended
# attributes, and prints "copied", or else a word for what stands in the way.
# shellcheck shell=sh disable=SC2012,SC2015
say() { echo "$1"; exit; }
# Other programs called cp copy less, and an older one would empty the draft.
case $(cp --version) in *"GNU coreutils) 8."[2-9][1-9]* | *"GNU coreutils) 8.30"* | *"GNU coreutils) 9."* | *"GNU coreutils) "[1-9][0-9].*) ;; *) say tools ;; esac
[ -d /proc/self/fd ] || say tools
# Descriptors are used, as a name could be removed or become a link meanwhile.
[ -f "./$1" ] && exec 3<"./$1" 4<"./$2" || exit
file=/proc/self/fd/3 draft=/proc/self/fd/4
[ "$(readlink $file $draft)" = "$(printf '%s\n' "${PWD%/}/$1" "${PWD%/}/$2")" ] || exit
[ "$(stat -L --printf %h $file $draft)" = 11 ] || say links
case $(stat -f -c %T .) in nfs* | cifs | smb*) say network ;; esac
chown --reference=$file $draft || say owner
# From 9.2, cp leaves the draft an ACL that it has inherited, and it sets the mode before the ACL that narrows it.
case $(ls -Ldn $file $draft | cut -c11) in *+*) acl=$(getfacl -cn $file) && echo "$acl" | setfacl --set-file=- $draft || exit ;; esac
cp --attributes-only --preserve=mode,xattr $file $draft && say copied
