#!/bin/sh
# Usage: fold_coverage.sh FILE.cpp...
# Verilator 5.006 writes a statement for each bit that can toggle, and a call to list each point.
# Those take minutes to compile, and most of a cycle to run. This makes one statement of a word's
# bits and one table of the calls, with the helpers of hooks.h. The same points are hit, and
# lines of any other form stay as they are.
set -eu
awk '
function flush() {
    if (bits)
        printf "WEFT_TOGGLES(%s, %d, %s, %d, %d, %d);\n", now, now_bit, was, was_bit, bits,
            counter >out
    if (rows)
        print "}; weft_cover_rows(WEFT_COUNTS, first, rows, std::size(rows)); }" >out
    bits = rows = 0
}

# Takes the first variable out of `form`, and leaves `letter` in its place.
function take(letter,    name) {
    if (!match(form, /vlSelf->[A-Za-z0-9_]+(\[[0-9a-fxU]+\])*/))
        return ""
    name = substr(form, RSTART, RLENGTH)
    form = substr(form, 1, RSTART - 1) letter substr(form, RSTART + RLENGTH)
    return name
}

# Whether the line is `if (MASK & (NOW >> I ^ WAS >> J))`, with or without casts and shifts.
function tests_one_bit(    part) {
    form = $0
    its_now = take("N")
    its_was = take("W")
    if (its_was !~ /__Vtogcov__/)
        return 0
    gsub(/\(IData\)/, "", form)
    if (form !~ /^if \(\([0-9a-fx]+U & \(+N\)*( >> [0-9a-fx]+U\)+)? \^ \(*W\)*( >> [0-9a-fx]+U\)+)? \{$/ ||
        form ~ /W\)\)+ >>/ || form ~ /\^ W\) >>/)
        return 0
    gsub(/^if|[ (){>]/, "", form)
    split(form, part, /&N|\^W/)
    if (!(part[1] in masks && part[2] in shifts && part[3] in shifts))
        return 0
    its_now_bit = masks[part[1]] + shifts[part[2]]
    its_was_bit = masks[part[1]] + shifts[part[3]]
    return 1
}

BEGIN {
    shifts[""] = 0
    for (bit = 0; bit < 64; bit++)
        shifts[sprintf(bit < 10 ? "%dU" : "0x%xU", bit)] = bit
    for (bit = 0; bit < 32; bit++) {
        masks[(bit < 4 ? "" : "0x") 2 ^ (bit % 4) zeros "U"] = bit
        zeros = zeros (bit % 4 == 3 ? "0" : "")
    }
}

FNR == 1 {
    if (out)
        close(out)
    out = FILENAME ".folded"
}

/^if .*__Vtogcov__/ && tests_one_bit() {
    test = $0
    getline count
    getline update
    getline
    if (count !~ /^vlSymsp->__Vcoverage\[[0-9]+\]\.fetch_add/ || index(update, its_was " = ") != 1 ||
        $0 != "}") {
        flush()
        print test "\n" count "\n" update "\n" $0 >out
        next
    }
    its_counter = substr(count, index(count, "[") + 1) + 0
    if (!bits || its_now != now || its_was != was || its_counter != counter + bits ||
        its_now_bit != now_bit + bits || its_was_bit != was_bit + bits) {
        flush()
        now = its_now; now_bit = its_now_bit
        was = its_was; was_bit = its_was_bit
        counter = its_counter
    }
    bits++
    next
}

/^vlSelf->__vlCoverInsert\(&\(vlSymsp->__Vcoverage\[[0-9]+\]\), first, / && split($0, field, ", ") == 9 {
    if (!rows) {
        flush()
        print "{ static const weft_cover_row rows[] = {" >out
    }
    rows++
    printf "{%d, %s, %s, %s, %s, %s},\n", substr($0, index($0, "[") + 1) + 0, field[3], field[4],
        field[5], field[7], field[8] >out
    next
}

{
    flush()
    if (/^vlSymsp->__Vcoverage\[[0-9]+\]\.fetch_add\(1, std::memory_order_relaxed\);$/)
        $0 = "WEFT_COUNTS[" (substr($0, index($0, "[") + 1) + 0) "] = 1;"
    print >out
}' "$@"
for file; do mv "$file.folded" "$file"; done
