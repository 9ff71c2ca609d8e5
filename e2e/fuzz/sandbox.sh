# sandbox.sh EMPTY_FOLDER PROJECT NODE ARGUMENT...
# Runs Node in a root that holds only the system's programs and the project, both read-only, and an empty /tmp.
# The caller has made the namespaces, so no mount is seen outside, and there is no network.
set -eu
root=$1 project=$2 node=$3
shift 3

lend() {
  if [ -d "$1" ]; then mkdir -p "$root$1"; else mkdir -p "$root${1%/*}" && touch "$root$1"; fi
  mount --bind "$1" "$root$1"
  mount -o remount,bind,ro "$root$1"
}

mount -t tmpfs -o size=512m fuzz "$root"
for folder in /usr /bin /sbin /lib /lib64; do
  if [ -L $folder ]; then cp -P $folder "$root"; elif [ -d $folder ]; then lend $folder; fi
done
for path in "$project" /etc/passwd /etc/group /dev/null /dev/urandom; do lend "$path"; done
[ -e "$root$node" ] || lend "$node"
mkdir -p "$root/tmp" "$root/proc"
mount -t proc proc "$root/proc"

exec chroot "$root" setpriv --bounding-set=-all --inh-caps=-all prlimit --data=$((3 << 30)) \
  env -i -C "$project" HOME=/tmp/fuzz/home "$node" --max-old-space-size=512 "$@"
