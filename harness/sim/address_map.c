#include "harness/sim/address_map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/formats/image.h"
#include "harness/sim/handshake.h"

enum { STROBE_BITS = 32 };

static size_t strobe_words(const weft_address_map *map) {
    return map->regions[WEFT_REGION_OUTPUT].bytes / STROBE_BITS + 1;
}

static bool is_strobed(const weft_address_map *map, uint32_t offset) {
    return map->strobed[offset / STROBE_BITS] >> offset % STROBE_BITS & 1;
}

static void take_job(weft_address_map *map, const weft_job *job) {
    const weft_descriptor *d = &job->descriptor;
    memcpy(map->regions, job->regions, sizeof map->regions);
    map->table_bytes = map->strided_bytes = 0;
    if (d->output_format != WEFT_FORMAT_DENSE && d->output_format < WEFT_FORMAT_COUNT)
        map->table_bytes = weft_table_bytes(d->output_format, d->result_count);
    if (d->output_format == WEFT_FORMAT_DENSE && d->op == WEFT_OP_CONV) {
        // In doubles, as a bad descriptor's product fits no integer.
        const double bytes = (double)d->batch * d->output_height * d->output_width * d->groups *
                             d->filters * (double)weft_result_bytes(d);
        if (bytes < map->regions[WEFT_REGION_OUTPUT].bytes)
            map->strided_bytes = (int64_t)bytes;
    }
}

bool weft_address_map_open(weft_address_map *map, const weft_job *job) {
    *map = (weft_address_map){.beat_bytes = (uint32_t)weft_with_defaults(job->array).bus_bytes};
    take_job(map, job);
    map->strobed = calloc(strobe_words(map), sizeof *map->strobed);
    return map->strobed != NULL;
}

bool weft_address_map_open_program(weft_address_map *map, weft_program_memory *program) {
    *map = (weft_address_map){.program = program, .beat_bytes = program->file->build.bus_bytes};
    map->strobed = calloc(program->file->arena_bytes / STROBE_BITS + 1, sizeof *map->strobed);
    return map->strobed != NULL;
}

void weft_address_map_enter(weft_address_map *map, const weft_job *job) {
    take_job(map, job);
    for (weft_region *region = map->regions; region < map->regions + WEFT_REGION_COUNT; region++)
        region->data = weft_program_memory_at(map->program, region->address, region->bytes);
    weft_address_map_restart(map);
}

void weft_address_map_close(weft_address_map *map) {
    free(map->strobed);
    map->strobed = NULL;
}

void weft_address_map_restart(weft_address_map *map) {
    memset(map->strobed, 0, strobe_words(map) * sizeof *map->strobed);
    map->output_bytes = map->staged_bytes = 0;
}

static bool holds(const weft_region *region, uint32_t address) {
    return address - region->address < region->bytes;
}

static const weft_region *find_readable(const weft_address_map *map, uint32_t address) {
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++)
        if (kind != WEFT_REGION_OUTPUT && holds(&map->regions[kind], address))
            return &map->regions[kind];
    return NULL;
}

static uint32_t distance(const weft_region *region, uint32_t address) {
    return holds(region, address)      ? 0
           : address < region->address ? region->address - address
                                       : address - (region->address + region->bytes - 1);
}

static bool fault(const weft_address_map *map, const char *access, uint32_t address,
                  weft_error *error) {
    int nearest = WEFT_REGION_OUTPUT;
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++)
        if (map->regions[kind].bytes &&
            distance(&map->regions[kind], address) < distance(&map->regions[nearest], address))
            nearest = kind;
    const weft_region *region = &map->regions[nearest];
    return weft_breach(
        error,
        "forbidden %s at 0x%08" PRIx32 ", %s the %s tensor (0x%08" PRIx32 " to 0x%08" PRIx32 ")",
        access, address,
        holds(region, address)      ? "inside"
        : address < region->address ? "before"
                                    : "past",
        weft_region_name(nearest), region->address, region->address + region->bytes - 1);
}

static weft_program_part locate(const weft_address_map *map, uint32_t *address) {
    return map->program ? weft_program_memory_locate(map->program, address) : WEFT_IN_TENSORS;
}

bool weft_address_map_check_read(const weft_address_map *map, uint32_t address, weft_error *error) {
    const weft_program_part part = locate(map, &address);
    if (part != WEFT_IN_TENSORS)
        return part == WEFT_IN_LIST ||
               weft_breach(error,
                           "forbidden read at 0x%08" PRIx32 " on the bus, outside the program",
                           address);
    const weft_region *region = find_readable(map, address);
    if (!region)
        return fault(map, "read", address, error);
    // Scores are read in whole tiles, of which a mask may have left some unwritten.
    return !map->program || region == &map->regions[WEFT_REGION_SCORES] ||
           weft_program_memory_is_written(map->program, address) ||
           weft_breach(error, "the %s tensor is read at 0x%08" PRIx32 " before it is written",
                       weft_region_name((weft_region_kind)(region - map->regions)), address);
}

void weft_address_map_read(const weft_address_map *map, uint32_t address, uint8_t *beat) {
    if (locate(map, &address) == WEFT_IN_LIST) {
        memcpy(beat, weft_program_memory_descriptors(map->program) + address, map->beat_bytes);
        return;
    }
    const weft_region *region = find_readable(map, address);
    if (!region)
        return;
    uint32_t offset = address - region->address, left = region->bytes - offset;
    memcpy(beat, region->data + offset, left < map->beat_bytes ? left : map->beat_bytes);
}

bool weft_address_map_write(weft_address_map *map, uint32_t address, const uint8_t *beat,
                            uint64_t strobes, weft_error *error) {
    const uint32_t on_bus = address;
    if (map->program) {
        if (locate(map, &address) != WEFT_IN_TENSORS || !(address & WEFT_IN_ARENA))
            return weft_breach(
                error, "forbidden write at 0x%08" PRIx32 " on the bus, outside the arena", on_bus);
        weft_program_memory_note_write(map->program, address, strobes != 0);
    }
    weft_region *output = &map->regions[WEFT_REGION_OUTPUT];
    weft_region *staging = &map->regions[WEFT_REGION_STAGING];
    weft_region *scratch = holds(staging, address) ? staging : &map->regions[WEFT_REGION_SCORES];
    if (holds(scratch, address)) { // whole beats, so no strobe can lie past it
        for (uint32_t lane = 0; lane < map->beat_bytes; lane++)
            if (strobes >> lane & 1) {
                scratch->data[address - scratch->address + lane] = beat[lane];
                map->staged_bytes += scratch == staging && map->staged_bytes < staging->bytes;
            }
        return true;
    }
    if (!strobes && !holds(output, address))
        return fault(map, "write", address, error);
    for (uint32_t lane = 0; lane < map->beat_bytes; lane++) {
        if (!(strobes >> lane & 1))
            continue;
        if (!holds(output, address + lane))
            return fault(map, "write", address + lane, error);
        uint32_t offset = address + lane - output->address;
        if (is_strobed(map, offset))
            return weft_breach(
                error, "byte %" PRIu32 " of the output, at 0x%08" PRIx32 ", was written twice",
                offset, address + lane);
        map->strobed[offset / STROBE_BITS] |= 1U << offset % STROBE_BITS;
        output->data[offset] = beat[lane];
        map->output_bytes++;
    }
    return true;
}

bool weft_address_map_check_complete(const weft_address_map *map, weft_error *error) {
    const weft_region *output = &map->regions[WEFT_REGION_OUTPUT];
    if (map->strided_bytes > 0)
        return map->output_bytes == map->strided_bytes ||
               weft_breach(error,
                           "done with %" PRId64 " bytes written, where the output has %" PRId64,
                           map->output_bytes, map->strided_bytes);
    // A compressed result ends where its last pointer says.
    const int64_t bytes =
        map->table_bytes > 0
            ? weft_least(weft_region_field(output, map->table_bytes - WEFT_FIELD_BYTES),
                         output->bytes)
            : output->bytes;
    uint32_t offset = 0;
    while (is_strobed(map, offset))
        offset++;
    if (offset >= bytes)
        return map->output_bytes == bytes ||
               weft_breach(error,
                           "done with %" PRId64
                           " bytes written, where the output's last pointer says %" PRId64,
                           map->output_bytes, bytes);
    return weft_breach(error,
                       "done with %" PRId64 " of the output's %" PRId64 " bytes never written, "
                       "the first of them byte %" PRIu32 ", at 0x%08" PRIx32,
                       weft_greatest(bytes - map->output_bytes, 1), bytes, offset,
                       output->address + offset);
}
