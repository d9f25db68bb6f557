// docs/timing.md, "Read bursts".
#include "golden/timing/load/loader.h"

typedef enum { OF_DATA, OF_POINTERS, OF_FINISHER } request_kind;

typedef struct {
    request_kind kind;
    bool ends_run;
    int64_t granted, first_beat, beats;
} request;

// No run is accepted while another's pointers are owed, so they are the last run's.
static bool pointer_request(const weft_loader *loader, request *next) {
    const int64_t owed = loader->pointers_owed - loader->pointer_granted.count;
    if (owed == 0) {
        return false;
    }
    const weft_load_run *run = &loader->runs[(loader->accepted.count - 1) % WEFT_KEPT];
    const int64_t chunk = owed == 2 ? weft_first_chunk(run) : weft_end_chunk(run);
    *next = (request){
        .kind = OF_POINTERS,
        .granted = weft_greatest(loader->port_free, weft_after_last(&loader->accepted, 1)),
        .first_beat = weft_pointer_beat(loader->job, run->target, chunk),
        .beats = 1,
    };
    return true;
}

static bool data_request(const weft_loader *loader, request *next) {
    const int64_t index = loader->requested.count;
    int64_t cycle = loader->port_free;
    if (!weft_wait(&cycle, &loader->launched, index, 1)) {
        return false;
    }
    const weft_load_run *run = &loader->runs[index % WEFT_KEPT];
    const int64_t first = weft_beat_of(loader->job, run->address) + loader->beats_requested;
    const int64_t left = weft_beats_for(loader->job, run->address + run->bytes) - first;
    const int64_t beats = weft_least(left, WEFT_BURST_BEATS - first % WEFT_BURST_BEATS);
    const int64_t last_beat = loader->beats->arrived.count + beats - 1;
    if (!weft_wait(&cycle, &loader->beats->landed, last_beat - WEFT_READ_QUEUE, 1)) {
        return false;
    }
    *next =
        (request){.ends_run = beats == left, .granted = cycle, .first_beat = first, .beats = beats};
    return true;
}

static bool finisher_request(const weft_loader *loader, request *next) {
    const weft_beat_reads *reads = loader->finisher;
    const int64_t index = reads->arrived.count;
    int64_t cycle = loader->port_free;
    if (!weft_wait(&cycle, &reads->asked, index, 0)) {
        return false;
    }
    *next =
        (request){.kind = OF_FINISHER,
                  .granted = cycle,
                  .first_beat = weft_beat_of(loader->job, reads->addresses[index % WEFT_HISTORY]),
                  .beats = 1};
    return true;
}

static bool next_request(const weft_loader *loader, request *next) {
    request other;
    bool found = finisher_request(loader, next);
    if (pointer_request(loader, &other) && (!found || other.granted < next->granted)) {
        *next = other;
        found = true;
    }
    if (data_request(loader, &other) && (!found || other.granted < next->granted)) {
        *next = other;
        found = true;
    }
    return found;
}

bool weft_next_read(const weft_loader *loader, int64_t *cycle) {
    request next;
    if (!next_request(loader, &next)) {
        return false;
    }
    *cycle = next.granted + 1;
    return true;
}

bool weft_send_read(weft_loader *loader) {
    request next = {0};
    next_request(loader, &next);
    const int64_t handshake = next.granted + 1;
    loader->port_free = handshake;
    weft_timeline *const arrivals[] = {[OF_DATA] = &loader->beats->arrived,
                                       [OF_POINTERS] = &loader->pointer_arrived,
                                       [OF_FINISHER] = &loader->finisher->arrived};
    for (int64_t beat = 0; beat < next.beats; beat++) {
        weft_record(arrivals[next.kind], weft_serve_beat(loader->memory, handshake));
    }
    if (next.kind == OF_POINTERS) {
        weft_record(&loader->pointer_granted, next.granted);
        weft_count(loader->job, WEFT_COUNTER_BYTES_METADATA, loader->job->array.bus_bytes);
    } else if (next.ends_run) {
        weft_record(&loader->requested, next.granted);
        loader->beats_requested = 0;
    } else if (next.kind == OF_DATA) {
        loader->beats_requested += next.beats;
    }
    weft_count(loader->job, WEFT_COUNTER_BYTES_READ, next.beats * loader->job->array.bus_bytes);
    weft_tell(loader->job, handshake, WEFT_EVENT_READ_BURST, next.kind != OF_DATA,
              next.first_beat * loader->job->array.bus_bytes, next.beats);
    return next.kind == OF_FINISHER || loader->reads_back;
}
