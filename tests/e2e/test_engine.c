// Engines from outside the tree. Only the tutorial builds a model; `make test-engine` builds more.
#include "tests/e2e/report.h"

#define NEW "cd $T && weft new engine mine >/dev/null && "
#define RUN "weft run w.yaml --engine mine --array 1x2"
#define IN_RUN(code) "sed -i 's/^static bool run(void .state) {/& " code "/' mine/rules.c"

static void write_workload(void) {
    e2e_write("w.yaml",
              "layers: [{name: x, op: matmul, a: {shape: [5, 20]}, b: {shape: [20, 3]}}]\n");
}

static const struct {
    const char *edit, *command, *message;
    int status;
} mistakes[] = {
    {"rm -r mine", RUN, "no engine's folder", 2},
    {"rm mine/my_engine.sv", RUN, "has the module `my_engine`", 2},
    {"mv mine os", "weft run w.yaml --engine os", "already a built-in dataflow", 2},
    {"true", RUN " --dataflow ws", "in place of --dataflow", 2},
    {"true", "weft regress --engine mine --op network", "runs layers, not a whole network", 2},
    {"echo 'skip: true' >mine/engine.yaml", RUN, "skips", 2},
    {"echo 'skips: false' >mine/engine.yml", RUN, "only engine.yaml is read", 2},
    {"mkdir mine/backup && cp mine/my_pe.sv mine/backup", RUN, "mine/backup/my_pe.sv:", 2},
    {"echo 'module weft_mac; endmodule' >mine/mac.sv", RUN, "mine/mac.sv:", 2},
    {"cp mine/rules.c mine/old.c", RUN, "multiple definition of", 2},
    {"echo nonsense >>mine/my_pe.sv", RUN, "mine/my_pe.sv:", 2},
    {"sed -i s/owed_o/owes_o/ mine/*.sv", RUN, "owed_o", 2},
    {"sed -i 's/logic *accepts_o/logic [1:0] accepts_o/' mine/my_engine.sv", RUN,
     "another width than in docs/engines.md: Output port connection 'accepts_o'", 2},
    {"echo nonsense >>mine/rules.c", RUN, "rules.c:", 2},
    {"sed -i s/weft_rules/other/ mine/rules.c", RUN, "must define", 2},
    {"rm mine/rules.c", RUN " --model golden", "mine has no rules", 2},
    {"rm mine/rules.c", "weft sweep w.yaml --engine mine --vary dataflow=os --verify 0",
     "dataflow=mine: the engine in mine has no rules", 2},
    {IN_RUN("*(volatile int *)0 = 1;"), RUN " --model golden", "rules in mine crashed", 1},
    {IN_RUN("return false;"), RUN " --model golden", "rules in mine never finish", 1},
    {IN_RUN("return true;"), RUN " --model golden", "rules in mine never finish", 3},
};

START_TEST(a_mistake_is_named) {
    write_workload();
    assert_contains(
        e2e_shell(mistakes[_i].status, NEW "%s && %s", mistakes[_i].edit, mistakes[_i].command).err,
        mistakes[_i].message);
}
END_TEST

START_TEST(engines_join_a_sweep) {
    write_workload();
    const e2e_output output =
        e2e_shell(0, NEW "cp -R mine 'a copy' && weft sweep w.yaml --engine mine --engine 'a "
                         "copy/' --vary dataflow=lockstep --mode gate --model golden --json s.json "
                         "&& weft report s.json --html s.html");
    assert_contains(output.err, "no fitted energy or area");
    json_t *sweep = e2e_load("s.json");
    assert_json(sweep, "sweep.axes.0.values", "['lockstep', 'mine', 'a_copy']");
    ck_assert_int_gt(integer_at(sweep, "points.0.layers.0.golden.cycles"), 0);
    ck_assert(
        json_equal(at(sweep, "points.0.layers.0.golden"), at(sweep, "points.1.layers.0.golden")));
    assert_json(sweep, "points.1.layers.0.energy", "null");
    assert_json(sweep, "points.1.layers.0.area", "null");

    assert_json(sweep, "points.2.layers.0.engine.folder", "'a copy'");
    json_decref(sweep);
}
END_TEST

START_TEST(the_tutorial_works) {
    e2e_shell(0, "here=$PWD && cd $T && PATH=${WEFT_PROGRAM%%/*}:$PATH $here/tests/blocks/"
                 "run_tutorial.sh $here/docs/your-own-rtl.md 'Make a 2:4 engine'");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("engine");
    TCase *tests = e2e_case(suite, "folders");
    tcase_add_loop_test(tests, a_mistake_is_named, 0, sizeof mistakes / sizeof *mistakes);
    tcase_add_test(tests, engines_join_a_sweep);

    tcase_add_test(e2e_case(suite, "tutorial"), the_tutorial_works);
    return suite;
}
