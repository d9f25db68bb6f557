// docs/timing.md, "From the banks to the array".
#include "golden/engine/common/feeder.h"

static void read_buffers(const weft_feeder *feeder, weft_fetch *fetch) {
    const weft_array *array = &feeder->job->array;
    weft_reading *readings = fetch->readings;
    readings[0] = *weft_read_parts(feeder->ports.input, fetch->views, array->rows);
    readings[1] =
        *weft_read_parts(feeder->ports.weight, fetch->views + array->rows, array->columns);
    fetch->parts = (int)weft_greatest(readings[0].rounds.parts, readings[1].rounds.parts);
}

static void end_fetch(weft_feeder *feeder, int64_t cycle) {
    const weft_context *job = feeder->job;
    const int64_t index = feeder->fetched.count % WEFT_KEPT;
    weft_record(&feeder->fetched, cycle);
    if (job->events) {
        const weft_fetch *fetch = &feeder->fetches[index];
        weft_tell(job, cycle, WEFT_EVENT_FETCH, 0, 0, fetch->closes);
        for (int reader = 0; reader < job->array.rows + job->array.columns; reader++) {
            weft_tell_view(reader < job->array.rows ? feeder->ports.input : feeder->ports.weight,
                           reader, &fetch->views[reader], cycle, &feeder->lanes[index][reader]);
        }
    }
}

static bool begin_part(weft_feeder *feeder) {
    if (feeder->entered.count == feeder->fetched.count || feeder->untaken) {
        return false;
    }
    weft_fetch *fetch = &feeder->fetches[(uint64_t)feeder->fetched.count % WEFT_KEPT];
    if (feeder->parts_begun == 0) {
        read_buffers(feeder, fetch);
    }
    const int part = feeder->parts_begun++;
    feeder->unmoved.rounds = (int)weft_greatest(fetch->readings[0].rounds.rounds[part],
                                                fetch->readings[1].rounds.rounds[part]);
    feeder->unmoved.first_read = weft_greatest(fetch->loaded, weft_after_last(&feeder->moved, 0));
    feeder->unmoved.ends_fetch = feeder->parts_begun == fetch->parts;
    if (feeder->unmoved.ends_fetch && feeder->unmoved.rounds == 1) {
        end_fetch(feeder, feeder->unmoved.first_read);
    }
    return true;
}

// Each further round is read in the cycle in which the one before it moves.
static bool move_part(weft_feeder *feeder) {
    int64_t cycle = feeder->unmoved.first_read + 1;
    if (!weft_wait(&cycle, &feeder->pushed, feeder->moved.count - 1, 0)) {
        return false;
    }
    cycle += feeder->unmoved.rounds - 1;
    weft_record(&feeder->moved, cycle);
    if (feeder->unmoved.ends_fetch && feeder->unmoved.rounds > 1) {
        end_fetch(feeder, cycle - 1);
    }
    feeder->unmoved.rounds = 0;
    return true;
}

bool weft_bring_parts(weft_feeder *feeder) {
    bool moved = false;
    while (feeder->unmoved.rounds > 0 ? move_part(feeder) : begin_part(feeder)) {
        moved = true;
    }
    return moved;
}

void weft_tell_fetched(const weft_feeder *feeder, int64_t index, int reader, uint32_t lanes,
                       int first_lane, int64_t cycle) {
    const weft_lanes *held = &feeder->lanes[index % WEFT_KEPT][reader];
    const weft_target target = reader < feeder->job->array.rows ? WEFT_TARGET_INPUT
                               : feeder->fetches[index % WEFT_KEPT].probabilities
                                   ? WEFT_TARGET_VALUE
                                   : WEFT_TARGET_WEIGHT;
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = weft_lowest_one(lanes);
        const weft_event event = {cycle, WEFT_EVENT_OPERAND, reader, first_lane + lane,
                                  .value = held->values[lane]};
        weft_tell_value(feeder->job, event, target, held->indices[lane]);
    }
}
