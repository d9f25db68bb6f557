// The host's reading of a result. The RTL may have written anything, so every access is checked.
#include "golden/job/conv.h"
#include "golden/job/result.h"
#include "harness/driver/job.h"

static uint32_t byte_at(const weft_region *image, int64_t offset) {
    return offset < image->bytes ? image->data[offset] : 0;
}

static int32_t int8_at(const weft_region *image, int64_t offset) {
    return (int32_t)(byte_at(image, offset) ^ 0x80) - 0x80;
}

uint32_t weft_region_field(const weft_region *region, int64_t offset) {
    uint32_t field = 0;
    for (int i = 0; i < WEFT_FIELD_BYTES; i++)
        field |= byte_at(region, offset + i) << 8 * i;
    return field;
}

static void read_bitmask(const weft_region *image, int64_t offset, int64_t count, int32_t *output) {
    for (int64_t word = 0; word < count; word += WEFT_WINDOW) {
        const uint32_t mask = weft_region_field(image, offset);
        offset += WEFT_FIELD_BYTES;
        for (int lane = 0; lane < WEFT_WINDOW && word + lane < count; lane++)
            if (mask >> lane & 1)
                output[word + lane] = int8_at(image, offset++);
    }
}

static void read_rle(const weft_region *image, int64_t offset, int64_t count, int32_t *output) {
    uint32_t header = 0;
    for (int64_t next = 0; next < count && !(header >> 31); offset += WEFT_RLE_GROUP_BYTES) {
        header = weft_region_field(image, offset);
        for (int entry = 0; entry < WEFT_ENTRIES; entry++, next++) {
            next += header >> WEFT_RLE_RUN_BITS * entry & WEFT_RLE_LONGEST_RUN;
            if (next < count)
                output[next] = int8_at(image, offset + WEFT_FIELD_BYTES + entry);
        }
    }
}

void weft_job_read_output(const weft_job *job, int32_t *output) {
    const weft_descriptor *d = &job->descriptor;
    const weft_region *image = &job->regions[WEFT_REGION_OUTPUT];
    const int64_t count = weft_result_count(d);
    if (d->output_format == WEFT_FORMAT_DENSE) {
        const int64_t run = d->op == WEFT_OP_CONV ? (int64_t)d->groups * d->filters : count;
        for (int64_t first = 0; first < count; first += run) {
            const int64_t offset = d->op == WEFT_OP_CONV ? weft_pixel_offset(d, first / run) : 0;
            for (int64_t i = 0; i < run; i++)
                output[first + i] = weft_result_bytes(d) == 1
                                        ? int8_at(image, offset + i)
                                        : (int32_t)weft_region_field(image, offset + 4 * i);
        }
        return;
    }
    for (int64_t i = 0; i < count; i++)
        output[i] = weft_result_zero_point(d);
    const int64_t chunk = weft_chunk_size(d->output_format);
    for (int64_t first = 0; first < count; first += chunk)
        (d->output_format == WEFT_FORMAT_RLE ? read_rle : read_bitmask)(
            image, weft_region_field(image, first / chunk * WEFT_FIELD_BYTES),
            count - first < chunk ? count - first : chunk, output + first);
}
