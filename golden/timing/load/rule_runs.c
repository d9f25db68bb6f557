// docs/timing.md, "Runs".
#include "golden/timing/load/loader.h"

static weft_target next_load(const weft_block *block, weft_target from) {
    while (from < WEFT_TARGET_COUNT && !block->loads[from]) {
        from++;
    }
    return from;
}

static void locate(const weft_loader *loader, weft_load_run *run) {
    run->address = weft_target_address(loader->job->descriptor, run->target);
    if (weft_has_pointers(run->format)) {
        const uint32_t *pointers = loader->sources[run->target].pointers;
        run->address += pointers[weft_first_chunk(run)];
        run->bytes = pointers[weft_end_chunk(run)] - pointers[weft_first_chunk(run)];
        const bool apart = weft_pointer_beat(loader->job, run->target, weft_first_chunk(run)) !=
                           weft_pointer_beat(loader->job, run->target, weft_end_chunk(run));
        run->pointer_beats = apart ? 2 : 1;
    } else {
        const int64_t chunk_bytes =
            run->format == WEFT_FORMAT_DENSE ? 1 : WEFT_TWO_OF_FOUR_WORD_BYTES;
        run->address += chunk_bytes * weft_first_chunk(run);
        run->bytes = chunk_bytes * (weft_end_chunk(run) - weft_first_chunk(run));
    }
}

bool weft_accept_run(weft_loader *loader) {
    const int64_t index = loader->accepted.count;
    int64_t cycle = weft_after_last(&loader->accepted, 1);
    const weft_block *block = weft_head(loader->blocks, &cycle);
    if (!block) {
        return false;
    }
    cycle += loader->box_run == 0 ? WEFT_BOX_SETUP_CYCLES : 0;
    if (!weft_wait(&cycle, &loader->launched, index - weft_queued_runs(loader->job->array), 1) ||
        !weft_wait(&cycle, &loader->pointer_granted, loader->pointers_owed - 1, 1)) {
        return false;
    }

    if (loader->box_run == 0) {
        loader->target = next_load(block, loader->target);
        loader->box = weft_block_box(loader->job->descriptor, block, loader->target);
    }
    const bool ends_box = loader->box_run + 1 == weft_box_runs(&loader->box);
    const bool ends_block = ends_box && next_load(block, loader->target + 1) == WEFT_TARGET_COUNT;
    weft_load_run *run = &loader->runs[index % WEFT_KEPT];
    *run = (weft_load_run){
        .target = loader->target,
        .last = weft_buffer_of(loader->target) == WEFT_BUFFER_CONSTANTS ? ends_block : ends_box,
        .format =
            loader->box.length > 0 ? loader->sources[loader->target].format : WEFT_FORMAT_DENSE,
        .length = loader->box.length,
        .place = block->place,
    };
    weft_box_run(&loader->box, loader->box_run, &run->source, &run->destination);
    locate(loader, run);
    loader->pointers_owed += run->pointer_beats;
    weft_record(&loader->accepted, cycle);
    weft_tell(loader->job, cycle, WEFT_EVENT_RUN, (int32_t)run->target, run->source, run->length);

    loader->box_run = ends_box ? 0 : loader->box_run + 1;
    loader->target = ends_block ? WEFT_TARGET_INPUT : loader->target + ends_box;
    if (ends_block) {
        weft_pop(loader->blocks, cycle);
        loader->handed_on++;
    }
    return true;
}

bool weft_launch_run(weft_loader *loader) {
    const int64_t index = loader->launched.count;
    const weft_load_run *run = &loader->runs[index % WEFT_KEPT];
    int64_t cycle = weft_after_last(&loader->launched, 1);
    if (!weft_wait(&cycle, &loader->accepted, index, 1)) {
        return false;
    }
    const int64_t pointers_used = loader->pointers_used + run->pointer_beats;
    if (!weft_wait(&cycle, &loader->pointer_arrived, pointers_used - 1, 1) ||
        !weft_wait(&cycle, &loader->requested, index - 1, 1) ||
        !weft_wait(&cycle, &loader->begun, index - weft_queued_runs(loader->job->array), 1)) {
        return false;
    }
    loader->pointers_used = pointers_used;
    weft_record(&loader->launched, cycle);
    if (run->target == WEFT_TARGET_SCORES) {
        weft_count(loader->job, WEFT_COUNTER_BYTES_PARTIAL,
                   weft_beats_for(loader->job, run->bytes) * loader->job->array.bus_bytes);
    }
    if (run->bytes == 0) {
        weft_record(&loader->requested, cycle);
    }
    weft_tell(loader->job, cycle, WEFT_EVENT_STREAM, (int32_t)run->target,
              run->bytes > 0 ? run->address : 0, run->bytes);
    return true;
}

void weft_read_back(weft_loader *loader, int64_t cycle) {
    const weft_descriptor *d = loader->job->descriptor;
    loader->runs[loader->launched.count % WEFT_KEPT] =
        (weft_load_run){.address = d->output_address, .bytes = d->result_count};
    weft_record(&loader->launched, cycle);
    loader->reads_back = true;
}
