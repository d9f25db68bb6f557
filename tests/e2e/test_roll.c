// A rolled model does what Verilator's own code does.
#include <dlfcn.h>
#include <stdlib.h>

#include "harness/sim/build.h"
#include "harness/sim/cache.h"
#include "harness/sim/roll/roll.h"
#include "tests/e2e/shell.h"

#define VERILATE                                                                               \
    "verilator --cc --prefix Vweft --top-module weft_sim_top -O3 -fno-combine "                \
    "-fno-merge-cond-motion --x-initial unique --no-decoration --output-split 500 -Wno-fatal " \
    "-Wno-lint --Mdir $T/plain"
#define COMPILE                                                                         \
    "i=$(verilator --getenv VERILATOR_ROOT)/include; c=\"g++ -std=gnu++17 -w -I. -I$i " \
    "-I$i/vltstd "                                                                      \
    "-include harness/sim/model/runtime.h\"; "

static bool roll(const char *name, bool vectors) {
    char folder[4096];
    e2e_shell(0, "cp -R $T/plain $T/%s", name);
    snprintf(folder, sizeof folder, "%s/%s", getenv("T"), name);
    return weft_roll(folder, vectors);
}

static void simulate(const char *name) {
    e2e_shell(0,
              COMPILE
              "d=$T/%s; for file in $d/*.cpp tests/roll/bench.cpp; do "
              "echo \"#include \\\"$file\\\"\"; done >$d.cpp && "
              "$c %s -I$d $d.cpp $T/runtime.o -pthread -latomic -o $d/run && $d/run >$d.txt",
              name, weft_instruction_flags());
}

// Other versions write other code, which may not be understood.
static void skip_unless_rolling_is_promised(void) {
    ck_assert_ptr_null(strstr(e2e_shell(0, "verilator --version").out, " 5.006 "));
    puts("skipped: this Verilator's code is not rolled");
}

START_TEST(rolling_changes_no_value_and_no_report) {
    e2e_shell(0, VERILATE " tests/roll/design.sv");
    if (!roll("scalars", false)) {
        skip_unless_rolling_is_promised();
        return;
    }
    ck_assert(roll("vectors", *weft_instruction_flags()));
    e2e_shell(0, "grep -q 'for (size_t i' $T/scalars/rolled_0.cpp");
    e2e_shell(*weft_instruction_flags() ? 0 : 1, "grep -q look_up $T/vectors/rolled_*.cpp");
    e2e_shell(0, "grep -q awake $T/scalars/rolled.cpp");

    e2e_shell(0, COMPILE "$c -c -include verilated.cpp $i/verilated_threads.cpp -o $T/runtime.o");
    simulate("plain");
    simulate("scalars");
    simulate("vectors");
    e2e_shell(0, "cmp $T/plain.txt $T/scalars.txt && cmp $T/plain.txt $T/vectors.txt");
    e2e_shell(0, "test $(sort -u $T/plain.txt | wc -l) -gt 10000");
}
END_TEST

// An edit of the RTL that stops the rolling would show only as a slower simulation.
START_TEST(each_dataflow_is_rolled) {
    unsetenv("WEFT_QUICK_BUILD");
    weft_error error = {0};
    const weft_model_spec spec = {.array = {.rows = 2, .columns = 4, .dataflow = _i}};
    weft_model *model = weft_model_open(&spec, &error);
    ck_assert_msg(model, "%s", error.message);
    Dl_info library;
    ck_assert(dladdr(model->calls, &library));
    setenv("LIBRARY", library.dli_fname, 1);
    if (!*e2e_shell(0, "nm \"$LIBRARY\" | sed -n '/rolled_/{p;q}'").out)
        skip_unless_rolling_is_promised();
    weft_model_close(model);
}
END_TEST

// Each holds a value that the roller cannot follow.
static const char *const not_understood[] = {
    "always @(posedge clk_i) $c(\"poke(this);\");",
    "always @(posedge clk_i) if (mode_i[0]) $display($c32(\"a_global\"));",
    "real a, b; always @(posedge clk_i) begin a <= b; b <= a + b; $display(a); end",
};

START_TEST(code_that_is_not_understood_stays_as_it_is) {
    e2e_shell(0,
              "sed 's/Cells = 19/Cells = 2/; s/^  logic clear_q;/& %s/' tests/roll/design.sv "
              ">$T/design.sv && " VERILATE " $T/design.sv",
              not_understood[_i]);
    ck_assert(!roll("tried", true));
    e2e_shell(0, "diff -r $T/plain $T/tried");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/roll");
    TCase *tests = e2e_case(suite, "roll");
    tcase_add_test(tests, rolling_changes_no_value_and_no_report);
    tcase_add_loop_test(tests, each_dataflow_is_rolled, 0, WEFT_DATAFLOW_COUNT);
    tcase_add_loop_test(tests, code_that_is_not_understood_stays_as_it_is, 0,
                        sizeof not_understood / sizeof *not_understood);
    return suite;
}
