#!/bin/sh
# Installs from the tarball, removes the sources, and uses each installed part as a user would.
# Usage: test_install.sh TARBALL FUSESOC_BIN
set -eu
tarball=$(realpath "$1")
fusesoc=$(realpath "$2")/fusesoc
run_tutorial=$(realpath "$(dirname "$0")/../blocks/run_tutorial.sh")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
cd "$scratch"

unset WEFT_CACHE XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME LD_LIBRARY_PATH MAKEFLAGS MAKELEVEL
prefix=$scratch/prefix
export HOME="$scratch/home" PKG_CONFIG_PATH="$prefix/lib/pkgconfig" WEFT_QUICK_BUILD=1
mkdir "$HOME"
jobs=${TEST_JOBS:-$(nproc)}

# check DESCRIPTION COMMAND...; the command's output stays in the file `log`.
check() {
    description=$1
    shift
    if ! "$@" >"$scratch/log" 2>&1; then
        tail -n 40 "$scratch/log" >&2
        echo "FAIL: $description" >&2
        exit 1
    fi
    echo "ok: $description"
}

said() {
    grep -q -- "$1" "$scratch/log" && return
    tail -n 40 "$scratch/log" >&2
    echo "FAIL: no '$1' in that output" >&2
    exit 1
}

fails() {
    ! "$@"
}

files_in() {
    (cd "$1" && find . ! -type d -exec cksum {} + | sort)
}

mkdir source
tar --extract --file "$tarball" --directory source --strip-components 1
check "a staged install" make -C source --jobs "$jobs" install PREFIX="$prefix" DESTDIR="$scratch/stage"
check "it wrote only under DESTDIR" test ! -e "$prefix"
mv "stage$prefix" "$prefix"
check "no installed file names the sources or the stage" \
    fails grep -rlIF -e "$scratch/source" -e "$scratch/stage" "$prefix"

spaced="$scratch/it's a prefix"
mkdir -p "$spaced/share/weft/rtl" "$spaced/bin"
touch "$spaced/share/weft/rtl/weft_old.sv" "$spaced/bin/other"
check "an install over an older one, with a space in PREFIX" make -C source install PREFIX="$spaced"
check "the older RTL is gone" test ! -e "$spaced/share/weft/rtl/weft_old.sv"
check "its pkg-config files work" env PKG_CONFIG_PATH="$spaced/lib/pkgconfig" \
    make -C source/docs/examples conv
check "uninstall" make -C source uninstall PREFIX="$spaced"
check "it left only what was not Weft's" test "$(find "$spaced" ! -type d)" = "$spaced/bin/other"

rm -rf source stage
files_in "$prefix" >before
weft=$prefix/bin/weft
check "versions agree" test "$("$weft" --version)" = "weft $(pkg-config --modversion weft)"
check "weft builds a new array size, and co-simulates" \
    "$weft" run "$prefix/share/weft/workloads/roofline.yaml" --array 1x2 --json run.json
said "building the 1x2"
said "2 of 2 layers passed"
check "the model is in the user's cache" ls "$HOME"/.cache/weft/*1x2*.so
check "a page" "$weft" report run.json --html run.html

mkdir tutorial
check "the tutorial" env --chdir tutorial PATH="$prefix/bin:$PATH" \
    "$run_tutorial" "$prefix/share/doc/weft/docs/your-own-rtl.md"

cp -r "$prefix/share/doc/weft/docs/examples" .
check "the C example builds" make -C examples conv
check "it co-simulates on the same model" examples/conv 1x2
said '^skip  *RTL *\([0-9]*\) cycles, golden *\1;'
check "it reports a bad option" fails examples/conv 0x0
said "expected RxC"

cat >golden.c <<'END'
#include <weft_golden.h>
int main(void) {
    weft_requant requant;
    requant.zero_point = 1, requant.clamp_low = -128, requant.clamp_high = 127;
    return weft_requantise(100, 1 << 30, -1, &requant) != 26;
}
END
# shellcheck disable=SC2046 # pkg-config prints several words
{
    check "the golden model links alone, statically" \
        cc -static golden.c $(pkg-config --cflags --libs --static weft-golden) -o golden
    check "and runs" ./golden
    check "the headers suit C++" c++ -Wall -Werror -include weft.h -x c++ golden.c \
        $(pkg-config --cflags --libs weft) -o golden
    check "and that runs" ./golden
}
check "the register header stands alone" cc -std=c99 -ffreestanding -Wall -Werror -fsyntax-only \
    -x c "$prefix/include/weft/golden/registers.h"

check "the DPI-C bench builds from the file list" \
    make -C examples matmul_bench VERILATOR_FLAGS="-Wall -j $jobs -MAKEFLAGS OPT_FAST=-O0"
check "the RTL agrees with the golden model" examples/matmul_bench
said "^PASS"
sed -i 's/== WEFT_OK$/== WEFT_OK \&\& ++product[3]/' \
    examples/matmul_dpi.c
check "the bench builds with a wrong reference" \
    make -C examples matmul_bench VERILATOR_FLAGS="-Wall -j $jobs -MAKEFLAGS OPT_FAST=-O0"
check "and then fails" fails examples/matmul_bench
said "result 3 is"

rtl=$(pkg-config --variable=rtldir weft)
lint="$fusesoc --cores-root $rtl run --target lint weft:ip:weft"
# shellcheck disable=SC2086 # several words
{
    check "FuseSoC lints the core" $lint --Rows 2 --Columns 3 --Dataflow 1
    check "and passes its parameters on" grep -rq -- -GColumns=3 build
}

check "nothing wrote to the installation" test "$(files_in "$prefix")" = "$(cat before)"
mv "$prefix" "moved prefix"
ln -s "$scratch/moved prefix/bin/weft" link
check "a moved installation still runs, through a link" \
    ./link run "moved prefix/share/weft/workloads/roofline.yaml" --array 1x2
