// docs/timing.md, "Finishing".
#include "golden/timing/store/storer.h"

static weft_waiting_beat *beat_at(weft_finisher *finisher, int64_t index) {
    return &finisher->beats[index % WEFT_MAX_FINISHER_BEATS];
}

static void ask(weft_beat_reads *reads, int64_t address, int64_t cycle) {
    reads->addresses[reads->asked.count % WEFT_HISTORY] = address;
    weft_record(&reads->asked, cycle);
}

void weft_finisher_start(weft_storer *storer) {
    const weft_context *job = storer->job;
    weft_finisher *finisher = &storer->finisher;
    finisher->table_beats =
        job->descriptor->has_table ? weft_beats_for(job, WEFT_TABLE_ENTRIES) : 0;
    for (int64_t beat = 0; beat < finisher->table_beats; beat++) {
        ask(finisher->reads, job->descriptor->table_address + beat * job->array.bus_bytes,
            WEFT_TABLE_START_CYCLES);
    }
}

bool weft_finisher_open(weft_storer *storer, int64_t address, int64_t *cycle) {
    const weft_descriptor *d = storer->job->descriptor;
    weft_finisher *finisher = &storer->finisher;
    if (!weft_wait(cycle, &finisher->finished,
                   finisher->opened - weft_finisher_beats(storer->job->array), 2)) {
        return false;
    }
    if (finisher->opened > 0) {
        weft_waiting_beat *before = beat_at(finisher, finisher->opened - 1);
        before->ends_burst = !weft_continues_burst(storer->job, before->address, address);
        weft_record(&finisher->completed, *cycle);
    }
    *beat_at(finisher, finisher->opened++) = (weft_waiting_beat){.address = address};
    if (d->adds_residual) {
        ask(finisher->reads, address - d->output_address + d->residual_address, *cycle + 1);
    }
    return true;
}

void weft_finisher_fill(weft_storer *storer, int64_t first, int64_t end) {
    weft_waiting_beat *beat = beat_at(&storer->finisher, storer->finisher.opened - 1);
    beat->strobes |= weft_low_ones(weft_least(end - beat->address, storer->job->array.bus_bytes)) &
                     ~weft_low_ones(weft_greatest(first - beat->address, 0));
}

void weft_finisher_flush(weft_storer *storer, int64_t cycle) {
    beat_at(&storer->finisher, storer->finisher.opened - 1)->last = true;
    weft_record(&storer->finisher.completed, cycle);
}

static int64_t steps_of(uint64_t strobes) {
    int64_t steps = 0;
    for (; strobes != 0; strobes >>= WEFT_FINISHER_LANES) {
        steps += (strobes & weft_low_ones(WEFT_FINISHER_LANES)) != 0;
    }
    return steps;
}

bool weft_finish_beat(weft_storer *storer) {
    const weft_descriptor *d = storer->job->descriptor;
    weft_finisher *finisher = &storer->finisher;
    const int64_t index = finisher->finished.count;
    const int64_t last_read = finisher->table_beats + (d->adds_residual ? index : -1);
    int64_t cycle = finisher->free;
    if (!weft_wait(&cycle, &finisher->completed, index, WEFT_FINISHER_QUEUE_CYCLES) ||
        !weft_wait(&cycle, &finisher->reads->arrived, last_read, 1) ||
        !(weft_encodes_directly(d)
              ? weft_wait(&cycle, &storer->encoder.taken, index - WEFT_ENCODER_QUEUE, 1)
              : weft_wait(&cycle, &storer->sent, index - WEFT_WRITE_QUEUE, 1))) {
        return false;
    }
    const weft_waiting_beat *beat = beat_at(finisher, index);
    finisher->free = cycle + steps_of(beat->strobes);
    const int64_t finished = finisher->free - 1 + WEFT_FINISHER_CYCLES;

    if (weft_encodes_directly(d)) {
        weft_record(&storer->encoder.offered, finished);
    } else {
        weft_open_beat(storer, beat->address, finished);
        if (beat->last) {
            weft_close_results(storer, finished);
        } else if (beat->ends_burst) {
            weft_close_burst(storer, finished);
        }
    }
    if (storer->job->events) {
        weft_tell_finished(storer, beat->address, finished);
    }
    weft_record(&finisher->finished, finished);
    return true;
}
