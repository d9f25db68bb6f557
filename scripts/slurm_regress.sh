#!/usr/bin/env bash
# Submits a regression as a Slurm job array, and a merge that runs once every shard has ended.
set -euo pipefail

usage() {
    cat <<'END'
Usage: slurm_regress.sh [OPTION...] FOLDER [FLAG OF weft regress...]

  --shards N     Tasks in the array (default: 8)
  --block FILE   Run `weft block FILE` in place of `weft regress`, with the flags of that
  --sbatch FLAG  For both jobs, such as --sbatch --partition=short; may be repeated
  --weft FILE    The program, at a path that every node sees (default: build/weft)
  --wait         Wait for the merge, print its output, and exit with its status

FOLDER, which must be new or empty, gets results.json, junit.xml, merge.log and failures/.
END
}

fail() {
    echo "slurm_regress.sh: $2" >&2
    exit "$1"
}

# Slurm runs a copy of this script in these two roles. Flags pass as arguments, never as code.
case "${1-}" in
--as-shard)
    weft=$2 folder=$3 shards=$4 shard=$SLURM_ARRAY_TASK_ID
    shift 4
    exec "$weft" "$1" --jobs "${SLURM_CPUS_ON_NODE:-1}" --out "$folder/failures" "${@:2}" \
        --shard "$shard/$shards" --json "$folder/shard-$shard.json"
    ;;
--as-merge)
    weft=$2 folder=$3
    shopt -s nullglob
    files=("$folder"/shard-*.json)
    [ ${#files[@]} -gt 0 ] || fail 3 "no shard left results; see $folder/shard-0.log"
    exec "$weft" merge "${files[@]}" --json "$folder/results.json" --junit "$folder/junit.xml"
    ;;
esac

shards=8 weft=$(dirname "$0")/../build/weft command=(regress) waits=() sbatch_flags=()
while [[ ${1-} == -* ]]; do
    [[ $1 =~ ^(--wait|--help|-h)$ || $# -ge 2 ]] || fail 2 "$1 needs a value"
    case $1 in
    --shards) shards=$2 && shift ;;
    --block) command=(block "$2") && shift ;;
    --sbatch) sbatch_flags+=("$2") && shift ;;
    --weft) weft=$2 && shift ;;
    --wait) waits=(--wait) ;;
    --help | -h) usage && exit ;;
    *) fail 2 "unknown option '$1'; the flags of weft regress go after the folder" ;;
    esac
    shift
done
[ $# -gt 0 ] || { usage >&2 && exit 2; }
folder=$(realpath --canonicalize-missing -- "$1")
shift

[[ $shards =~ ^[1-9][0-9]{0,4}$ ]] || fail 2 "--shards: expected 1 to 99999, not '$shards'"
[[ -f $weft && -x $weft ]] || fail 2 "$weft is not a program; run make, or give --weft"
weft=$(realpath -- "$weft")
# In a log's name, Slurm takes a backslash to mean that no % is to be replaced.
[[ $folder != *\\* ]] || fail 2 "Slurm cannot write logs to a path with a backslash: $folder"
[[ ! -e $folder || (-d $folder && -z $(ls -A "$folder")) ]] ||
    fail 2 "$folder is not an empty folder, and older shards could pass for new ones"
for flag in "$@"; do
    [[ ! $flag =~ ^--(shard|json|junit)(=|$) ]] || fail 2 "${flag%%=*} is set by this script"
done
# An empty shard checks the flags and the RTL, and runs nothing.
"$weft" "${command[@]}" "$@" --count 1 --shard 1/2 >/dev/null
command -v sbatch >/dev/null || fail 3 "sbatch is not on the PATH"
mkdir -p "$folder" || exit 3

# Prints "JOB" or "JOB;CLUSTER".
submit() {
    sbatch --parsable --job-name "weft-$1" --output "${folder//%/%%}/$2" "${sbatch_flags[@]}" "${@:3}"
}

array=$(submit regress shard-%a.log --array "0-$((shards - 1))" \
    "$0" --as-shard "$weft" "$folder" "$shards" "${command[@]}" "$@") || exit 3
array=${array%%;*}
echo "Job array $array runs $shards shards; the merge will write $folder/results.json"

# `afterany`, because a shard with a failing case exits 1, and the merge must still run.
status=0
merge=$(submit merge merge.log --dependency "afterany:$array" "${waits[@]}" \
    "$0" --as-merge "$weft" "$folder") || status=$?
if [ -z "$merge" ]; then
    scancel "$array"
    fail 3 "the merge was refused, so the shards are cancelled"
fi
if [ ${#waits[@]} -gt 0 ]; then
    cat "$folder/merge.log"
fi
exit "$status"
