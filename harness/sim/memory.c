#include "harness/sim/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/sim/handshake.h"

_Static_assert((int)WEFT_AXI_DATA_BYTES == WEFT_MAX_BUS_BYTES, "the pins must match the registers");

enum { PAGE_BYTES = 4096 };

#define AT(ring, index) (&(ring)[(uint64_t)(index) % WEFT_MAX_OUTSTANDING])

void weft_memory_init(weft_memory *memory, weft_address_map *map,
                      const weft_run_settings *settings) {
    memory->map = map;
    memory->settings = *settings;
    memory->stalls.percent = settings->disturbances.stall_percent;
    memory->stalls.seed = weft_hash_text(settings->seed, "memory");
    weft_memory_reset(memory);
}

void weft_memory_reset(weft_memory *memory) {
    memory->reads.served = memory->reads.answered = memory->reads.accepted;
    memory->writes.served = memory->writes.answered = memory->writes.accepted;
    memory->writes_filled = memory->writes.accepted;
    memory->data_placed = memory->data_accepted;
    memory->work = 0;
    memory->serving = false;
    memory->waiting = (weft_axi_request){0};
    memory->response = (weft_axi_response){.arready = true, .awready = true, .wready = true};
}

bool weft_memory_is_idle(const weft_memory *memory) {
    return memory->reads.answered == memory->reads.accepted &&
           memory->writes.answered == memory->writes.accepted &&
           memory->data_placed == memory->data_accepted;
}

static const char *broken_burst_rule(const weft_axi_channel *request, uint32_t beat_bytes) {
    if (request->burst != WEFT_AXI_INCR)
        return "is not of type INCR";
    if (1U << request->size != beat_bytes)
        return "has a size other than the bus's width";
    if (request->addr % beat_bytes)
        return "is not aligned to a beat";
    if (request->addr % PAGE_BYTES + (request->len + 1) * beat_bytes > PAGE_BYTES)
        return "crosses a 4 KiB boundary";
    return NULL;
}

static bool accept_burst(weft_memory *memory, weft_bursts *bursts, const weft_axi_channel *request,
                         weft_error *error) {
    bool is_read = bursts == &memory->reads;
    const char *broken = bursts->accepted - bursts->answered == WEFT_MAX_OUTSTANDING
                             ? "is one more than the memory can have outstanding"
                             : broken_burst_rule(request, memory->map->beat_bytes);
    if (broken)
        return weft_breach(error, "the %s burst of %d beats at 0x%08" PRIx32 " %s",
                           is_read ? "read" : "write", request->len + 1, request->addr, broken);
    for (int beat = 0; is_read && beat <= request->len; beat++)
        if (!weft_address_map_check_read(memory->map,
                                         request->addr + beat * memory->map->beat_bytes, error))
            return false;

    const weft_disturbances *disturbances = &memory->settings.disturbances;
    weft_burst *burst = AT(bursts->ring, bursts->accepted++);
    *burst = (weft_burst){.handshake = memory->cycle,
                          .address = request->addr,
                          .id = request->id,
                          .beats = request->len + 1};
    if (bursts->accepted == (is_read ? disturbances->failing_read : disturbances->failing_write)) {
        burst->response = disturbances->decode_error ? WEFT_AXI_DECERR : WEFT_AXI_SLVERR;
        memory->has_failed = true;
        memory->failed_address = burst->address;
    }
    return true;
}

static bool accept_data(weft_memory *memory, const weft_axi_channel *data, weft_error *error) {
    if (memory->data_accepted - memory->data_placed == WEFT_MAX_OUTSTANDING)
        return weft_breach(error, "over %d write beats have no address", WEFT_MAX_OUTSTANDING);
    *AT(memory->early_data, memory->data_accepted++) = *data;
    memory->beats_written++;
    return true;
}

// Write data may come before, with or after its address.
static bool place_data(weft_memory *memory, weft_error *error) {
    while (memory->data_placed < memory->data_accepted &&
           memory->writes_filled < memory->writes.accepted) {
        const weft_axi_channel *data = AT(memory->early_data, memory->data_placed++);
        weft_burst *burst = AT(memory->writes.ring, memory->writes_filled);
        uint32_t address = burst->address + burst->moved++ * memory->map->beat_bytes;
        if (data->last != (burst->moved == burst->beats))
            return weft_breach(error,
                               "m_axi_wlast is %d on beat %d of %d of the burst at 0x%08" PRIx32,
                               data->last, burst->moved, burst->beats, burst->address);
        if (!weft_address_map_write(memory->map, address, data->data, data->strb, error))
            return false;
        memory->writes_filled += data->last;
    }
    return true;
}

static bool has_read_beat(const weft_memory *memory) {
    const weft_burst *burst = AT(memory->reads.ring, memory->reads.answered);
    return memory->reads.answered < memory->reads.accepted && burst->moved < burst->completed;
}

static bool has_write_response(const weft_memory *memory) {
    return memory->writes.answered < memory->writes.served;
}

static bool observe(weft_memory *memory, const weft_axi_request *request, weft_error *error) {
    weft_axi_response *response = &memory->response;
    weft_axi_request *waiting = &memory->waiting;
    if (!weft_check_held(&waiting->ar, &request->ar, response->arready, "m_axi_ar", error) ||
        !weft_check_held(&waiting->aw, &request->aw, response->awready, "m_axi_aw", error) ||
        !weft_check_held(&waiting->w, &request->w, response->wready, "m_axi_w", error))
        return false;

    bool ar = request->ar.valid && response->arready, aw = request->aw.valid && response->awready;
    bool w = request->w.valid && response->wready;
    bool r = response->r.valid && request->rready, b = response->b.valid && request->bready;
    memory->moved = ar || aw || w || r || b;
    memory->delayed = memory->serving || waiting->ar.valid || waiting->aw.valid ||
                      waiting->w.valid || (!response->r.valid && has_read_beat(memory)) ||
                      (!response->b.valid && has_write_response(memory));
    if (r) {
        AT(memory->reads.ring, memory->reads.answered)->moved++;
        memory->reads.answered += response->r.last;
        memory->beats_read++;
        response->r.valid = false;
    }
    if (b) {
        memory->writes.answered++;
        response->b.valid = false;
    }
    return (!ar || accept_burst(memory, &memory->reads, &request->ar, error)) &&
           (!aw || accept_burst(memory, &memory->writes, &request->aw, error)) &&
           (!w || accept_data(memory, &request->w, error)) && place_data(memory, error);
}

// The two rings are one queue, whose head is the older of theirs.
static weft_bursts *next_to_serve(weft_memory *memory) {
    weft_bursts *reads = &memory->reads, *writes = &memory->writes;
    if (writes->served == writes->accepted)
        return reads->served == reads->accepted ? NULL : reads;
    if (reads->served == reads->accepted)
        return writes;
    return AT(reads->ring, reads->served)->handshake <= AT(writes->ring, writes->served)->handshake
               ? reads
               : writes;
}

static void serve(weft_memory *memory) {
    int64_t budget = memory->settings.memory.bandwidth;
    memory->serving = false;
    for (weft_bursts *bursts; budget > 0 && (bursts = next_to_serve(memory));) {
        weft_burst *burst = AT(bursts->ring, bursts->served);
        if (bursts == &memory->writes && burst->completed == burst->moved)
            return;
        memory->serving = true;
        if (memory->cycle - burst->handshake < memory->settings.memory.latency)
            return;
        const int64_t beat_work = (int64_t)memory->map->beat_bytes * WEFT_BANDWIDTH_UNIT;
        int64_t spent = beat_work - memory->work < budget ? beat_work - memory->work : budget;
        budget -= spent;
        memory->work += spent;
        if (memory->work == beat_work) {
            memory->work = 0;
            bursts->served += ++burst->completed == burst->beats;
        }
    }
}

static void offer_read_beat(weft_memory *memory) {
    const weft_burst *burst = AT(memory->reads.ring, memory->reads.answered);
    weft_axi_channel *r = &memory->response.r;
    r->valid = true;
    r->id = burst->id;
    r->resp = burst->response;
    r->last = burst->moved + 1 == burst->beats;

    // What pads a tensor's last beat, or comes with an error, must not be relied on.
    uint32_t address = burst->address + burst->moved * memory->map->beat_bytes;
    for (size_t at = 0; at < memory->map->beat_bytes; at += sizeof(uint64_t)) {
        uint64_t garbage = weft_hash_number(memory->settings.seed, address + at);
        memcpy(r->data + at, &garbage, sizeof garbage);
    }
    if (r->resp == WEFT_AXI_OKAY)
        weft_address_map_read(memory->map, address, r->data);

    const weft_disturbances *faults = &memory->settings.disturbances;
    for (uint32_t at = 0; faults->damage.bytes && at < memory->map->beat_bytes;
         at += sizeof(uint32_t))
        if (address + at - faults->damage.address < faults->damage.bytes)
            memcpy(r->data + at, &faults->damage.word, sizeof(uint32_t));
}

static void drive(weft_memory *memory) {
    weft_axi_response *response = &memory->response;
    const bool *stalled = memory->stalls.stalled;
    weft_stalls_advance(&memory->stalls);
    response->arready = !stalled[WEFT_CHANNEL_AR];
    response->awready = !stalled[WEFT_CHANNEL_AW];
    response->wready = !stalled[WEFT_CHANNEL_W];
    if (!response->r.valid && !stalled[WEFT_CHANNEL_R] && has_read_beat(memory))
        offer_read_beat(memory);
    if (!response->b.valid && !stalled[WEFT_CHANNEL_B] && has_write_response(memory)) {
        const weft_burst *burst = AT(memory->writes.ring, memory->writes.answered);
        response->b = (weft_axi_channel){.valid = true, .id = burst->id, .resp = burst->response};
    }
}

bool weft_memory_cycle(weft_memory *memory, const weft_axi_request *request, weft_error *error) {
    if (!observe(memory, request, error))
        return false;
    memory->cycle++;
    serve(memory);
    drive(memory);
    return true;
}

void weft_memory_describe(const weft_memory *memory, char *text, size_t capacity) {
    const weft_bursts *reads = &memory->reads, *writes = &memory->writes;
    char read[96] = "", write[96] = "", early[64] = "";
    if (reads->answered < reads->accepted)
        snprintf(read, sizeof read, " (the oldest, at 0x%08" PRIx32 ", waits for %s)",
                 AT(reads->ring, reads->answered)->address,
                 memory->response.r.valid ? "m_axi_rready" : "the memory");
    if (writes->answered < writes->accepted)
        snprintf(write, sizeof write, " (the oldest, at 0x%08" PRIx32 ", waits for %s)",
                 AT(writes->ring, writes->answered)->address,
                 memory->response.b.valid                    ? "m_axi_bready"
                 : writes->answered == memory->writes_filled ? "its data"
                                                             : "the memory");
    if (memory->data_placed < memory->data_accepted)
        snprintf(early, sizeof early, ", %" PRId64 " write beats with no address",
                 memory->data_accepted - memory->data_placed);
    snprintf(text, capacity, "outstanding: %" PRId64 " read bursts%s, %" PRId64 " write bursts%s%s",
             reads->accepted - reads->answered, read, writes->accepted - writes->answered, write,
             early);
}
