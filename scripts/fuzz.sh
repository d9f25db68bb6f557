#!/bin/sh
# Fuzzes each reader in turn, from its seeds and what earlier runs have found, and prints a table.
# Usage: fuzz.sh BUILD SECONDS [READER...], where BUILD holds weft, fuzz/fuzz_readers and venv/.
set -eu

build=$(realpath "$1") seconds=$2
shift 2
all='npy npz safetensors mtx smtx tns tns.gz csv yaml energy network program block case f engine
     engine-rtl vcd fst report diff merge tflite onnx'
# shellcheck disable=SC2086 # a list of words
[ $# -gt 0 ] || set -- $all

weft=$build/weft folder=$build/fuzz seeds=tests/fuzz/seeds released=tests/released/a9c6747
export WEFT_ACTIVITY="$build/venv/activity"

# Today's reports of each kind. The block's file has the wrong sign, so that some cases fail.
write_results() {
    results=$folder/work/results
    [ ! -d "$results" ] || return 0
    mkdir "$results"
    "$weft" run $released/layers.yaml --json "$results/run.json"
    "$weft" run $seeds/networks/image.yaml --model golden --json "$results/network.json"
    "$weft" sweep $released/layers.yaml --layer conv --model golden --vary mode=gate,skip \
        --vary weight-density=0.2,1 --json "$results/sweep.json"
    "$weft" regress --count 3 --array 2x4 --dataflow os --json "$results/regress.json"
    "$weft" activity $seeds/kinds.vcd --source tests/activity/designs/kinds.v \
        --json "$results/activity.json"
    cp tests/blocks/dot.sv "$results"
    sed 's/end: b_end/&, signed: false/' tests/blocks/dot.yaml >"$results/dot.yaml"
    "$weft" block "$results/dot.yaml" --count 3 --shrink 0 --out "$results" \
        --json "$results/block.json" || [ $? -eq 1 ]
}

# Puts the seeds in $corpus and what they refer to in $work, and sets $input and $length.
prepare() {
    input=$work/input.$1 length=2048
    case $1 in
    energy) cp $seeds/energy/* $released/energy.yaml "$corpus" ;;
    network) cp $seeds/networks/* "$corpus" && input=$work/input.yaml ;;
    program)
        length=16384
        for network in "$seeds"/networks/*; do
            "$weft" compile "$network" --out "$corpus/$(basename "$network" .yaml)"
        done
        ;;
    block | case | f)
        # One folder in which the paths of all of them hold.
        ln -s "$PWD/rtl" "$work"
        work=$work/tests/blocks/units input=$work/input.$1
        mkdir -p "$work"
        cp -RL tests/blocks/units/* tests/blocks/typed/* tests/blocks/dot.* $seeds/*.mtx "$work"
        case $1 in
        block) cp "$work"/*.yaml $seeds/blocks/* "$corpus" ;;
        case) cp $seeds/cases/* "$corpus" ;;
        f) cp "$work"/*.f $seeds/*.f "$corpus" ;;
        esac
        ;;
    engine | engine-rtl)
        echo 'module my_engine; endmodule' >"$work/top.sv"
        input=$work/engine.yaml
        cp scripts/templates/engine/engine.yaml "$corpus"
        [ "$1" = engine ] || { input=$work/top.sv && cp rtl/engine/lockstep/*.sv "$corpus"; }
        ;;
    vcd)
        length=8192
        cp $seeds/kinds.vcd tests/activity/designs/kinds.v "$work"
        cp $seeds/*.vcd "$corpus"
        gzip --no-name <$seeds/kinds.vcd >"$corpus/packed"
        ;;
    fst) vcd2fst $seeds/kinds.vcd "$corpus/kinds" ;;
    report | diff | merge)
        length=65536
        write_results
        cp "$results/run.json" $released/sweep-1.json "$work"
        for name in run network sweep regress activity block; do
            case $1-$name in
            report-activity | diff-sweep | diff-regress | diff-block) ;;
            merge-run | merge-network | merge-activity) ;;
            *) cp "$results/$name.json" "$corpus/$name" ;;
            esac
        done
        [ "$1" = merge ] || cp $released/run.json "$corpus"
        [ "$1" = diff ] || cp $released/*-0.json "$corpus"
        [ "$1" != diff ] || cp tests/baseline/counters.json "$corpus"
        ;;
    tflite | onnx) ;;
    *) cp $seeds/*."$1" "$corpus" ;;
    esac
}

fuzz() {
    case $1 in
    tflite | onnx)
        PYTHONPATH=scripts OPENBLAS_NUM_THREADS=1 "$build/venv/import/bin/python" -B \
            tests/fuzz/fuzz_importer.py "$input" "$seconds"
        ;;
    *)
        WEFT_FUZZ_READER=$1 WEFT_FUZZ_FILE=$input "$folder/fuzz_readers" "$corpus" \
            -max_total_time="$seconds" -max_len="$length" -timeout=10 -malloc_limit_mb=300 \
            -close_fd_mask=3 -artifact_prefix="$folder/$1-"
        ;;
    esac
}

for reader in "$@"; do
    echo "$all" | tr ' ' '\n' | grep -qxF -e "$reader" ||
        { echo "There is no reader '$reader'; there are: $all" >&2 && exit 2; }
done

rm -rf "$folder/work"
total=0 failed=0
printf '%-12s %9s\n' reader runs
for reader in "$@"; do
    work=$folder/work/$reader corpus=$folder/corpus/$reader log=$folder/$reader.log
    mkdir -p "$work" "$corpus"
    trap 'cat "$log" >&2' EXIT
    prepare "$reader" >"$log" 2>&1
    trap - EXIT
    if fuzz "$reader" >>"$log" 2>&1; then
        runs=$(sed -n 's/^Done \([0-9]*\) runs.*/\1/p' "$log")
        total=$((total + runs))
        printf '%-12s %9d\n' "$reader" "$runs"
    else
        failed=$((failed + 1))
        grep -m 1 -A 12 'ERROR\|runtime error' "$log" >&2 || true
        printf '%-12s %9s  the input is %s, and the log %s\n' "$reader" FAILED "$input" "$log"
    fi
done
echo "fuzz: $# readers, $total runs, $failed failed"
[ "$failed" -eq 0 ]
