#include "harness/driver/program_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/job/outside.h"

static void append(uint8_t *packed, int *bit, uint32_t value, int bits) {
    for (int own = 0; own < bits; own++, ++*bit) {
        packed[*bit / 8] |= (value >> own & 1) << *bit % 8;
    }
}

void weft_pack_descriptor(const weft_descriptor *descriptor, uint8_t *packed) {
    memset(packed, 0, WEFT_DESCRIPTOR_BYTES);
    int bit = 0;
#define APPEND(field, offset, bits) append(packed, &bit, descriptor->field, bits);
    WEFT_DESCRIPTOR_FIELDS(APPEND)
}

weft_build_registers weft_build_registers_of(weft_array array) {
    array = weft_with_defaults(array);
    return (weft_build_registers){
        .version = WEFT_DESCRIPTOR_VERSION,
        .array =
            (uint32_t)(array.rows | array.columns << 8 | weft_hardware_code(array.dataflow) << 16),
        .buffer_bytes = (uint32_t)array.buffer_bytes,
        .bus_bytes = (uint32_t)array.bus_bytes,
    };
}

static int64_t round_up(int64_t bytes, int64_t unit) {
    return weft_divide_up(bytes, unit) * unit;
}

weft_program_header *weft_program_file_make(const weft_program_parts *parts, weft_error *error) {
    const weft_build_registers build = weft_build_registers_of(parts->array);
    const int64_t port_bytes =
        (parts->input_count + parts->output_count) * (int64_t)sizeof(weft_program_port);
    const int64_t list =
        round_up((int64_t)sizeof(weft_program_header) + port_bytes, WEFT_DESCRIPTOR_BYTES);
    const int64_t constants =
        round_up(list + parts->job_count * WEFT_DESCRIPTOR_BYTES, WEFT_BASE_ALIGNMENT);
    // Reads cover whole beats.
    const int64_t bytes = constants + round_up(parts->constant_bytes, build.bus_bytes);
    const int64_t arena_bytes = round_up(parts->arena_bytes, build.bus_bytes);
    if (parts->job_count > WEFT_MAX_LIST_LENGTH) {
        weft_fail(error, WEFT_EXIT_BAD_INPUT,
                  "the program has %" PRId64 " jobs, and a list holds at most %d", parts->job_count,
                  WEFT_MAX_LIST_LENGTH);
        return NULL;
    }
    if (bytes >= WEFT_IN_ARENA || arena_bytes >= WEFT_IN_ARENA) {
        weft_fail(error, WEFT_EXIT_BAD_INPUT,
                  "the program takes %" PRId64 " bytes and its arena %" PRId64
                  "; each must be below 2 GiB",
                  bytes, arena_bytes);
        return NULL;
    }
    weft_program_header *header = calloc(1, (size_t)bytes);
    if (!header) {
        weft_fail_no_memory(error);
        return NULL;
    }

    *header = (weft_program_header){
        .magic = WEFT_PROGRAM_MAGIC,
        .version = WEFT_PROGRAM_VERSION,
        .bytes = (uint32_t)bytes,
        .build = build,
        .arena_bytes = (uint32_t)arena_bytes,
        .input_count = (uint32_t)parts->input_count,
        .output_count = (uint32_t)parts->output_count,
        .list_offset = (uint32_t)list,
        .list_length = (uint32_t)parts->job_count,
        .constants_offset = (uint32_t)constants,
    };
    weft_program_port *port = (weft_program_port *)(header + 1);
    for (int64_t index = 0; index < parts->input_count; index++) {
        *port++ = parts->inputs[index];
    }
    for (int64_t index = 0; index < parts->output_count; index++) {
        *port++ = parts->outputs[index];
    }
    uint8_t *file = (uint8_t *)header;
    for (int64_t index = 0; index < parts->job_count; index++) {
        weft_pack_descriptor(&parts->jobs[index].descriptor,
                             file + list + index * WEFT_DESCRIPTOR_BYTES);
    }
    if (parts->constant_bytes > 0) {
        memcpy(file + constants, parts->constants, (size_t)parts->constant_bytes);
    }
    header->checksum = weft_program_checksum(header);
    return header;
}
