// Wires the units together, and runs them until the job is done. Each rule is a process that stamps
// items with their cycles for as long as all that they wait for is known.
#include <stdlib.h>
#include <string.h>

#include "golden/engine/engine.h"
#include "golden/timing/list.h"
#include "golden/timing/load/loader.h"
#include "golden/timing/operator.h"
#include "golden/timing/store/storer.h"

typedef struct {
    weft_context job;
    weft_memory_state memory;
    weft_source sources[WEFT_TARGET_COUNT];

    weft_queue queues[WEFT_QUEUE_COUNT];
    weft_buffer buffers[WEFT_BUFFER_COUNT];
    weft_beats beats;
    weft_beat_reads finisher_reads;
    weft_sums sums;
    weft_probability_queue probabilities;
    weft_factor_queue factors;
    weft_timeline scores_answered;
    weft_operator_values values;

    const weft_operator_rules *op;
    const weft_engine *engine;
    void *op_state, *engine_state;
    bool engine_is_stuck; // until the loader, the operator or the drain moves
    weft_loader loader;
    weft_operand_buffer operands[2]; // of the input, and of the weight
    weft_storer storer;
} machine;

static weft_status open_operand(machine *m, weft_target target, weft_format format,
                                uint32_t bank_shift) {
    weft_operand_buffer *buffer = &m->operands[target];
    buffer->job = &m->job;
    buffer->loads = &m->buffers[weft_buffer_of(target)];
    buffer->sources = m->sources;
    buffer->bank_shift = (int)bank_shift;
    buffer->target = target;
    buffer->known = malloc(sizeof *buffer->known); // a short job touches little of it
    if (!buffer->known) {
        return WEFT_NO_MEMORY;
    }
    memset(buffer->known, 0, offsetof(weft_known_fetches, latest));
    if (m->job.events) {
        buffer->values = malloc(2 * (size_t)m->job.array.buffer_bytes * sizeof *buffer->values);
        if (!buffer->values) {
            return WEFT_NO_MEMORY;
        }
        buffer->indices = buffer->values + m->job.array.buffer_bytes;
    }
    const weft_operand *operand =
        weft_operators[m->job.descriptor->op]->operand(m->job.problem, target);
    return weft_source_open(&m->sources[target], operand, format);
}

static void wire_loader(machine *m, weft_loader *loader) {
    loader->job = &m->job;
    loader->sources = m->sources;
    loader->blocks = &m->queues[WEFT_QUEUE_LOAD];
    loader->buffers = m->buffers;
    loader->beats = &m->beats;
    loader->finisher = &m->finisher_reads;
    loader->memory = &m->memory;
    loader->values = &m->values;
    for (int kind = 0; kind < WEFT_BUFFER_COUNT; kind++) {
        m->buffers[kind].places = 1;
    }
}

static void wire_engine(machine *m) {
    const weft_engine_ports ports = {
        .blocks = &m->queues[WEFT_QUEUE_TILE],
        .input = &m->operands[WEFT_TARGET_INPUT],
        .weight = &m->operands[WEFT_TARGET_WEIGHT],
        .sums = &m->sums,
        .probabilities = &m->probabilities,
        .softmax_popped = &m->queues[WEFT_QUEUE_SOFTMAX].popped,
    };
    m->sums.held_sum = m->engine->held_sum;
    m->sums.engine = m->engine_state;
    m->engine->open(m->engine_state, &m->job, &ports);
}

static void wire_storer(machine *m, weft_storer *storer) {
    storer->job = &m->job;
    storer->drain_blocks = &m->queues[WEFT_QUEUE_DRAIN];
    storer->write_blocks = &m->queues[WEFT_QUEUE_WRITE];
    storer->sums = &m->sums;
    storer->constants = &m->buffers[WEFT_BUFFER_CONSTANTS];
    storer->scores = &m->buffers[WEFT_BUFFER_SCORES];
    storer->factors = &m->factors;
    storer->scores_answered = &m->scores_answered;
    storer->read_back = &m->beats;
    storer->finisher.reads = &m->finisher_reads;
    storer->memory = &m->memory;
    storer->values = &m->values;
    storer->geometry = weft_geometry_of(m->job.descriptor, m->job.array);
}

static weft_status open_operator(machine *m) {
    const weft_operator_ports ports = {
        .queues = m->queues,
        .sources = m->sources,
        .masks = &m->buffers[WEFT_BUFFER_MASK],
        .scores = &m->buffers[WEFT_BUFFER_SCORES],
        .scores_answered = &m->scores_answered,
        .probabilities = &m->probabilities,
        .factors = &m->factors,
    };
    m->values = m->op->values;
    m->values.state = m->op_state;
    return m->op->open(m->op_state, &m->job, &ports);
}

static weft_status open_machine(machine *m) {
#define ROW(code, name) [code] = &weft_##name##_rules,
    static const weft_operator_rules *const operators[WEFT_OP_COUNT] = {WEFT_OPERATORS(ROW)};
    const weft_descriptor *d = m->job.descriptor;
    m->op = operators[d->op];
    m->engine = weft_engine_of(m->job.array);
    m->op_state = calloc(1, m->op->state_bytes + (m->job.events ? m->op->event_bytes : 0));
    m->engine_state =
        calloc(1, m->engine->state_bytes + (m->job.events ? m->engine->event_bytes : 0));
    if (!m->op_state || !m->engine_state ||
        open_operand(m, WEFT_TARGET_INPUT, d->input_format, d->input_bank_shift) != WEFT_OK ||
        open_operand(m, WEFT_TARGET_WEIGHT, d->weight_format, d->weight_bank_shift) != WEFT_OK) {
        return WEFT_NO_MEMORY;
    }
    wire_loader(m, &m->loader);
    wire_engine(m);
    wire_storer(m, &m->storer);
    const weft_status status = open_operator(m);
    return status == WEFT_OK ? weft_storer_open(&m->storer) : status;
}

static void free_machine(machine *m) {
    for (int target = 0; target < WEFT_TARGET_COUNT; target++) {
        weft_source_close(&m->sources[target]);
    }
    weft_storer_close(&m->storer);
    for (int target = WEFT_TARGET_INPUT; target <= WEFT_TARGET_WEIGHT; target++) {
        free(m->operands[target].values);
        free(m->operands[target].known);
    }
    free(m->engine_state);
    free(m->op_state);
    free(m);
}

// Says whether the other units can see that it moved.
static bool run_loader(machine *m) {
    weft_loader *loader = &m->loader;
    const int64_t handed_on = loader->handed_on;
    for (bool moved = true; moved;) {
        moved = weft_accept_run(loader);
        moved |= weft_launch_run(loader);
        moved |= weft_decode_pieces(loader);
    }
    m->engine_is_stuck &= loader->handed_on == handed_on;
    return loader->handed_on > handed_on;
}

// In the order of the data's flow. False if nothing could go on.
static bool run_others(machine *m) {
    bool moved = m->op->run(m->op_state);
    if (moved || !m->engine_is_stuck) {
        moved |= m->engine->run(m->engine_state);
    }
    while (weft_drain_tile(&m->storer)) {
        moved = true;
    }
    m->engine_is_stuck = !moved;
    moved |= weft_pack_fragments(&m->storer);
    while (weft_finish_beat(&m->storer)) {
        moved = true;
    }
    while (weft_encode(&m->storer)) {
        moved = true;
    }
    return moved;
}

// `done` rises in the cycle after the last answer.
static void finish(machine *m, int64_t done) {
    const weft_context *job = &m->job;
    const int64_t cycles = done + 1;
    weft_tell(job, done, WEFT_EVENT_DONE, 0, 0, WEFT_OUTCOME_OK);
    weft_count(job, WEFT_COUNTER_CYCLES, cycles);
    m->engine->finish(m->engine_state, cycles);
    weft_count_steady_clocks(job, cycles);
}

// Once no process can go on, whatever is still unknown waits for a burst that has not been sent,
// and so comes later than the earliest such burst. That one can be sent for good.
static weft_status run_job(machine *m) {
    for (bool others_can_move = true;;) {
        while (run_loader(m) || others_can_move) {
            others_can_move = run_others(m);
        }
        int64_t read = 0;
        int64_t write = 0;
        const bool has_read = weft_next_read(&m->loader, &read);
        const bool has_write = weft_next_write(&m->storer, &write);
        if (has_read && (!has_write || read <= write)) {
            others_can_move = weft_send_read(&m->loader);
            continue;
        }
        if (!has_write) {
            return WEFT_INVALID;
        }
        const weft_burst *burst = weft_send_write(&m->storer, write);
        const int64_t after_answer = weft_after_last(&m->storer.answered, 1);
        others_can_move = true;
        if (burst->ends_staging) {
            weft_read_back(&m->loader, after_answer);
            weft_encoder_start(&m->storer.encoder, after_answer);
        } else if (burst->last) {
            finish(m, after_answer);
            return WEFT_OK;
        }
    }
}

weft_status weft_predict_job(weft_context job, weft_memory_timing memory) {
    const weft_array array = job.array = weft_with_defaults(job.array);
    if (!weft_descriptor_matches(job.descriptor, job.problem, array) || memory.latency < 1 ||
        memory.bandwidth < 1 || memory.bandwidth > (int64_t)array.bus_bytes * WEFT_BANDWIDTH_UNIT) {
        return WEFT_INVALID;
    }
    machine *m = calloc(1, sizeof *m);
    if (!m) {
        return WEFT_NO_MEMORY;
    }
    *job.counters = (weft_counters){0};
    m->job = job;
    m->memory = (weft_memory_state){.timing = memory, .bus_bytes = array.bus_bytes};
    if (job.next_position > 0) {
        weft_read_descriptor(&job, &m->memory, job.next_position);
    }
    weft_status status = open_machine(m);
    if (status == WEFT_OK) {
        status = run_job(m);
    }
    free_machine(m);
    return status;
}

weft_status weft_predict(weft_problem problem, const weft_descriptor *descriptor, weft_array array,
                         weft_memory_timing memory, const weft_event_sink *events,
                         weft_counters *counters) {
    return weft_predict_job(
        (weft_context){problem, descriptor, array, events, counters, NULL, 0, 0}, memory);
}

weft_status weft_predict_signed(weft_problem problem, const weft_descriptor *descriptor,
                                weft_array array, weft_memory_timing memory,
                                weft_counters *counters, weft_signatures *signatures) {
    *signatures = (weft_signatures){0};
    return weft_predict_job(
        (weft_context){problem, descriptor, array, NULL, counters, signatures, 0, 0}, memory);
}
