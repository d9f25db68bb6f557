#include "harness/block/tensors.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/base/vector.h"
#include "harness/block/builtin.h"
#include "harness/tensor_io/limit.h"

enum { ROUNDS_PER_CASE = 4 };

bool weft_block_set_tensor(weft_user_block *block, const char *text, weft_error *error) {
    const char *sign = strchr(text, '=');
    const int number = sign ? weft_stream_number(block, weft_list_add(&block->texts, "%.*s",
                                                                      (int)(sign - text), text))
                            : -1;
    if (number < 0 || !block->streams[number].is_input)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--tensor: expected STREAM=FILE, with one of the block's input streams, "
                         "not '%.200s'",
                         text);
    const char *path = sign + 1, *colon = strrchr(path, ':');
    const bool has_key = colon && !weft_file_type_of(path, &(weft_error){0});
    block->streams[number].tensor = (weft_stream_tensor){
        .path = has_key ? weft_list_add(&block->texts, "%.*s", (int)(colon - path), path) : path,
        .key = has_key ? colon + 1 : NULL};
    return true;
}

static bool add_entry(weft_stream_tensor *tensor, weft_entry entry, weft_error *error) {
    if (!isfinite(entry.value))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "a value is not finite");
    if (tensor->entries.length == WEFT_MAX_ENTRIES)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "it has more than %d non-zeros",
                         WEFT_MAX_ENTRIES);
    return weft_vector_append(&tensor->entries, &entry, sizeof entry) || weft_fail_no_memory(error);
}

static bool read_entries(weft_stream_tensor *tensor, const weft_tensor_file *file,
                         weft_error *error) {
    const int64_t size = weft_shape_size(&file->shape);
    if (size == 0 || size == INT64_MAX)
        return weft_shape_check(&file->shape, error);
    bool ok = true;
    for (size_t entry = 0; ok && file->is_sparse && entry < file->entry_count; entry++)
        ok = add_entry(tensor, file->entries[entry], error);
    for (int64_t first = 0; ok && !file->is_sparse && first < size; first += WEFT_SOURCE_BATCH) {
        double values[WEFT_SOURCE_BATCH];
        const int64_t count = weft_least(WEFT_SOURCE_BATCH, size - first);
        ok = file->read(file, first, (size_t)count, values, error);
        for (int64_t index = 0; ok && index < count; index++)
            ok = values[index] == 0 ||
                 add_entry(tensor, (weft_entry){first + index, values[index]}, error);
    }
    return ok;
}

static int compare_entries(const void *a, const void *b) {
    const int64_t first = ((const weft_entry *)a)->index, second = ((const weft_entry *)b)->index;
    return (first > second) - (first < second);
}

// Puts the entries in row-major order, with the last two ranks swapped if that is wanted.
static bool arrange(weft_stream_tensor *tensor, const weft_tensor_file *file, weft_error *error) {
    const weft_shape *shape = &file->shape;
    const int ranks = shape->ranks;
    if (tensor->transposes && ranks < 2)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "'transpose' needs two ranks");
    tensor->size = ranks ? shape->at[ranks - 1 - tensor->transposes] : 1;
    tensor->fibers = weft_shape_size(shape) / tensor->size;
    if (!tensor->transposes && !file->is_column_major)
        return true;
    weft_entry *entries = tensor->entries.items;
    for (weft_entry *entry = entries; entry < entries + tensor->entries.length; entry++) {
        int64_t point[WEFT_MAX_RANKS] = {0};
        for (int step = 0; step < ranks; step++) {
            const int rank = file->is_column_major ? step : ranks - 1 - step;
            point[rank] = entry->index % shape->at[rank];
            entry->index /= shape->at[rank];
        }
        for (int step = 0; step < ranks; step++) {
            const int rank = tensor->transposes && step >= ranks - 2 ? 2 * ranks - 3 - step : step;
            entry->index = entry->index * shape->at[rank] + point[rank];
        }
    }
    if (entries)
        qsort(entries, (size_t)tensor->entries.length, sizeof *entries, compare_entries);
    return true;
}

// The largest magnitude goes to the port's limit, and no element is lost to zero.
static void quantise(weft_stream *stream) {
    const weft_stream_field *payload = &stream->fields[stream->payload];
    weft_entry *entries = stream->tensor.entries.items;
    const int64_t count = stream->tensor.entries.length;
    double largest = 0;
    for (int64_t entry = 0; entry < count; entry++)
        largest = fmax(largest, fabs(entries[entry].value));
    double limit = fmin((double)payload->high, 0x1p52);
    if (payload->low < 0)
        limit = fmin(limit, -(double)payload->low);
    for (int64_t entry = 0; entry < count; entry++)
        entries[entry].value = copysign(
            fmax(round(fabs(entries[entry].value) / largest * limit), 1), entries[entry].value);
    if (count > 0)
        fprintf(stderr, "note: %s has real values, so %g becomes the payload %.0f\n",
                stream->tensor.path, largest, limit);
}

// A block that works on coordinates alone takes any values.
static void fit_values(weft_stream *stream, bool is_real) {
    const weft_stream_field *payload = &stream->fields[stream->payload];
    weft_entry *entries = stream->tensor.entries.items;
    const bool is_ignored = payload->wire.width == 0 && payload->low == payload->high;
    for (int64_t entry = 0; is_ignored && entry < stream->tensor.entries.length; entry++)
        entries[entry].value = 1;
    if (is_real && !is_ignored)
        quantise(stream);
}

static bool check_fit(const weft_user_block *block, const weft_stream *stream, weft_error *error) {
    const weft_stream_tensor *tensor = &stream->tensor;
    const weft_stream_field *payload = &stream->fields[stream->payload];
    const weft_stream_field *coordinate = &stream->fields[stream->coordinate];
    const weft_entry *entries = tensor->entries.items;
    const int size = block->builtin && block->builtin->size
                         ? weft_field_number_of(stream, block->builtin->size)
                         : -1;
    const int64_t room = size >= 0 ? stream->fields[size].high : coordinate->high + 1;
    if (tensor->entries.length < stream->min_length)
        return weft_fail(
            error, WEFT_EXIT_BAD_INPUT,
            "all its fibers are empty, and a stream with `last` carries none of those");
    if (tensor->size > room)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "its fibers have %" PRId64 " coordinates, but %s.%s allows %" PRId64,
                         tensor->size, stream->name,
                         size >= 0 ? block->builtin->size : "coordinate", room);
    for (int64_t entry = 0; entry < tensor->entries.length; entry++)
        if (entries[entry].value < (double)payload->low ||
            entries[entry].value >= (double)payload->high + 1)
            return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                             "fiber %" PRId64 " has the value %.0f, but %s.payload allows %" PRId64
                             " to %" PRId64,
                             entries[entry].index / tensor->size, entries[entry].value,
                             stream->name, payload->low, payload->high);
    return true;
}

static bool load(const weft_user_block *block, weft_stream *stream, weft_error *error) {
    weft_stream_tensor *tensor = &stream->tensor;
    if (stream->coordinate < 0 || stream->payload < 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: only fibers with `coordinate` and `payload` can come from a tensor",
                         stream->name);
    weft_archives archives = {0};
    weft_tensor_file file = {
        .key = tensor->key, .archives = &archives, .opening = WEFT_OPEN_UNLIMITED};
    bool ok = weft_tensor_file_open(&file, tensor->path, error);
    if (ok) {
        ok = read_entries(tensor, &file, error) && arrange(tensor, &file, error);
        if (ok)
            fit_values(stream, file.is_real);
        ok = (ok && check_fit(block, stream, error)) || weft_fail_at(error, "%s", tensor->path);
    }
    weft_tensor_file_close(&file);
    weft_archives_free(&archives);
    return ok;
}

bool weft_block_load_tensors(weft_user_block *block, weft_error *error) {
    for (weft_stream *stream = block->streams; stream < block->streams + block->stream_count;
         stream++)
        if (stream->tensor.path && !load(block, stream, error))
            return false;
    return true;
}

// The stream whose tensor has the most fibers; any stream, if none has one.
static const weft_stream *leader(const weft_user_block *block) {
    const weft_stream *longest = block->streams;
    for (int stream = 1; stream < block->stream_count; stream++)
        if (block->streams[stream].tensor.fibers > longest->tensor.fibers)
            longest = &block->streams[stream];
    return longest;
}

int64_t weft_tensor_cases(const weft_user_block *block) {
    return (leader(block)->tensor.fibers + ROUNDS_PER_CASE - 1) / ROUNDS_PER_CASE;
}

bool weft_tensor_rounds(const weft_user_block *block, int64_t number, int64_t *first,
                        int64_t *count) {
    const int64_t cases = weft_tensor_cases(block), fibers = leader(block)->tensor.fibers;
    if (cases == 0)
        return false;
    const int64_t start = number % cases * ROUNDS_PER_CASE;
    *first = number / cases % (INT64_MAX / 2 / fibers + 1) * fibers + start;
    *count = weft_least(ROUNDS_PER_CASE, fibers - start);
    return true;
}

static int64_t position_of(const weft_stream_tensor *tensor, int64_t index) {
    return (int64_t)weft_first_entry_from(tensor->entries.items, (size_t)tensor->entries.length,
                                          index);
}

weft_tensor_fiber weft_tensor_fiber_of(const weft_user_block *block, int stream, int64_t round) {
    const weft_stream *longest = leader(block);
    const weft_stream_tensor *tensor = &block->streams[stream].tensor;
    const int64_t pass = longest == &block->streams[stream] ? 0 : round / longest->tensor.fibers;
    const int64_t fiber = (round % longest->tensor.fibers + pass) % tensor->fibers;
    const int64_t first = position_of(tensor, fiber * tensor->size);
    return (weft_tensor_fiber){(const weft_entry *)tensor->entries.items + first,
                               position_of(tensor, (fiber + 1) * tensor->size) - first};
}
