#!/bin/sh
# Usage: compile.sh UNIT KEPT COMPILER...
# Makes UNIT.o of the files that standard input names. The last such object is kept under a path
# that starts with KEPT, so the part of a model that an edit left alone is not compiled again.
set -eu
unit=$1 kept=$2-$1
shift 2
files=$(cat)
# shellcheck disable=SC2086 # the names are plain words
object=$kept-$({ echo "$@"; cat generated/*.h $files; } | sha256sum | cut -c 1-32).o
ln "$object" "$unit.o" 2>/dev/null && exit

for file in $files; do echo "#include \"$file\""; done >"$unit.cpp"
"$@" "$unit.cpp" -o "$unit.o"
rm -f "$kept"-*.o
ln "$unit.o" "$object" 2>/dev/null || true
