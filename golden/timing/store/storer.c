// The storer's memory, and the count that two of its rules share.
#include "golden/timing/store/storer.h"

#include <stdlib.h>

#include "golden/job/result.h"

static weft_status open_encoder(weft_storer *storer) {
    const weft_descriptor *d = storer->job->descriptor;
    weft_encoder *encoder = &storer->encoder;
    if (d->output_format == WEFT_FORMAT_DENSE) {
        return WEFT_OK;
    }
    encoder->started = !d->stage_results;
    encoder->zero_point = weft_result_zero_point(d);
    encoder->offset = encoder->written = weft_table_bytes(d->output_format, d->result_count);
    encoder->results = malloc(d->result_count * sizeof *encoder->results);
    if (!encoder->results) {
        return WEFT_NO_MEMORY;
    }
    weft_conv_summary unused;
    const weft_status status =
        weft_operators[d->op]->compute(storer->job->problem, encoder->results, &unused);
    if (status != WEFT_OK || !storer->job->events) {
        return status;
    }
    encoder->image = weft_result_image(d, encoder->results, &(int64_t){0});
    return encoder->image ? WEFT_OK : WEFT_NO_MEMORY;
}

weft_status weft_storer_open(weft_storer *storer) {
    const size_t sums =
        (size_t)storer->geometry.partial_steps * (size_t)storer->geometry.strip_pixels;
    if (storer->job->events && sums > 0) {
        storer->partial_sums = malloc(sums * sizeof *storer->partial_sums);
        if (!storer->partial_sums) {
            return WEFT_NO_MEMORY;
        }
    }
    if (storer->job->events) {
        storer->beats =
            malloc((WEFT_WRITE_QUEUE + WEFT_MAX_FINISHER_BEATS) * sizeof *storer->beats);
        if (!storer->beats) {
            return WEFT_NO_MEMORY;
        }
        storer->finisher.told = storer->beats + WEFT_WRITE_QUEUE;
    }
    weft_finisher_start(storer);
    return open_encoder(storer);
}

void weft_storer_close(weft_storer *storer) {
    free(storer->partial_sums);
    free(storer->beats);
    free(storer->encoder.results);
    free(storer->encoder.image);
}

void weft_count_packing(weft_storer *storer, bool of_encoder, int64_t cycle) {
    weft_overlap *ahead = &storer->overlap;
    bool counted = false;
    while (ahead->of_encoder != of_encoder && ahead->passed < ahead->count &&
           ahead->cycles[ahead->passed % WEFT_MOST_AHEAD] <= cycle) {
        counted = ahead->cycles[ahead->passed++ % WEFT_MOST_AHEAD] == cycle;
    }
    weft_count(storer->job, WEFT_COUNTER_BUSY_CYCLES_PACKER, !counted);
    if (weft_encodes_directly(storer->job->descriptor) &&
        (ahead->of_encoder == of_encoder || ahead->passed == ahead->count)) {
        ahead->of_encoder = of_encoder;
        ahead->cycles[ahead->count++ % WEFT_MOST_AHEAD] = cycle;
    }
}
