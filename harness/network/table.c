// table: any function of one int8 value.
#include <math.h>
#include <stdlib.h>

#include "harness/network/reader.h"

enum { IDENTITY, RELU, SIGMOID, TANH, SILU, GELU, HARD_SWISH };
const char *const weft_table_functions[] = {"identity", "relu", "sigmoid",    "tanh",
                                            "silu",     "gelu", "hard_swish", NULL};

static double apply(int function, double x) {
    switch (function) {
    case RELU:
        return fmax(x, 0);
    case SIGMOID:
        return 1 / (1 + exp(-x));
    case TANH:
        return tanh(x);
    case SILU:
        return x / (1 + exp(-x));
    case GELU:
        return x * (1 + erf(x / sqrt(2))) / 2;
    case HARD_SWISH:
        return x * fmin(fmax(x + 3, 0), 6) / 6;
    default:
        return x;
    }
}

static bool copy_entries(void *context, int64_t first, size_t count, const double *values,
                         weft_error *error) {
    double *entries = context;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < INT8_MIN || values[i] > INT8_MAX || values[i] != floor(values[i]))
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "value %g at [%d] does not fit int8",
                             values[i], (int)first + (int)i);
        entries[first + (int64_t)i] = values[i];
    }
    return true;
}

static bool read_entries(const weft_node_reader *reader, double *entries) {
    weft_tensor_spec spec;
    weft_tensor_source source = {0};
    const bool ok = weft_node_open_tensor(reader, "table", &spec, &source) &&
                    (weft_shape_equal(&source.shape, &(weft_shape){1, {WEFT_LOOKUP_ENTRIES}}) ||
                     weft_field_fail(&spec.field, reader->error,
                                     "expected shape [256], the results for -128 to 127, not %s",
                                     weft_shape_print(&source.shape).text)) &&
                    weft_tensor_source_visit(&source, copy_entries, entries, reader->error);
    weft_tensor_source_close(&source);
    return ok;
}

bool weft_parse_table(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    const weft_network_node *input = weft_node_input(reader->network, node, 0);
    const weft_field *named = weft_node_key(reader, "function");
    const bool is_listed = weft_node_key(reader, "table")->node;
    if (is_listed && named->node)
        return weft_field_fail(named, reader->error, "does not go with 'table'");
    int function = IDENTITY;
    int32_t low, high;
    double entries[WEFT_LOOKUP_ENTRIES] = {0};
    if (!weft_field_choice(named, weft_table_functions, &function, reader->error) ||
        !weft_node_steps(reader) || !weft_node_clamp(reader, &low, &high) ||
        (is_listed && !read_entries(reader, entries)))
        return false;
    node->lookups = malloc(sizeof *node->lookups);
    if (!node->lookups)
        return weft_fail_no_memory(reader->error);
    for (int i = 0; i < WEFT_LOOKUP_ENTRIES; i++) {
        const double x = (i + INT8_MIN - input->zero_point) * input->scale;
        const double entry =
            is_listed ? entries[i] : round(apply(function, x) / node->scale) + node->zero_point;
        node->lookups->entries[i] = (int8_t)fmin(fmax(entry, low), high);
    }
    return true;
}

bool weft_evaluate_table(const weft_network *network, weft_network_node *node) {
    weft_lookup_run(node->lookups, weft_node_input(network, node, 0)->values, weft_node_size(node),
                    node->values);
    return true;
}
