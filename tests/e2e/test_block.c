// `weft block` and `weft new`, on the designs of tests/blocks
#include "tests/e2e/report.h"

#define BLOCKS "tests/blocks/"
// Copies the designs to $T, with one file edited by sed.
#define EDIT(file) "cp -rL " BLOCKS "* $T && cd $T && sed -i \"%s\" " file " && "

static const struct {
    const char *kind, *message;
    int elements; // at most, once it is shrunk
} faults[] = {
    {"value", "out has {end}, but should have {coordinate 1, product 1}", 4}, // a lost element
    {"timeout", "out still owes {end}", 0},                                   // a dropped end
    {"handshake", "out's valid fell before", 0},
    {"value", "product 255}, but should have {coordinate 0, product -1}", 2},   // a wrong sign
    {"timeout", "nothing moves for 200 cycles", 2},                             // a hang
    {"timing", "clk_out has 2 rising edges in 2 cycles, but should have 1", 0}, // a gate stuck open
    {"handshake", "out changed from {coordinate 0, product 1} to {coordinate 1, product 1}", 2},
    {"value", "product 1}, but should have {end}", 2}, // a coordinate's top bit ignored
    {"value", "out has {coordinate 0, product 1}, but should have", 3}, // an element repeated
    {"handshake", "waits for an output's ready", 0},
    {"handshake", "before it was taken", 2}, // a full register overwritten
    {"value", "out has", 2},                 // an input taken without its valid
    {"value", "out has", 0},                 // a register without reset
    {"timing", "it takes 4 cycles without stalls, but should take 3", 2},
    {"assertion", "a negative payload", 2},
    {"assertion", "$finish", 4},
    {"assertion", "combinational loop", 2},
    {"value", "should have {coordinate 0, product 16384}", 2}, // only -128 * -128 overflows
    {"timeout", "still owes {end} in round 16", 1},            // a counter of fibers overflows
};

static json_t *first_failure(json_t *report) {
    json_t *cases = at(report, "cases");
    json_t *last = json_array_get(cases, json_array_size(cases) - 1);
    ck_assert(json_is_false(at(last, "passed")));
    return last;
}

START_TEST(each_planted_fault_is_caught_and_shrunk) {
    char edit[32];
    snprintf(edit, sizeof edit, "s/fault: 0/fault: %d/", _i + 1);
    const e2e_output said = e2e_shell(
        1, EDIT("faulty.yaml") "weft block faulty.yaml --max-failures 1 --json r.json", edit);
    ck_assert_ptr_null(strstr(said.err, "is `reset` right"));
    json_t *report = e2e_load("r.json"), *failure = first_failure(report);
    json_t *shrunk = at(failure, "shrunk");
    ck_assert_str_eq(text_at(shrunk, "mismatch.kind"), faults[_i].kind);
    assert_contains(text_at(shrunk, "mismatch.message"), faults[_i].message);
    ck_assert_int_le(integer_at(shrunk, "elements"), faults[_i].elements);
    assert_contains(e2e_shell(1, "cd $T && %s", text_at(shrunk, "mismatch.rerun")).err,
                    text_at(shrunk, "mismatch.message"));
    if (_i % 6 == 0) // the whole case's rerun does not depend on the fault
        assert_contains(
            e2e_shell(1, "cd $T && %s --shrink 0", text_at(failure, "mismatch.rerun")).err,
            text_at(failure, "mismatch.message"));
    e2e_shell(0, "grep -q ' clk_out ' $T/%s", text_at(shrunk, "mismatch.wave.file"));
    json_decref(report);
}
END_TEST

START_TEST(sound_blocks_pass) {
    ck_assert_ptr_null(
        strstr(e2e_shell(0, "weft block " BLOCKS "faulty.yaml --count 100").err, "warning"));
    e2e_shell(0, "weft new block $T/b && weft block $T/b/dot.yaml --count 100");
    assert_contains(e2e_shell(2, "weft new block $T/b").err, "already there");
    assert_contains(e2e_shell(2, "weft new blok $T/c").err, "did you mean 'block'");
}
END_TEST

START_TEST(a_receiver_that_waits_can_be_left_out) {
    e2e_shell(0, EDIT("faulty.yaml") "weft block faulty.yaml --count 60",
              "s/fault: 0}/fault: 10}\\nwaits-for-valid: false/");
}
END_TEST

// The fault ignores a coordinate's top bit, which only `b` can set.
START_TEST(each_input_reaches_its_own_limit) {
    e2e_shell(1, EDIT("faulty.yaml") "weft block faulty.yaml --max-failures 1 --shrink 0",
              "s/fault: 0/fault: 5'b0_1000/; s/a_coordinate/'a_coordinate[8:0]'/");
}
END_TEST

START_TEST(a_wrong_reset_level_is_named) {
    assert_contains(e2e_shell(1, EDIT("dot.yaml") "weft block dot.yaml --count 4 --shrink 0",
                              "s/active: 1/active: 0/")
                        .err,
                    "passes with `active: 1`");
}
END_TEST

START_TEST(a_field_that_the_reference_forgets_is_named) {
    assert_contains(
        e2e_shell(0, EDIT("products.c") "weft block faulty.yaml --count 8", "/.product.,/,+1d").err,
        "out.product was never compared");
}
END_TEST

START_TEST(a_payload_may_be_left_out) {
    e2e_write("m.mtx",
              "%%MatrixMarket matrix coordinate integer general\n1 4 2\n1 1 300\n1 3 -2\n");
    e2e_shell(0, EDIT("dot.yaml") "weft block dot.yaml --count 30 --tensor b=m.mtx",
              "s/payload: b_payload/payload: none/; 1i ties: {b_payload: true}");
    e2e_shell(1,
              "cd $T && sed -i 's/b_payload: true/b_payload: 2/' dot.yaml && weft block dot.yaml "
              "--count 30 --shrink 0");
    e2e_shell(0,
              "cd $T && sed -i 's/sum: sum/sum: none/' dot.yaml && weft block dot.yaml --count 30");
}
END_TEST

START_TEST(counts_are_those_worked_out_by_hand) {
    e2e_write("case.yaml", "rounds:\n"
                           "  - a: {coordinate: [1, 4, 9], payload: [2, -3, 4]}\n"
                           "    b: {coordinate: [4, 9, 11, 12], payload: [5, 6, 7, 8]}\n"
                           "  - {a: {}, b: {}}\nstalls: {a: 50, out: 90}\n");
    e2e_shell(0,
              "weft block " BLOCKS "dot.yaml --case $T/case.yaml --json $T/r --wave $T/w.vcd.gz");
    json_t *report = e2e_load("r");
    assert_json(report, "totals",
                "{'cycles': 7, 'rounds': 2, 'elements': 7, 'matches': 2, 'gates': {'clk_sum': 4}, "
                "'cycles_per_element': 1.0, 'cycles_per_match': 3.5}");
    e2e_shell(0, "zcat $T/w.vcd.gz | grep -q '^b0*1001 '"); // the sum
    json_decref(report);
}
END_TEST

START_TEST(ports_and_gates_of_every_kind_are_found) {
    e2e_shell(0, "weft block " BLOCKS "typed/typed.yaml --count 60 --json $T/r");
    json_t *report = e2e_load("r"), *gates = at(report, "totals.gates");
    const json_int_t items =
        integer_at(report, "totals.elements") - integer_at(report, "totals.matches");
    static const char *const of_outputs[] = {"g_side[0].pulse", "g_side[1].pulse", "strobes[5]",
                                             "tick & load_q", "u_pair[1].o"};
    for (int gate = 0; gate < 5; gate++)
        ck_assert_int_eq(json_integer_value(json_object_get(gates, of_outputs[gate])), items);
    ck_assert_int_lt(integer_at(gates, "beat"), items);
    ck_assert_int_eq(json_object_size(gates), 7);
    ck_assert_int_eq(integer_at(gates, "other"), 0);
    json_decref(report);
}
END_TEST

#define ELEMENTS "coordinate: in_coordinate, payload: in_payload, end: in_end"
#define FIBERS_OUT "coordinate: out_coordinate, payload: out_payload, end: out_end"
#define BYTES(bits) "data: 'in_data[0+:" #bits "]', end: in_end"

// In the order of unary.sv. `other` is a reference that the unit must fail.
static const struct {
    const char *reference, *other, *in, *out;
} units[] = {
    {"project", "{name: project, high: 1000}", ELEMENTS ", offset: in_offset", FIBERS_OUT},
    {"split_equal", NULL, ELEMENTS ", count: in_count", FIBERS_OUT},
    {"requantise", "{name: requantise, bias: 1}",
     "sum: in_sum, multiplier: in_multiplier, shift: in_shift, zero_point: in_zero_point",
     "result: out_payload"},
    {"dense", "bitmask", BYTES(8), FIBERS_OUT},
    {"bitmask", "{name: bitmask, pointers: true}", BYTES(8), FIBERS_OUT},
    {"csr", "dense", BYTES(24), FIBERS_OUT},
    {"rle", "csr", BYTES(80), FIBERS_OUT},
    {"'2:4'", "rle", BYTES(160), FIBERS_OUT},
};

static void write_unit(int unit, const char *reference, const char *out) {
    FILE *file = e2e_open("unary.yaml", "w");
    fprintf(file,
            "top: unary\nsources: unary.sv\nclock: clk\nreset: {port: rst, active: high}\n"
            "ties: {unit: %d}\nreference: %s\nstreams:\n"
            "  in: {valid: in_valid, ready: in_ready, %s}\n"
            "  out: {valid: out_valid, ready: out_ready, %s}\n",
            unit, reference, units[unit].in, out);
    ck_assert_int_eq(fclose(file), 0);
}

#define RUN_UNIT "cp " BLOCKS "unary.sv $T && cd $T && weft block unary.yaml --shrink 0 "

START_TEST(each_reference_tells_its_unit_from_another) {
    write_unit(_i, units[_i].reference, units[_i].out);
    e2e_shell(0, RUN_UNIT "--count 60");
    if (!units[_i].other)
        return;
    write_unit(_i, units[_i].other, units[_i].out);
    e2e_shell(1, RUN_UNIT "--count 60 --max-failures 1");
}
END_TEST

START_TEST(a_decoder_gets_its_largest_size) {
    write_unit(5, "csr", "coordinate: out_short, payload: out_payload, end: out_end");
    e2e_shell(1, RUN_UNIT "--max-failures 1");
}
END_TEST

static const struct {
    const char *edit, *message;
} slips[] = {
    {"s/a_valid/a_vaild/",
     "dot.yaml:7: streams.a.valid: dot has no port 'a_vaild'; did you mean 'a_valid'?"},
    {"s/valid: a_valid, ready: a_ready/valid: a_ready, ready: a_valid/",
     "'a_ready' has the wrong direction"},
    {"s/end: b_end/end: b_payload/", "'b_payload' is too wide"},
    {"s/valid: b_valid/valid: b_coordinate/",
     "'b_coordinate' is too wide: it has 12 bits, and may have 1"},
    {"s/sum: sum/sum: 'sum[32:1]'/", "'sum[32:1]' lies outside sum[31:0]"},
    {"s/sum: sum/sum: sum.low/", "sum has no member 'low'"},
    {"s/, end: a_end//", "streams.a: a stream of fibers needs `end` or `last`"},
    {"s/ready: sum_ready,//", "streams.out.ready: this key is missing"},
    {"s/payload: a_payload/paylod: a_payload/", "did you mean 'payload'"},
    {"s/reference: dot/reference: dott/", "did you mean 'dot'"},
    {"s/top: dot/top: dut/", "the sources have no module 'dut'"},
    {"s/dot.sv/dot.v/", "dot.yaml:2: sources: dot.v: no such file"},
    {"s/^reset.*/reset: rst/", "say its level too"},
    {"1i parameters: {Depth: 2}", "dot has no parameter Depth"},
    {"s/a_payload/a_payload[7:0]/", "a name with brackets needs quotes"},
    {"s/payload: a_payload/payload: none/; 1i ties: {a_payload: 9'h100}",
     "9'h100 is no number that fits the port's 8 bits"},
    {"1i ties: {rst: 0}", "'rst' is already driven"},
};

START_TEST(a_slip_in_the_file_is_named) {
    assert_contains(e2e_shell(2, EDIT("dot.yaml") "weft block dot.yaml", slips[_i].edit).err,
                    slips[_i].message);
}
END_TEST

START_TEST(a_field_of_over_64_bits_is_refused) {
    assert_contains(e2e_shell(2, EDIT("typed/typed.yaml") "weft block typed/typed.yaml",
                              "s/out_data.39:0./out_data/")
                        .err,
                    "'out_data' is too wide: it has 134 bits");
}
END_TEST

START_TEST(a_verilator_without_xml_is_named_as_the_cause) {
    e2e_write("verilator", "#!/bin/sh\necho '%Error: Invalid option: --xml-only' >&2\nexit 1\n");
    assert_contains(
        e2e_shell(3, "chmod +x $T/verilator; PATH=$T:$PATH weft block " BLOCKS "dot.yaml").err,
        "from 5.006 to 5.044");
}
END_TEST

static const struct {
    const char *edit;
    int status;
    const char *message;
} bad_references[] = {
    {"s/clk_out/clk_sum/", 2, "no gated clock 'clk_sum'; it has 'clk_out'"},
    {"s/.product.,/\\\"sum\\\",/", 2, "the stream 'out' has no field 'sum'"},
    {"s/i < a/i <= a/", 2, "'a' has no position"},
    {"s/matches++/*(volatile int *)0 = 1/", 2, "the reference products.c crashed"},
    {"s/matches++;/matches++/", 3, "products.c does not build"},
};

START_TEST(a_fault_of_the_reference_is_not_the_blocks) {
    assert_contains(e2e_shell(bad_references[_i].status,
                              EDIT("products.c") "weft block faulty.yaml", bad_references[_i].edit)
                        .err,
                    bad_references[_i].message);
}
END_TEST

START_TEST(tensors_give_their_fibers) {
    e2e_write("m.mtx", "%%MatrixMarket matrix coordinate integer general\n5 4000 4\n"
                       "1 1 3\n1 4000 -128\n2 1 5\n5 7 1\n");
    e2e_shell(0,
              "weft block " BLOCKS "dot.yaml --tensor a=$T/m.mtx --tensor b=$T/m.mtx --json $T/r");
    json_t *report = e2e_load("r");
    ck_assert_int_eq(integer_at(report, "totals.rounds"), 5);
    ck_assert_int_eq(integer_at(report, "totals.matches"), 4);
    json_decref(report);
    // All pairs of columns: three with themselves, and the two that share row 1 both ways.
    e2e_shell(0,
              "sed -i 's/4000/8/' $T/m.mtx && " EDIT(
                  "dot.yaml") "weft block dot.yaml --count 16 --json r",
              "s/_end}/_end, tensor: {file: m.mtx, transpose: true}}/");
    report = e2e_load("r");
    ck_assert_int_eq(integer_at(report, "totals.rounds"), 64);
    ck_assert_int_eq(integer_at(report, "totals.matches"), 6);
    json_decref(report);
    assert_contains(e2e_shell(2, "sed -i s/-128/200/ $T/m.mtx && weft block $T/dot.yaml").err,
                    "has the value 200, but a.payload allows -128 to 127");
    e2e_write("m.mtx", "%%MatrixMarket matrix coordinate integer general\n2 2 0\n");
    assert_contains(e2e_shell(2, "sed -i s/end:/last:/ $T/dot.yaml && weft block $T/dot.yaml").err,
                    "all its fibers are empty");
}
END_TEST

START_TEST(shards_merge_into_one_run) {
    e2e_shell(0, "run() { weft block " BLOCKS "dot.yaml --seed 7 --count 21 \"$@\"; }; "
                 "run --json $T/whole >$T/said && run --shard 0/2 --json $T/a --jobs 1 && "
                 "run --shard 1/2 --json $T/b && weft report $T/whole --html $T/page && "
                 "weft merge $T/a $T/b --json $T/merged --junit $T/xml | cmp - $T/said");
    json_t *whole = e2e_load("whole"), *merged = e2e_load("merged");
    ck_assert(json_equal(at(whole, "totals"), at(merged, "totals")));
    assert_contains(e2e_shell(0, "cat $T/xml").out,
                    "name=\"weft block\" tests=\"21\" failures=\"0\"");
    json_decref(whole);
    json_decref(merged);
}
END_TEST

// This `sbatch` runs each task at once. tests/slurm has a real one.
START_TEST(the_slurm_script_takes_a_block) {
    e2e_write("sbatch",
              "#!/bin/sh\ntasks=0\n"
              "while [ ! -f \"$1\" ]; do [ \"$1\" != --array ] || tasks='0 1'; shift; done\n"
              "for task in $tasks; do SLURM_ARRAY_TASK_ID=$task \"$@\" >&2; done; echo 7\n");
    assert_contains(e2e_shell(0, "chmod +x $T/sbatch && PATH=$T:$PATH scripts/slurm_regress.sh "
                                 "--weft $WEFT_PROGRAM --shards 2 --block " BLOCKS
                                 "dot.yaml $T/out --count 9")
                        .err,
                    "9 of 9 cases passed");
    e2e_shell(0, "grep -q cycles_per_match $T/out/results.json");
}
END_TEST

START_TEST(no_output_replaces_an_input) {
    assert_contains(
        e2e_shell(2, EDIT("dot.sv") "weft block typed/typed.yaml --json typed/include/widths.svh",
                  "")
            .err,
        "is an input of this run");
}
END_TEST

START_TEST(the_tutorial_works) {
    e2e_shell(0, "here=$PWD && cd $T && PATH=${WEFT_PROGRAM%%/*}:$PATH "
                 "$here/" BLOCKS "run_tutorial.sh $here/docs/your-own-rtl.md 'Verify a block'");
}
END_TEST

#define ADD_LOOP(test, table) tcase_add_loop_test(tests, test, 0, sizeof(table) / sizeof *(table))

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("block");
    TCase *tests = e2e_case(suite, "faults");
    ADD_LOOP(each_planted_fault_is_caught_and_shrunk, faults);
    tests = e2e_case(suite, "designs");
    tcase_add_test(tests, sound_blocks_pass);
    tcase_add_test(tests, a_receiver_that_waits_can_be_left_out);
    tcase_add_test(tests, each_input_reaches_its_own_limit);
    tcase_add_test(tests, a_payload_may_be_left_out);
    tcase_add_test(tests, counts_are_those_worked_out_by_hand);
    tcase_add_test(tests, ports_and_gates_of_every_kind_are_found);
    ADD_LOOP(each_reference_tells_its_unit_from_another, units);
    tcase_add_test(tests, a_decoder_gets_its_largest_size);
    tcase_add_test(tests, tensors_give_their_fibers);
    tcase_add_test(tests, shards_merge_into_one_run);
    tcase_add_test(tests, the_slurm_script_takes_a_block);
    tests = e2e_case(suite, "errors");
    ADD_LOOP(a_slip_in_the_file_is_named, slips);
    ADD_LOOP(a_fault_of_the_reference_is_not_the_blocks, bad_references);
    tcase_add_test(tests, a_wrong_reset_level_is_named);
    tcase_add_test(tests, a_field_that_the_reference_forgets_is_named);
    tcase_add_test(tests, a_field_of_over_64_bits_is_refused);
    tcase_add_test(tests, a_verilator_without_xml_is_named_as_the_cause);
    tcase_add_test(tests, no_output_replaces_an_input);
    tcase_add_test(e2e_case(suite, "tutorial"), the_tutorial_works);
    return suite;
}
