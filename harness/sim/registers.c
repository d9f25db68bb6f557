#include "harness/sim/registers.h"

#include <inttypes.h>

#include "harness/base/random.h"
#include "harness/sim/handshake.h"

enum {
    WORD = sizeof(uint32_t),
    SPACE_BYTES = 4096,
    COUNTERS_END = WEFT_REG_COUNTERS + WEFT_COUNTER_COUNT * sizeof(uint64_t),
    // Odd, so that the holes which a job tries differ in every address bit.
    HOLE_STEP = 7,
};

#define AS_FIELD(field, offset, bits) {#field, offset, UINT32_MAX >> (32 - (bits))},
// The registers that hold what is written, and refuse it while a job runs.
static const struct {
    const char *name;
    uint32_t offset, mask;
} fields[] = {{"list_address", WEFT_REG_LIST_ADDRESS, -(uint32_t)WEFT_DESCRIPTOR_BYTES},
              {"list_length", WEFT_REG_LIST_LENGTH, WEFT_MAX_LIST_LENGTH},
              {"constant_base", WEFT_REG_CONSTANT_BASE, -(uint32_t)WEFT_BASE_ALIGNMENT},
              {"arena_base", WEFT_REG_ARENA_BASE, -(uint32_t)WEFT_BASE_ALIGNMENT},
              WEFT_DESCRIPTOR_FIELDS(AS_FIELD)};

enum { FIELD_COUNT = sizeof fields / sizeof *fields };

bool weft_expect_register(weft_bench *bench, uint32_t offset, const char *name, uint32_t wanted) {
    uint32_t value;
    return weft_bench_read(bench, offset, &value) &&
           (value == wanted ||
            weft_breach(&bench->failure, "register `%s` reads 0x%" PRIx32 ", not 0x%" PRIx32, name,
                        value, wanted));
}

bool weft_set_job(weft_bench *bench, const weft_descriptor *descriptor,
                  const weft_descriptor *held) {
    weft_device_set_job(&bench->device, descriptor, held);
    return !bench->device_has_failed;
}

static uint32_t draw_word(weft_random *random) {
    return (uint32_t)weft_draw(random, 0, UINT32_MAX);
}

static bool expect_fields(weft_bench *bench, const uint32_t *values) {
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!weft_expect_register(bench, fields[field].offset, fields[field].name,
                                  values[field] & fields[field].mask))
            return false;
    return true;
}

static bool expect_reset_values(weft_bench *bench) {
    const weft_array array = weft_with_defaults(bench->job->array);
    for (uint32_t offset = WEFT_REG_COUNTERS; offset < COUNTERS_END; offset += WORD)
        if (!weft_expect_register(bench, offset, "counters", 0))
            return false;
    return weft_expect_register(bench, WEFT_REG_INTERRUPT_ENABLE, "interrupt_enable", 0) &&
           weft_expect_register(bench, WEFT_REG_VERSION, "version", WEFT_DESCRIPTOR_VERSION) &&
           weft_expect_register(bench, WEFT_REG_POSITION, "position", 0) &&
           weft_expect_register(bench, WEFT_REG_ENGINE_SIZES, "engine_sizes",
                                (uint32_t)(array.window | array.depth << 8 | array.banks << 16)) &&
           expect_fields(bench, (uint32_t[FIELD_COUNT]){0});
}

// A whole word, and then some of its bytes, addressed by the first of them.
static bool write_noise(weft_bench *bench, weft_random *random, uint32_t offset, uint32_t *value) {
    *value = draw_word(random);
    const uint32_t bytes = draw_word(random);
    const uint8_t strobes = (uint8_t)weft_draw(random, 0, WEFT_WHOLE_WORD);
    const uint32_t first = strobes ? (uint32_t)__builtin_ctz(strobes) : 0;
    const bool ok = weft_bench_write(bench, offset, *value) &&
                    weft_bench_write_as(bench, offset + first, bytes, strobes, WEFT_AXI_OKAY);
    for (int lane = 0; lane < WORD; lane++)
        if (strobes >> lane & 1)
            *value ^= (*value ^ bytes) & 0xffU << 8 * lane;
    return ok;
}

static bool is_hole(uint32_t offset) {
    for (int field = 0; field < FIELD_COUNT; field++)
        if (fields[field].offset == offset)
            return false;
    return offset > WEFT_REG_START_LIST && (offset < WEFT_REG_COUNTERS || offset >= COUNTERS_END);
}

static bool try_holes(weft_bench *bench, weft_random *random) {
    const uint32_t first = WORD * (uint32_t)weft_draw(random, 0, HOLE_STEP - 1);
    for (uint32_t offset = first; offset < SPACE_BYTES; offset += WORD * HOLE_STEP)
        if (is_hole(offset) && !(weft_bench_write(bench, offset, UINT32_MAX) &&
                                 weft_expect_register(bench, offset, "of no name", 0)))
            return weft_fail_at(&bench->failure, "offset 0x%03" PRIx32, offset);
    return true;
}

static bool meddle_before(weft_bench *bench, weft_random *random) {
    uint32_t values[FIELD_COUNT];
    if (!weft_bench_write(bench, WEFT_REG_VERSION, UINT32_MAX) || !expect_reset_values(bench))
        return false;
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!write_noise(bench, random, fields[field].offset, &values[field]))
            return false;
    // None of these starts a job, or ends the next.
    return weft_bench_write(bench, WEFT_REG_START, ~1U) &&
           weft_bench_write(bench, WEFT_REG_START_LIST, ~1U) &&
           weft_bench_write(bench, WEFT_REG_ABORT, 1) &&
           weft_bench_write_as(bench, WEFT_REG_START, UINT32_MAX, WEFT_WHOLE_WORD - 1,
                               WEFT_AXI_OKAY) &&
           weft_expect_register(bench, WEFT_REG_STATUS, "status", 0) && try_holes(bench, random) &&
           expect_fields(bench, values);
}

// Even the shortest job outlasts these.
static bool meddle_during(weft_bench *bench, weft_random *random) {
    const int field = (int)weft_draw(random, 0, FIELD_COUNT - 1);
    uint32_t value;
    return weft_bench_write(bench, weft_one_in(random, 2) ? WEFT_REG_START : WEFT_REG_START_LIST,
                            1) &&
           weft_bench_write(bench, weft_one_in(random, 2) ? WEFT_REG_COUNTERS : WEFT_REG_ABORT,
                            ~1U) &&
           weft_bench_read(bench, fields[field].offset, &value) &&
           weft_bench_write_as(bench, fields[field].offset, ~value, WEFT_WHOLE_WORD,
                               WEFT_AXI_SLVERR) &&
           weft_expect_register(bench, WEFT_REG_STATUS, "status", WEFT_STATUS_BUSY) &&
           weft_expect_register(bench, fields[field].offset, fields[field].name, value);
}

static bool enable_interrupt(weft_bench *bench, bool enable) {
    return weft_bench_write(bench, WEFT_REG_INTERRUPT_ENABLE, ~1U | enable) &&
           weft_expect_register(bench, WEFT_REG_INTERRUPT_ENABLE, "interrupt_enable", enable) &&
           (bench->out.irq == enable ||
            weft_breach(&bench->failure, "irq_o does not follow `done` and `interrupt_enable`"));
}

// `done` must stay set.
static bool meddle_after(weft_bench *bench, weft_random *random) {
    return enable_interrupt(bench, false) &&
           weft_bench_write(bench, WEFT_REG_STATUS, ~(uint32_t)WEFT_STATUS_DONE) &&
           try_holes(bench, random) && enable_interrupt(bench, true);
}

bool weft_meddle_with_job(weft_bench *bench) {
    weft_random random = weft_random_stream(bench->settings->seed, "meddling");
    const weft_stalls stalls = bench->host.stalls;
    bench->host.stalls = (weft_stalls){0}; // or the job could end in the middle of an access
    const bool ok = meddle_before(bench, &random) &&
                    weft_bench_accept(bench, weft_device_open(&bench->device)) &&
                    weft_set_job(bench, &bench->job->descriptor, NULL) &&
                    weft_bench_start_job(bench, 0, false) && meddle_during(bench, &random) &&
                    weft_bench_await_job(bench) && meddle_after(bench, &random);
    bench->host.stalls = stalls;
    return ok;
}
