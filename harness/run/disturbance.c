#include "harness/run/disturbance.h"

#include "golden/formats/image.h"
#include "golden/job/attention.h"
#include "harness/base/random.h"
#include "harness/driver/bad_descriptors.h"
#include "harness/driver/random_blocking.h"
#include "harness/sim/rules.h"

typedef struct {
    int64_t reads, writes;
} burst_counts;

static void count_burst(void *context, const weft_event *event) {
    burst_counts *bursts = context;
    bursts->reads += event->kind == WEFT_EVENT_READ_BURST;
    bursts->writes += event->kind == WEFT_EVENT_WRITE_BURST;
}

// From 1 to `count`, with both ends likelier than the rest.
static int64_t draw_point(weft_random *random, int64_t count) {
    enum { STEPS = 1 << 16, MARGIN = STEPS / 16 };
    const int64_t point = 1 + weft_draw(random, -MARGIN, STEPS + MARGIN) * count / STEPS;
    return point < 1 || count < 1 ? 1 : point > count ? count : point;
}

static void plan_bad_descriptors(weft_disturbances *plan, weft_array array, weft_random *random) {
    weft_bad_descriptors bad;
    weft_break_descriptor(&plan->earlier_job, array, random->seed, &bad);
    plan->earlier_job = bad.descriptors[weft_draw(random, 0, bad.count - 1)];
    plan->earlier_job_is_bad = plan->breaks_every_rule = true;
}

// Only damage that must be noticed: to weights that are compressed, and are all read.
static void plan_damage(weft_disturbances *plan, weft_problem problem, const weft_job *job,
                        weft_random *random) {
    const weft_format format = job->descriptor.weight_format;
    const weft_region *image = &job->regions[WEFT_REGION_WEIGHT];
    if (format == WEFT_FORMAT_DENSE || job->descriptor.mask != WEFT_MASK_NONE)
        return;
    plan->damage.bytes = WEFT_FIELD_BYTES;
    if (format == WEFT_FORMAT_TWO_OF_FOUR) { // one group's indices are equal, or fall
        const int64_t word = weft_draw(random, 0, image->bytes / WEFT_TWO_OF_FOUR_WORD_BYTES - 1);
        const int64_t group = weft_draw(random, 0, WEFT_WINDOW / 4 - 1);
        plan->damage.address = image->address + (uint32_t)word * WEFT_TWO_OF_FOUR_WORD_BYTES;
        plan->damage.word = 0x44444444 + ((uint32_t)weft_draw(random, 1, 2) << 4 * group);
        return;
    }
    const weft_operand *weight =
        weft_operators[weft_op_of(problem)]->operand(problem, WEFT_TARGET_WEIGHT);
    const uint32_t table = (uint32_t)weft_table_bytes(format, weft_tensor_size(weight->tensor));
    if (format != WEFT_FORMAT_CSR && weft_one_in(random, 3)) { // every chunk is empty
        plan->damage.address = image->address;
        plan->damage.bytes = plan->damage.word = table;
    } else { // the last is cut short, or ends before it begins
        plan->damage.address = image->address + table - WEFT_FIELD_BYTES;
        plan->damage.word = (uint32_t)WEFT_PICK(random, image->bytes - 1, image->bytes - 2, 0);
    }
}

// It reads the same memory, and leaves other contents in the buffers and other counts behind.
static void make_another_job(weft_descriptor *d, weft_problem problem, weft_array array,
                             weft_random *random) {
    const weft_descriptor own = *d;
    weft_randomise_blocking(d, problem, array, random->seed);
    if (weft_spills(d) && (!weft_spills(&own) || d->block_queries > own.block_queries))
        *d = own; // memory has no room for its scores
    d->mode = (uint32_t)weft_draw(random, 0, WEFT_MODE_COUNT - 1);
    if (d->input_format == WEFT_FORMAT_DENSE)
        d->input_zero_point = (uint32_t)weft_draw(random, 0, UINT8_MAX);
    if (d->weight_format == WEFT_FORMAT_DENSE)
        d->weight_zero_point = (uint32_t)weft_draw(random, 0, UINT8_MAX);
}

static bool hits_a_burst(weft_disturbance kind) {
    return kind == WEFT_DISTURBANCE_READ_ERROR || kind == WEFT_DISTURBANCE_WRITE_ERROR;
}

static void plan_moment(weft_disturbances *plan, weft_disturbance kind, burst_counts bursts,
                        const weft_counters *counters, weft_random *random) {
    plan->decode_error = weft_one_in(random, 2);
    if (kind == WEFT_DISTURBANCE_READ_ERROR)
        plan->failing_read = draw_point(random, bursts.reads);
    else if (kind == WEFT_DISTURBANCE_WRITE_ERROR)
        plan->failing_write = draw_point(random, bursts.writes);
    else
        *(kind == WEFT_DISTURBANCE_ABORT ? &plan->abort_cycle : &plan->reset_cycle) =
            draw_point(random, (int64_t)counters->value[WEFT_COUNTER_CYCLES]);
}

bool weft_plan_disturbance(weft_disturbance kind, weft_problem problem, const weft_job *job,
                           weft_run_settings *settings, weft_error *error) {
    weft_disturbances *plan = &settings->disturbances;
    plan->meddles = kind == WEFT_DISTURBANCE_MEDDLING;
    if (kind == WEFT_DISTURBANCE_NONE || plan->meddles)
        return true;
    weft_random random = weft_random_stream(settings->seed, "disturbance");
    plan->has_earlier_job = kind != WEFT_DISTURBANCE_RESET;
    plan->earlier_job = job->descriptor;
    if (kind == WEFT_DISTURBANCE_BAD_DESCRIPTOR) {
        plan_bad_descriptors(plan, job->array, &random);
        return true;
    }
    if (kind == WEFT_DISTURBANCE_BAD_DATA) {
        plan_damage(plan, problem, job, &random);
        return true;
    }
    if (kind == WEFT_DISTURBANCE_OTHER_JOB) {
        make_another_job(&plan->earlier_job, problem, job->array, &random);
        return true;
    }

    burst_counts bursts = {0};
    const weft_event_sink sink = {.emit = count_burst, .context = &bursts, .last_cycle = INT64_MAX};
    weft_counters counters;
    const weft_prediction prediction = {problem, job, settings->memory,
                                        .events = hits_a_burst(kind) ? &sink : NULL};
    if (!weft_predict_safely(&prediction, &counters, error))
        return false;
    plan_moment(plan, kind, bursts, &counters, &random);
    return true;
}

bool weft_plan_list_disturbance(weft_disturbance kind, weft_job_list list, const weft_job *jobs,
                                weft_run_settings *settings, weft_error *error) {
    weft_disturbances *plan = &settings->disturbances;
    weft_random random = weft_random_stream(settings->seed, "disturbance");
    const int64_t position = weft_draw(&random, 0, list.length - 1);
    plan->has_earlier_job = kind != WEFT_DISTURBANCE_NONE && kind != WEFT_DISTURBANCE_RESET;
    if (kind == WEFT_DISTURBANCE_BAD_DESCRIPTOR) {
        plan->earlier_job = jobs[position].descriptor;
        plan->bad_position = position;
        plan_bad_descriptors(plan, jobs->array, &random);
        plan->breaks_every_rule = false;
    } else if (kind == WEFT_DISTURBANCE_BAD_DATA && list.jobs[position].problem.conv) {
        plan_damage(plan, list.jobs[position].problem, &jobs[position], &random);
    } else if (hits_a_burst(kind) || kind == WEFT_DISTURBANCE_RESET ||
               kind == WEFT_DISTURBANCE_ABORT) {
        burst_counts bursts = {0};
        const weft_event_sink sink = {count_burst, &bursts, .last_cycle = INT64_MAX};
        weft_counters counters;
        if (weft_predict_list(list, jobs->array, settings->memory,
                              hits_a_burst(kind) ? &sink : NULL, &counters, NULL, NULL) != WEFT_OK)
            return weft_fail_no_memory(error);
        plan_moment(plan, kind, bursts, &counters, &random);
    }
    return true;
}
