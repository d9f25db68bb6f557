// The keys that several ops have.
#include <stdlib.h>
#include <string.h>

#include "harness/base/path.h"
#include "harness/base/words.h"
#include "harness/network/reader.h"
#include "harness/workload/limit.h"

const weft_field *weft_node_key(const weft_node_reader *reader, const char *key) {
    static const weft_field absent;
    const int index = weft_word_index(key, reader->keys);
    return index < 0 ? &absent : &reader->fields[index];
}

bool weft_node_positive(const weft_node_reader *reader, const char *key, double *value) {
    return weft_field_positive(weft_node_key(reader, key), value, reader->error);
}

bool weft_node_steps(const weft_node_reader *reader) {
    int64_t zero_point = reader->node->zero_point;
    if (!weft_field_integer(weft_node_key(reader, "zero_point"), INT8_MIN, INT8_MAX, &zero_point,
                            reader->error))
        return false;
    reader->node->zero_point = (int32_t)zero_point;
    return weft_node_positive(reader, "output_scale", &reader->node->scale);
}

bool weft_node_clamp(const weft_node_reader *reader, int32_t *low, int32_t *high) {
    return weft_field_clamp(weft_node_key(reader, "clamp"), low, high, reader->error);
}

bool weft_node_order(const weft_node_reader *reader, int ranks, weft_rank_order *order) {
    const weft_field *field = weft_node_key(reader, "order");
    int64_t given[WEFT_MAX_RANKS];
    for (int rank = 0; rank < WEFT_MAX_RANKS; rank++)
        given[rank] = order->at[rank] = rank;
    if (!weft_field_integers(field, (size_t)ranks, "a list with each rank once", 0, ranks - 1,
                             given, reader->error))
        return false;
    bool is_seen[WEFT_MAX_RANKS] = {false};
    for (int rank = 0; rank < ranks; rank++) {
        order->at[rank] = (int)given[rank];
        if (is_seen[given[rank]])
            return weft_field_fail(field, reader->error, "has rank %d twice", order->at[rank]);
        is_seen[given[rank]] = true;
    }
    return true;
}

bool weft_node_reshape(const weft_node_reader *reader, weft_shape *shape) {
    const weft_field *field = weft_node_key(reader, "shape");
    if (!field->node)
        return true;
    if (!weft_field_expect(field, WEFT_NODE_LIST, reader->error))
        return false;
    const size_t ranks = field->node->count;
    if (ranks == 0 || ranks > WEFT_MAX_RANKS)
        return weft_field_fail(field, reader->error, "expected 1 to %d ranks, not %zu",
                               WEFT_MAX_RANKS, ranks);
    weft_shape given = {.ranks = (int)ranks};
    if (!weft_field_integers(field, ranks, "a list", 1, WEFT_MAX_DIMENSION, given.at,
                             reader->error))
        return false;
    if (weft_shape_size(&given) != weft_shape_size(shape))
        return weft_field_fail(field, reader->error, "cannot reshape %s to %s",
                               weft_shape_print(shape).text, weft_shape_print(&given).text);
    *shape = given;
    return true;
}

bool weft_node_needs_image(const weft_node_reader *reader, const char *key) {
    const weft_shape *shape = &reader->node->shape;
    return shape->ranks == 4 || weft_field_fail(weft_node_key(reader, key), reader->error,
                                                "expected 4 ranks, [N, H, W, C], not shape %s",
                                                weft_shape_print(shape).text);
}

bool weft_node_note_file(const weft_node_reader *reader, const weft_tensor_spec *spec) {
    weft_network *network = reader->network;
    if (spec->kind != WEFT_SOURCE_FILE)
        return true;
    char *path = weft_path_beside(network->path, spec->file);
    weft_list *files = &network->files;
    if (path && files->count && strcmp(path, files->at[files->count - 1]) == 0)
        free(path);
    else
        weft_list_take(files, path);
    return !files->lacks_memory || weft_fail_no_memory(reader->error);
}

bool weft_node_open_tensor(const weft_node_reader *reader, const char *key, weft_tensor_spec *spec,
                           weft_tensor_source *source) {
    const weft_field *field = weft_node_key(reader, key);
    const weft_options *options = reader->node ? &reader->node->options : &reader->network->options;
    weft_tensor_source_setting setting = {options, .inner_rank = -1};
    if (reader->node && reader->node->op == WEFT_NETWORK_INPUT &&
        options->given[WEFT_OPTION_INPUT_DENSITY])
        setting.density = &options->input_density;
    return weft_field_require(field, reader->error) &&
           weft_tensor_spec_parse(reader->workload, field, WEFT_ROLE_INPUT, spec, reader->error) &&
           weft_node_note_file(reader, spec) &&
           weft_tensor_source_open(source, spec, &setting, reader->error);
}
