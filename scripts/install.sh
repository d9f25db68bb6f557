#!/bin/sh
# Copies a build for installing, and the files that it needs, under $DESTDIR$PREFIX; or removes them.
# Usage: install.sh BUILD VERSION PREFIX DESTDIR [remove]
set -eu
umask 022
build=$1 version=$2 prefix=$3

# Not every shell expands the ~ in PREFIX=~/x.
case $prefix in \~ | \~/*) prefix=$HOME${prefix#\~} ;; esac
if [ -z "$prefix" ]; then
    echo "PREFIX is empty; name a folder" >&2
    exit 2
fi
prefix=$(realpath --canonicalize-missing --no-symlinks -- "$prefix")
root=$4${prefix%/}
data=$root/share/weft
soname=so.${version%.*}

# Models are built from every file under $data, so none of an older version may stay.
rm -rf -- "$data" "$root/include/weft" "$root/share/doc/weft"
rm -f -- "$root/bin/weft" "$root/lib/libweft.so"* "$root/lib/libweft_golden."* \
    "$root/lib/pkgconfig/weft.pc" "$root/lib/pkgconfig/weft-golden.pc"
if [ "${5:-}" = remove ]; then
    rm -rf -- "$root/lib/weft-activity"
    exit 0
fi

# Copies the files under some paths to the same paths in a folder.
copy_to() {
    folder=$1
    shift
    find "$@" -type f ! -name '.*' | while read -r file; do
        install -D -m 644 -- "$file" "$folder/$file"
    done
}

# $1 is the package, $2 its description, $3 its library, and $4 its last line.
write_package() {
    # The loader does not look in most prefixes.
    rpath=" -Wl,-rpath,\${libdir}"
    [ "$prefix" != /usr ] || rpath=
    cat >"$root/lib/pkgconfig/$1.pc" <<END
prefix=$(printf %s "${prefix%/}" | sed 's/[ #"'\''\\]/\\&/g')
libdir=\${prefix}/lib
includedir=\${prefix}/include
rtldir=\${prefix}/share/weft/rtl

Name: $1
Description: $2
Version: $version
Cflags: -I\${includedir}/weft
Libs: -L\${libdir}$rpath -l$3
$4
END
}

install -D -m 755 -- "$build/weft" "$root/bin/weft"
install -D -m 644 -- "$build/libweft_golden.a" "$root/lib/libweft_golden.a"
for library in libweft_golden libweft; do
    install -m 644 -- "$build/$library.so" "$root/lib/$library.$soname"
    ln -s -- "$library.$soname" "$root/lib/$library.so"
done
mkdir -p -- "$root/lib/pkgconfig"
write_package weft-golden "Weft's golden model" weft_golden "Libs.private: -lm -pthread"
write_package weft "Co-simulation of Weft's RTL with its golden model" weft \
    "Requires: weft-golden = $version"

# Of the harness's headers, only those that weft.h needs.
# shellcheck disable=SC2046 # the names are plain words
copy_to "$root/include/weft" $(find golden -name '*.h' ! -name weft_golden.h) \
    $(${CC:-cc} -MM -I. harness/weft.h | grep -o 'harness/[a-z_/]*\.h' | grep -vx harness/weft.h)
install -m 644 -- golden/weft_golden.h "$root/include/weft"
sed 's|"golden/weft_golden.h"|"weft_golden.h"|' harness/weft.h >"$root/include/weft/weft.h"

install -m 644 -- harness/block/model/weft_block.h "$root/include/weft"

copy_to "$data" rtl harness/sim/model harness/sim/probes harness/engine/*/probes \
    harness/block/model scripts/templates golden/engine/lockstep \
    waves/*.gtkw waves/*.tcl \
    scripts/activity/*.py scripts/yosys.py scripts/requirements/activity.txt scripts/requirements/yosys.txt
copy_to "$data/firmware" harness/firmware golden/registers.h golden/kernels/host_softmax.[ch]
scripts/list_rtl.sh f "$version" >"$data/rtl/weft.f"
scripts/list_rtl.sh core "$version" >"$data/rtl/weft.core"
install -D -m 644 -t "$data/workloads" tests/workloads/*.yaml
copy_to "$root/share/doc/weft" README.md LICENSE docs waves/README.md waves/*.png
echo "Installed Weft $version in $root"
