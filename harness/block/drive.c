#include "harness/block/drive.h"

#include <inttypes.h>
#include <stdarg.h>

#include "harness/base/text.h"
#include "harness/block/items.h"
#include "harness/block/pins.h"

enum {
    CYCLE_NS = 10,
    IDLE_CYCLES = 4,   // between reset and the first item
    WATCH_CYCLES = 64, // after the last, for items that should not come
    PROGRESS_CYCLES = 64,
};

typedef struct {
    const weft_stream *form;
    const weft_item *items;
    int64_t count, moved;
    bool is_waiting; // it was valid in the last cycle, and not taken
    bool is_valid, is_ready;
    bool is_stalled;
    int64_t spell_left;
    weft_random stalls, noise;
} channel;

typedef struct {
    const weft_user_block *block;
    const weft_drive_settings *settings;
    const weft_block_model *model;
    weft_block_pins pins;
    channel channels[WEFT_MAX_STREAMS];
    int64_t cycle, time;
    int64_t quiet;     // cycles since the last transfer in which the testbench withheld nothing
    bool has_given_in; // it has stopped waiting for valid, to see if the block waits for ready
    weft_block_counts *counts;
    int64_t early_edges[WEFT_MAX_BLOCK_GATES];
    weft_block_failure *failure;
} bench;

static __attribute__((format(printf, 3, 4))) bool fail(bench *run, weft_block_verdict verdict,
                                                       const char *format, ...) {
    *run->failure = (weft_block_failure){.verdict = verdict, .cycle = run->cycle};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->failure->message, sizeof run->failure->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool settle(bench *run, int after_ns) {
    const weft_drive_settings *settings = run->settings;
    const char *why =
        run->model->settle((uint64_t)(run->time + after_ns), run->cycle >= -IDLE_CYCLES);
    if (settings->trace.write && run->cycle <= settings->last_traced &&
        (run->cycle >= 0 || !settings->replayed_cycles))
        run->model->dump();
    return !why || fail(run, WEFT_BLOCK_ASSERTION, "%s", why);
}

static void advance_stall(const weft_block_stalls *stalls, int number, channel *at) {
    if (stalls->percent[number] == 0 || at->spell_left-- > 0)
        return;
    at->is_stalled = weft_draw(&at->stalls, 1, 100) <= stalls->percent[number];
    at->spell_left = weft_draw_small(&at->stalls, stalls->longest) - 1;
}

static uint64_t noise(channel *at) {
    return weft_hash_number(at->noise.seed, at->noise.draws++);
}

// `item` is NULL if the field carries nothing.
static void drive_field(bench *run, channel *at, int field, const weft_item *item) {
    const weft_wire wire = at->form->fields[field].wire;
    if (!item && !run->settings->stalls.has_noise)
        return;
    if (wire.width <= 64) {
        weft_set_wire(run->pins, wire, item ? (uint64_t)item->at[field] : noise(at));
        return;
    }
    for (int byte = 0; byte < wire.width / 8; byte++)
        weft_set_wire(run->pins, (weft_wire){wire.offset + 8 * byte, 8, true},
                      item ? item->beat[byte] : noise(at));
}

static void offer(bench *run, channel *at) {
    const weft_stream *form = at->form;
    if (at->is_waiting)
        return;
    at->is_valid = run->cycle >= 0 && at->moved < at->count && !at->is_stalled;
    const weft_item *item = at->is_valid ? &at->items[at->moved] : NULL;
    weft_set_wire(run->pins, form->valid, at->is_valid);
    if (item || run->settings->stalls.has_noise)
        weft_set_wire(run->pins, form->mark, item ? item->mark : noise(at));
    for (int field = 0; field < form->field_count; field++)
        drive_field(run, at, field, item && item->cared >> field & 1 ? item : NULL);
}

static void receive(bench *run, channel *at) {
    const bool waits =
        run->settings->stalls.waits_for_valid && !run->has_given_in && !at->is_waiting;
    at->is_ready = at->form->ready.width == 0 || (run->cycle >= 0 && !at->is_stalled && !waits);
    weft_set_wire(run->pins, at->form->ready, at->is_ready);
}

static void drive_inputs(bench *run, bool is_in_reset) {
    const weft_user_block *block = run->block;
    weft_set_wire(run->pins, block->reset, is_in_reset == block->reset_level);
    for (int number = 0; number < block->stream_count; number++) {
        channel *at = &run->channels[number];
        if (run->cycle >= 0)
            advance_stall(&run->settings->stalls, number, at);
        (at->form->is_input ? offer : receive)(run, at);
    }
}

// An item is checked from the first cycle in which it shows.
static bool check_output(bench *run, const channel *at) {
    const weft_stream *form = at->form;
    const weft_item *expected = at->moved < at->count ? &at->items[at->moved] : NULL;
    if (!at->is_valid)
        return !at->is_waiting || !expected ||
               fail(run, WEFT_BLOCK_HANDSHAKE, "%s's valid fell before %s was taken", form->name,
                    weft_describe_item(form, expected).text);
    const weft_item seen = weft_read_item(run->pins, form);
    if (!expected)
        return fail(run, WEFT_BLOCK_VALUE, "%s has %s, but should have nothing more", form->name,
                    weft_describe_item(form, &seen).text);
    if (weft_item_agrees(form, &seen, expected))
        return true;
    if (at->is_waiting)
        return fail(run, WEFT_BLOCK_HANDSHAKE, "%s changed from %s to %s before it was taken",
                    form->name, weft_describe_item(form, expected).text,
                    weft_describe_item(form, &seen).text);
    return fail(run, WEFT_BLOCK_VALUE, "%s has %s, but should have %s in round %d", form->name,
                weft_describe_item(form, &seen).text, weft_describe_item(form, expected).text,
                expected->round);
}

// Returns false on a failure.
static bool sample(bench *run, bool *has_moved) {
    bool withholds = false;
    for (channel *at = run->channels; at < run->channels + run->block->stream_count; at++) {
        const weft_stream *form = at->form;
        if (form->is_input)
            at->is_ready = form->ready.width == 0 || weft_get_wire(run->pins, form->ready);
        else
            at->is_valid = weft_get_wire(run->pins, form->valid);
        if (!form->is_input && !run->settings->replayed_cycles && !check_output(run, at))
            return false;
        const bool moves = at->is_valid && at->is_ready;
        if (moves && run->has_given_in)
            return fail(
                run, WEFT_BLOCK_HANDSHAKE,
                "the block waits for an output's ready before it raises valid, and so "
                "hangs with a receiver that waits for valid, as AXI allows; if yours never does, "
                "say `waits-for-valid: false`");
        withholds |= form->is_input ? !at->is_valid && at->moved < at->count
                                    : !at->is_ready && (at->is_stalled || at->is_valid);
        at->is_waiting = at->is_valid && !at->is_ready;
        at->moved += moves;
        *has_moved |= moves;
    }
    run->quiet = *has_moved ? 0 : run->quiet + !withholds;
    return true;
}

static void read_edges(const bench *run, const int64_t *before, int64_t *edges) {
    const weft_design *design = &run->block->design;
    for (int gate = 0; gate < design->gates.count; gate++)
        edges[gate] = (int64_t)weft_get_wire(run->pins, weft_edges_wire(&design->netlist, gate)) -
                      (before ? before[gate] : 0);
}

// A cycle starts with the clock high, and ends with its rising edge.
static bool step(bench *run) {
    const weft_user_block *block = run->block;
    const bool is_in_reset = run->cycle < -IDLE_CYCLES;
    if (run->cycle % PROGRESS_CYCLES == 0 && run->settings->on_progress)
        run->settings->on_progress();
    drive_inputs(run, is_in_reset);
    if (block->inputs_change_at_rise && !settle(run, 1))
        return false;
    weft_set_wire(run->pins, block->clock, false);
    bool has_moved = false;
    if (!settle(run, CYCLE_NS / 2) || (!is_in_reset && !sample(run, &has_moved)))
        return false;
    weft_set_wire(run->pins, block->clock, true);
    weft_set_wire(run->pins, weft_cycle_wire(&block->design.netlist), (uint64_t)run->cycle + 1);
    if (!settle(run, CYCLE_NS))
        return false;
    run->time += CYCLE_NS;
    if (++run->cycle == 0)
        read_edges(run, NULL, run->early_edges);
    if (has_moved) {
        run->counts->cycles = run->cycle;
        read_edges(run, run->early_edges, run->counts->edges);
    }
    return true;
}

// Reset starts inactive, so that an asynchronous one has an edge even where its clock is gated.
static bool power_up(bench *run) {
    const weft_user_block *block = run->block;
    const weft_tie *ties = block->ties.items;
    for (int64_t tie = 0; tie < block->ties.length; tie++)
        weft_set_wire(run->pins, ties[tie].wire, (uint64_t)ties[tie].value);
    run->cycle = -IDLE_CYCLES - block->reset_cycles;
    weft_set_wire(run->pins, weft_cycle_wire(&block->design.netlist), (uint64_t)run->cycle);
    drive_inputs(run, false);
    return settle(run, 0);
}

static const channel *first_unfinished(const bench *run, bool is_input) {
    for (const channel *at = run->channels; at < run->channels + run->block->stream_count; at++)
        if (at->form->is_input == is_input && at->moved < at->count)
            return at;
    return NULL;
}

static bool fail_hung(bench *run) {
    char account[sizeof run->failure->message / 2] = "";
    for (const channel *at = run->channels; at < run->channels + run->block->stream_count; at++)
        if (at->moved < at->count && at->form->is_input)
            WEFT_APPEND(account, "; %s's item %" PRId64 " is not taken", at->form->name, at->moved);
        else if (at->moved < at->count)
            WEFT_APPEND(account, "; %s still owes %s in round %d", at->form->name,
                        weft_describe_item(at->form, &at->items[at->moved]).text,
                        at->items[at->moved].round);
    run->cycle = run->counts->cycles;
    return fail(run, WEFT_BLOCK_TIMEOUT, "nothing moves for %" PRId64 " cycles%s",
                run->block->timeout, account);
}

static bool run_script(bench *run) {
    while (run->cycle < 0 || first_unfinished(run, true) || first_unfinished(run, false)) {
        const int64_t last_moved = run->counts->cycles;
        if (!step(run)) {
            run->failure->cycle = run->has_given_in ? last_moved : run->failure->cycle;
            return false;
        }
        if (run->cycle <= 0)
            run->quiet = 0;
        if (run->quiet < run->block->timeout)
            continue;
        if (run->has_given_in || !run->settings->stalls.waits_for_valid)
            return fail_hung(run);
        run->has_given_in = true;
        run->quiet = 0;
    }
    run->has_given_in = true;
    while (run->cycle < run->counts->cycles + WATCH_CYCLES)
        if (!step(run))
            return false;
    return true;
}

void weft_drive(const weft_script *script, const weft_drive_settings *settings,
                weft_block_counts *counts, weft_block_failure *failure) {
    const weft_user_block *block = script->block;
    const uint64_t seed = settings->stalls.seed;
    *counts = (weft_block_counts){0};
    *failure = (weft_block_failure){.cycle = -1};
    bench run = {.block = block,
                 .settings = settings,
                 .model = block->design.model,
                 .counts = counts,
                 .failure = failure};
    for (int number = 0; number < block->stream_count; number++) {
        const weft_random stalls = weft_random_stream(seed, block->streams[number].name);
        run.channels[number] = (channel){.form = &block->streams[number],
                                         .items = script->items[number].items,
                                         .count = script->items[number].length,
                                         .stalls = stalls,
                                         .noise = weft_random_stream(stalls.seed, "noise")};
    }
    run.pins = run.model->open(seed, settings->trace, settings->echoes);
    bool ok = power_up(&run);
    while (ok && settings->replayed_cycles && run.cycle < settings->replayed_cycles)
        ok = step(&run);
    if (ok && !settings->replayed_cycles)
        run_script(&run);
    run.model->close();
}
