// docs/timing.md, "From the banks to the array".
#include "golden/engine/common/feeder.h"

static void read_buffers(const weft_feeder *feeder, weft_fetch *fetch) {
    const weft_array *array = &feeder->job->array;
    const weft_rounds rows =
        weft_read_parts(feeder->ports.input, fetch->views, array->rows, fetch->payloads);
    const weft_rounds columns = weft_read_parts(feeder->ports.weight, fetch->views + array->rows,
                                                array->columns, fetch->payloads + array->rows);
    fetch->parts = (int)weft_greatest(rows.parts, columns.parts);
    for (int part = 0; part < fetch->parts; part++) {
        fetch->rounds[part] = (int)weft_greatest(rows.rounds[part], columns.rounds[part]);
    }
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

bool weft_begin_part(weft_feeder *feeder, weft_fetch *fetch) {
    if (feeder->unmoved.rounds > 0) {
        return false;
    }
    if (feeder->parts_begun == 0) {
        read_buffers(feeder, fetch);
    }
    feeder->unmoved.rounds = fetch->rounds[feeder->parts_begun++];
    feeder->unmoved.first_read = weft_greatest(fetch->loaded, weft_after_last(&feeder->moved, 0));
    feeder->unmoved.ends_fetch = feeder->parts_begun == fetch->parts;
    if (feeder->unmoved.ends_fetch && feeder->unmoved.rounds == 1) {
        end_fetch(feeder, feeder->unmoved.first_read);
    }
    return true;
}

// Each further round is read in the cycle in which the one before it moves.
bool weft_move_part(weft_feeder *feeder) {
    int64_t cycle = feeder->unmoved.first_read + 1;
    if (feeder->unmoved.rounds == 0 ||
        !weft_wait(&cycle, &feeder->pushed, feeder->moved.count - 1, 0)) {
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
