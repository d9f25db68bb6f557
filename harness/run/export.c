#include "harness/run/export.h"

#include <jansson.h>
#include <stdlib.h>

#include "golden/fibertree/bits.h"
#include "golden/job/outside.h"
#include "golden/job/result.h"
#include "harness/base/output.h"

enum { SCHEMA = 1 };

// Each of these returns NULL without memory, which json_pack() passes on.

static json_t *hexadecimal(const uint8_t *bytes, int64_t count) {
    static const char digits[] = "0123456789abcdef";
    char *text = malloc(2 * (size_t)count + 1);
    if (!text)
        return NULL;
    for (int64_t i = 0; i < count; i++) {
        text[2 * i] = digits[bytes[i] >> 4];
        text[2 * i + 1] = digits[bytes[i] & 15];
    }
    json_t *string = json_stringn_nocheck(text, 2 * (size_t)count);
    free(text);
    return string;
}

static json_t *appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *parameters(weft_array array) {
    return json_pack("{si si si si si si si si}", "Rows", array.rows, "Columns", array.columns,
                     "Dataflow", weft_hardware_code(array.dataflow), "Banks", array.banks,
                     "IntersectWindow", array.window, "IntersectDepth", array.depth, "BufferBytes",
                     array.buffer_bytes, "BusBytes", array.bus_bytes);
}

static json_t *memory(const weft_job *job) {
    const int64_t beat = weft_with_defaults(job->array).bus_bytes;
    json_t *list = json_array();
    for (weft_region_kind kind = 0; kind < WEFT_REGION_COUNT; kind++) {
        const weft_region *region = &job->regions[kind];
        const int64_t bytes = weft_divide_up(region->bytes, beat) * beat;
        const bool is_written =
            kind == WEFT_REGION_SCORES || kind == WEFT_REGION_STAGING || kind == WEFT_REGION_OUTPUT;
        if (bytes > 0)
            list = appended(
                list, json_pack("{ss sI sI so}", "name", weft_region_name(kind), "address",
                                (json_int_t)region->address, "bytes", (json_int_t)bytes, "data",
                                is_written ? json_null() : hexadecimal(region->data, bytes)));
    }
    return list;
}

static json_t *register_value(const char *name, uint32_t offset, uint64_t value) {
    return json_pack("{ss sI sI}", "name", name, "offset", (json_int_t)offset, "value",
                     (json_int_t)value);
}

static json_t *writes(const weft_descriptor *descriptor) {
    json_t *list = json_array();
#define APPEND_FIELD(field, offset, bits) \
    list = appended(list, register_value(#field, offset, descriptor->field));
    WEFT_DESCRIPTOR_FIELDS(APPEND_FIELD)
#undef APPEND_FIELD
    list = appended(list, register_value("interrupt_enable", WEFT_REG_INTERRUPT_ENABLE, 1));
    return appended(list, register_value("start", WEFT_REG_START, 1));
}

// Only what is the same whatever the memory's timing.
static json_t *reads(const weft_counters *counters) {
    const uint32_t offset = WEFT_REG_COUNTERS + WEFT_COUNTER_PE_CYCLES_USEFUL * sizeof(uint64_t);
    const uint64_t useful = counters->value[WEFT_COUNTER_PE_CYCLES_USEFUL];
    return json_pack("[ooo]", register_value("status", WEFT_REG_STATUS, WEFT_STATUS_DONE),
                     register_value("pe_cycles.useful", offset, useful & UINT32_MAX),
                     register_value("pe_cycles.useful, high word", offset + 4, useful >> 32));
}

static uint8_t *dense_image(const weft_descriptor *descriptor, const int32_t *values,
                            int64_t *bytes) {
    const int64_t size = weft_result_bytes(descriptor);
    *bytes = weft_result_count(descriptor) * size;
    uint8_t *image = malloc((size_t)*bytes);
    for (int64_t byte = 0; image && byte < *bytes; byte++)
        image[byte] = (uint8_t)((uint32_t)values[byte / size] >> byte % size * 8);
    return image;
}

static json_t *result(const weft_job *job, const int32_t *values) {
    const weft_descriptor *descriptor = &job->descriptor;
    int64_t bytes;
    uint8_t *image = descriptor->output_format == WEFT_FORMAT_DENSE
                         ? dense_image(descriptor, values, &bytes)
                         : weft_result_image(descriptor, values, &bytes);
    json_t *data = image ? hexadecimal(image, bytes) : NULL;
    free(image);
    return json_pack("{sI so}", "address", (json_int_t)job->regions[WEFT_REGION_OUTPUT].address,
                     "data", data);
}

bool weft_job_export(const char *path, const weft_job *job, const int32_t *values,
                     const weft_counters *counters, weft_error *error) {
    json_t *root = json_pack("{si so so so so so}", "schema", SCHEMA, "parameters",
                             parameters(weft_with_defaults(job->array)), "memory", memory(job),
                             "writes", writes(&job->descriptor), "reads", reads(counters), "result",
                             result(job, values));
    char *text = root ? json_dumps(root, JSON_INDENT(1)) : NULL;
    json_decref(root);
    if (!text)
        return weft_fail_no_memory(error);
    weft_output output;
    const bool is_open = weft_output_open(&output, path, error);
    if (is_open)
        fprintf(output.stream, "%s\n", text);
    free(text);
    return is_open && weft_output_commit(&output, error);
}
