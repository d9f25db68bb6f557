// The worked example of docs/timing.md, read from its table.
#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/weft.h"

enum { CYCLES = 113 };

typedef struct {
    bool in[WEFT_EVENT_KIND_COUNT][CYCLES];
} schedule;

static void note(void *context, const weft_event *event) {
    ck_assert_int_lt(event->cycle, CYCLES);
    ((schedule *)context)->in[event->kind][event->cycle] = true;
}

static weft_event_kind kind_named(const char *name) {
    weft_event_kind kind = 0;
    while (kind < WEFT_EVENT_KIND_COUNT && strcmp(weft_event_describe(kind)->name, name) != 0) {
        kind++;
    }
    ck_assert_msg(kind < WEFT_EVENT_KIND_COUNT, "there is no event `%s`", name);
    return kind;
}

// Gives a bit for each kind that the table has.
static uint64_t read_table(schedule *table) {
    FILE *page = fopen(WEFT_SOURCE_DIR "/docs/timing.md", "r");
    ck_assert_ptr_nonnull(page);
    uint64_t kinds = 0;
    char line[1000], cycle[8], name[32];
    while (fgets(line, sizeof line, page)) {
        if (sscanf(line, "| %7[0-9] | `%31[^`]`", cycle, name) == 2) {
            const weft_event event = {strtol(cycle, NULL, 10), .kind = kind_named(name)};
            note(table, &event);
            kinds |= (uint64_t)1 << event.kind;
        }
    }
    fclose(page);
    return kinds;
}

static weft_operand scalar(int32_t value) {
    weft_builder *builder = weft_builder_new(4, (int64_t[]){1, 1, 1, 1}, NULL);
    ck_assert_int_eq(weft_builder_append(builder, 0, &value, 1), WEFT_OK);
    return (weft_operand){.tensor = weft_builder_finish(builder)};
}

START_TEST(every_stage_is_in_the_cycle_that_the_manual_gives) {
    const weft_conv conv = {scalar(3), scalar(5), .stride = {1, 1}, .dilation = {1, 1},
                            .groups = 1};
    const weft_problem problem = {.conv = &conv};
    const weft_options options = weft_options_default();
    weft_error error = {0};
    weft_job job;
    ck_assert_msg(weft_prepare(problem, &options, &job, &error), "%s", error.message);
    schedule predicted = {0}, table = {0};
    const weft_event_sink sink = {note, &predicted, .last_cycle = INT64_MAX};
    weft_counters counters;
    ck_assert_int_eq(
        weft_predict(problem, &job.descriptor, job.array, options.memory, &sink, &counters),
        WEFT_OK);
    ck_assert_uint_eq(counters.value[WEFT_COUNTER_CYCLES], CYCLES);

    const uint64_t kinds = read_table(&table);
    ck_assert(table.in[WEFT_EVENT_DONE][CYCLES - 1]);
    for (int kind = 0; kind < WEFT_EVENT_KIND_COUNT; kind++) {
        for (int cycle = 0; kinds >> kind & 1 && cycle < CYCLES; cycle++) {
            ck_assert_msg(table.in[kind][cycle] == predicted.in[kind][cycle],
                          "only the %s has `%s` in cycle %d",
                          table.in[kind][cycle] ? "manual" : "golden model",
                          weft_event_describe(kind)->name, cycle);
        }
    }

    int32_t product = 0;
    weft_verdict verdict;
    ck_assert_msg(weft_run(problem, &options, WEFT_ON_BOTH, &product, &verdict, &error), "%s",
                  error.message);
    ck_assert_msg(verdict.mismatch.kind == WEFT_MISMATCH_NONE, "%s", verdict.mismatch.message);
    ck_assert_int_eq(product, 15);
    weft_job_free(&job);
    weft_tensor_free(conv.input.tensor);
    weft_tensor_free(conv.weight.tensor);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("timing_example");
    TCase *cases = tcase_create("example");
    tcase_set_timeout(cases, 600); // it may have to build the default model
    tcase_add_test(cases, every_stage_is_in_the_cycle_that_the_manual_gives);
    suite_add_tcase(suite, cases);
    return suite;
}
