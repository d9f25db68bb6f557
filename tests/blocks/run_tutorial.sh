#!/bin/sh
# Runs a page's `sh` blocks in order, here, each in a shell of its own, with `weft` from the PATH.
# A block must succeed, unless it says "# exits N". Each line of a `text` block must be a line of
# what the block before it printed.
# Usage: run_tutorial.sh PAGE [HEADING], where a heading of the second level chooses its section
set -eu
parts=$(mktemp -d)
trap 'rm -rf "$parts"' EXIT

awk -v parts="$parts" -v heading="${2:-}" '
    /^## / { is_left_out = heading != "" && $0 != "## " heading }
    is_left_out { next }
    /^```sh$/ { file = sprintf("%s/%03d.sh", parts, ++count); next }
    /^```text$/ { file = sprintf("%s/%03d.text", parts, count); next }
    /^```/ { file = ""; next }
    file { print >file }' "$1"

fail() {
    cat "$commands" "$parts/said" >&2
    echo "FAIL: $1" >&2
    exit 1
}

for commands in "$parts"/*.sh; do
    wanted=$(sed -n 's/.*# exits \([0-9]\).*/\1/p' "$commands") status=0
    sh -e "$commands" >"$parts/said" 2>&1 || status=$?
    [ "$status" = "${wanted:-0}" ] || fail "that ended with $status"
    if [ -e "${commands%.sh}.text" ] && grep -vxFf "$parts/said" "${commands%.sh}.text" >"$parts/lacking"; then
        fail "that did not print: $(cat "$parts/lacking")"
    fi
    echo "ok: $(head -n 1 "$commands")"
done
