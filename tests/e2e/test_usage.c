// Help, and refusals: each has its exit status, names the cause, and comes before any layer runs.
#include "tests/e2e/shell.h"

#include "harness/workload/options.h"

#define EDGES "weft run tests/workloads/edges.yaml "

static const struct {
    int status;
    const char *command, *message;
} refusals[] = {
    {2, "weft", "Usage: weft COMMAND"},
    {2, "weft rnu", "did you mean 'run'"},
    {2, "weft run", "usage: weft run FILE..."},
    {2, "weft build net.yaml", "takes only flags"},
    {2, "weft build --mode gate", "unknown flag '--mode'"},
    {2, "weft run $T/absent.yaml", "absent.yaml"},
    {2, EDGES "--bandwith 4", "did you mean '--bandwidth'"},
    {2, EDGES "-json $T/report", "did you mean '--json'"},
    {2, EDGES "--json", "--json needs a value"},
    {2, EDGES "--json --list", "--json needs a value"},
    {2, EDGES "--out=", "--out needs a value"},
    {2, EDGES "--list=yes", "--list takes no value"},
    {2, EDGES "--mode gated", "did you mean 'gate'"},
    {2, EDGES "--model gold", "did you mean 'golden'"},
    {2, EDGES "--array 17x1", "--array"},
    {2, EDGES "--bandwidth 17", "--bandwidth"},
    {2, EDGES "--jobs 0", "--jobs: expected an integer from 1"},
    {2, EDGES "--layer warps", "did you mean 'wraps'"},
    {2, EDGES "--wave $T/trace.txt", "must end in .vcd"},
    {2, EDGES "--wave $T/trace.vcd --model golden", "--model golden"},
    {2, EDGES "--rtl $T/absent", "absent"},
    {2, EDGES "$T/typo.yaml", "typo.yaml:3"},
    {2, EDGES "$T/wide.yaml", "[0, 1]"},
    {2, "cp tests/workloads/edges.yaml $T && weft run $T/edges.yaml --json $T/./edges.yaml",
     "would be overwritten"},
    {2, "weft run $T/net.ONNX", "weft-import"},
    {2, "weft run tests/fuzz/seeds/array.mtx", "a tensor file, not a workload"},
    {2, "weft run $T/escaped.json", "surrogates, and in pairs"},
    {2, "MAKEFLAGS= make -sn test SUITE='golden/requant e2e/nope'", "no suite matches 'e2e/nope'"},
    {2, "DATA=$T scripts/run_tests.sh true", "holds data/ and workloads/"},
    {3, EDGES "--json $T/absent/report.json", "absent/report.json"},
    {3, EDGES "--json $T", "cannot write"},
    {3, EDGES "--wave $T/absent/trace.vcd", "absent/trace-one-mac.vcd"},
    {3, EDGES "--out $T/typo.yaml/results", "typo.yaml/results"},
    {3, "mkdir $T/rounding.npy && " EDGES "--out $T", "rounding.npy"},
    {3, EDGES "--list >/dev/full", "standard output"},
};

START_TEST(a_refusal_names_its_cause) {
    e2e_write("typo.yaml", "layers:\n  - name: x\n    opp: conv\n");
    e2e_write("escaped.json", "{\"layers\": [{\"name\": \"\\ud835 \\udc4a\"}]}");
    e2e_write("wide.yaml",
              "layers: [{name: x, op: matmul, a: {values: [[1, 300]]}, b: {values: [[1], [1]]}}]");
    const e2e_output output = e2e_shell(refusals[_i].status, "%s", refusals[_i].command);
    assert_contains(output.err, refusals[_i].message);
    ck_assert_str_eq(output.out, "");
}
END_TEST

// Under `make coverage-c`, the limit would also cut gcov's files short.
#define GCOV_ASIDE "export GCOV_PREFIX=$T/gcov GCOV_ERROR_FILE=/dev/null; "

START_TEST(a_full_disk_is_a_failed_environment) {
    assert_contains(e2e_shell(3, EDGES "--model golden --layer one-mac --json /dev/full").err,
                    "No space left");
    assert_contains(e2e_shell(3, GCOV_ASIDE "ulimit -f 1; " EDGES
                                            "--model golden --layer one-mac --json $T/r >/dev/null")
                        .err,
                    "File too large");
}
END_TEST

START_TEST(no_output_replaces_a_tensor_file) {
    e2e_write("first.yaml", "layers: [{name: x, op: matmul, a: [[3]], b: [[5]]}]");
    e2e_write("second.yaml", "layers: [{name: x, op: matmul, a: {file: x.npy}, b: [[2]]}]");
    e2e_shell(0, "weft run $T/first.yaml --model golden --out $T");
    static const char *const commands[] = {"run --out $T/.", "run --json $T/x.npy",
                                           "sweep --vary seed=1,2 --csv $T/x.npy"};
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++)
        assert_contains(e2e_shell(2, "weft %s $T/second.yaml --model golden", commands[index]).err,
                        "x.npy is an input of this run");
    assert_contains(e2e_shell(0, "weft inspect $T/x.npy").out, "sum 15");
}
END_TEST

START_TEST(help_lists_every_option) {
    assert_contains(e2e_shell(0, "weft --help").out, "\n  run ");
    assert_contains(e2e_shell(0, "weft help diff").out, "--threshold");
    char *help = e2e_shell(0, "weft run --help").out;
    assert_contains(help, "--wave");
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        assert_contains(help, weft_option_describe(option)->name);
    for (char *line = strtok(help, "\n"); line; line = strtok(NULL, "\n"))
        ck_assert_uint_le(strlen(line), 100);
}
END_TEST

START_TEST(a_list_runs_nothing) {
    const e2e_output output =
        e2e_shell(0, "weft run tests/workloads/roofline.yaml --list --rtl $T --out $T/out");
    ck_assert_str_eq(output.out,
                     "one-byte   conv    [1, 2, 6, 6] * [4, 2, 3, 3] -> [1, 4, 4, 4], 1152 MACs\n"
                     "half-byte  conv    [1, 2, 6, 6] * [4, 2, 3, 3] -> [1, 4, 4, 4], 1152 MACs\n");
    e2e_shell(0, "test ! -e $T/out");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/usage");
    TCase *tests = e2e_case(suite, "usage");
    tcase_add_loop_test(tests, a_refusal_names_its_cause, 0, sizeof refusals / sizeof *refusals);
    tcase_add_test(tests, a_full_disk_is_a_failed_environment);
    tcase_add_test(tests, no_output_replaces_a_tensor_file);
    tcase_add_test(tests, help_lists_every_option);
    tcase_add_test(tests, a_list_runs_nothing);
    return suite;
}
