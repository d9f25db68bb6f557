#!/bin/sh
# What tests/e2e/test_engine.c leaves out, as each step builds a model. `weft` comes from the PATH.
set -eu
rtl=$(realpath "$(dirname "$0")/../../rtl")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS TEXT COMMAND...; the command's output stays in the file `log`.
expect() {
    wanted=$1 text=$2 status=0
    shift 2
    "$@" >log 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -q -- "$text" log; then
        tail -n 30 log >&2
        echo "FAIL: '$*' ended with $status; it should end with $wanted and say '$text'" >&2
        exit 1
    fi
    echo "ok: $*"
}

weft new engine "a folder/my engine" >/dev/null
mv "a folder/my engine" "my engine"
expect 0 "60 of 60 cases passed" weft regress --engine "my engine" --count 60
mv "my engine/rules.c" .
expect 0 "60 of 60 cases passed" weft regress --engine "my engine" --count 60

sed -i 's/summing_q && !hand_over_i),/summing_q),/' "my engine/my_pe.sv"
expect 1 "first divergence: .* drain" weft regress --engine "my engine" --max-failures 1
mv rules.c "my engine"
# In dense mode a product of zero, which is no event, can carry the old sum to the drain.
expect 1 "first divergence: .* multiplier" weft regress --engine "my engine" --max-failures 1 \
    --mode gate
expect 1 "first divergence" sh -c "$(sed -n 's/^  rerun: //p' log | tail -n 1)"

# An edit to one dataflow builds that one alone, though the first cases are of another.
cp -R "$rtl" rtl
sed -i 's/summing_q && !hand_over_i),/summing_q),/' rtl/engine/lockstep/weft_lockstep_pe.sv
expect 1 "first divergence" weft regress --rtl rtl
mv log said
expect 0 "^[01]$" sh -c "grep -c building said || true"
