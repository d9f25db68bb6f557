#!/usr/bin/env bash
# Runs the README's two commands on a clone of HEAD, in a Debian 12 that has only make and git.
# Usage, as root: test_fresh.sh FOLDER. It heeds MIRROR, KEEP, SUITE, DATA and TEST_JOBS.
set -euo pipefail

readonly release=bookworm commands=('make deps sim' 'make deps test')
PATH=$PATH:/usr/sbin:/sbin

fail() {
    echo "FAIL: $1" >&2
    exit 1
}

# Mounts are made only under this. They and every process end with it, however it ends.
isolated() { unshare --mount --propagation private --pid --fork --kill-child "$@"; }

# Never called under `isolated`, so it sees none of those mounts.
remove_root() { rm --recursive --force --one-file-system "$root"; }

# The base is kept as one file, which `make clean` can remove without being root.
bootstrap() {
    # shellcheck disable=SC2016 # apt expands it
    local mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' \
        "Codename: $release" | sed -n 1p)}
    echo "Making Debian 12 with debootstrap; the log is $folder/debootstrap.log"
    isolated debootstrap --variant=minbase --include=make,git --force-check-gpg \
        "$release" "$root" ${mirror:+"$mirror"} >"$folder/debootstrap.log" 2>&1 ||
        fail "debootstrap: $(tail -n 1 "$folder/debootstrap.log")"
    tar --create --numeric-owner --exclude '*.deb' --directory "$root" --file "$base.part" .
    mv "$base.part" "$base"
    remove_root
}

# Nothing of this machine's environment gets in but what is named here.
run_inside() {
    # shellcheck disable=SC2016 # the inner shell expands these
    isolated sh -euc '
        root=$1 data=$2
        shift 2
        mount -t proc proc "$root/proc"
        mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
        [ -z "$data" ] || mount --bind -o ro "$data" "$root/data"
        exec chroot "$root" "$@"' sh "$root" "${DATA:-}" \
        env --ignore-environment --chdir /root/weft HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
        ${http_proxy:+"http_proxy=$http_proxy"} ${https_proxy:+"https_proxy=$https_proxy"} \
        ${SUITE:+"SUITE=$SUITE"} ${DATA:+DATA=/data} ${TEST_JOBS:+"TEST_JOBS=$TEST_JOBS"} \
        bash -c "$1; exit" # the shell stays as process 1, and reaps orphans
}

[ "$(id -u)" -eq 0 ] || fail "debootstrap and chroot need root"
[ -z "${DATA:-}" ] || [ -d "$DATA" ] || fail "DATA=$DATA is not a folder"
folder=$(realpath --canonicalize-existing "$1")
root=$folder/root base=$folder/$release.tar
exec 9<"$folder"
flock --nonblock 9 || fail "another run uses $folder"

eval "$(apt-config shell http_proxy Acquire::http::Proxy https_proxy Acquire::https::Proxy)"
export http_proxy https_proxy

remove_root
[ -f "$base" ] || bootstrap
mkdir --parents "$root/data"
tar --extract --numeric-owner --directory "$root" --file "$base"
cp --remove-destination /etc/resolv.conf /etc/hosts "$root/etc"
git -c advice.detachedHead=false clone --quiet --no-local . "$root/root/weft"
commit=$(git -C "$root/root/weft" rev-parse --short HEAD)

run_inside '! command -v cc g++ verilator python3' || fail "$base is not bare; remove it"
for command in "${commands[@]}"; do
    grep -Eq "^$command *(#|$)" "$root/root/weft/README.md" || fail "the README lacks '$command'"
    echo "\$ $command"
    run_inside "$command" </dev/null || fail "'$command'; the system stays in $root"
done
version=$(cat "$root/etc/debian_version")
[ "${KEEP:-0}" != 0 ] || remove_root
echo "PASS: the README's commands on $commit, in a bare Debian $version${SUITE:+, with only $SUITE}"
