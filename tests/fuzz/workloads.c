// Tensor files, workloads, topologies and energy tables. The golden model must accept what is
// loaded.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/path.h"
#include "harness/energy/table.h"
#include "harness/workload/summary.h"
#include "harness/workload/workload.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_LAYERS = 64 };

static bool is_small(const weft_outline *outline) {
    bool small = weft_shape_size(&outline->result.shape) <= FUZZ_MOST_VALUES;
    for (int operand = 0; operand < outline->operand_count; operand++)
        small &= weft_shape_size(&outline->shapes[operand]) <= FUZZ_MOST_VALUES;
    return small;
}

static void load_layer(const weft_workload *workload, size_t index, const char *path) {
    weft_error error;
    weft_loaded_layer loaded;
    weft_outline outlines[MOST_LAYERS];
    bool selected[MOST_LAYERS] = {false};
    selected[index] = true;
    if (!weft_workload_check(workload, selected, WEFT_CHECK_VALUES, outlines, &error) ||
        !weft_workload_load(workload, index, &(weft_options){0}, NULL, &loaded, &error)) {
        require_bad_input(&error, path);
        return;
    }
    require(loaded.outline.op > WEFT_LAYER_MATMUL || weft_conv_is_valid(&loaded.conv),
            "the golden model refuses a loaded layer", NULL);
    weft_loaded_layer_free(&loaded);
}

void fuzz_workload(const char *path) {
    weft_error error;
    weft_workload *workload = weft_workload_read(path, &error);
    if (!workload) {
        require_bad_input(&error, path);
        return;
    }
    const size_t count = weft_workload_count(workload);
    weft_outline outlines[MOST_LAYERS];
    bool selected[MOST_LAYERS];
    memset(selected, true, sizeof selected);
    if (count <= MOST_LAYERS &&
        weft_workload_check(workload, selected, WEFT_CHECK_SHAPES, outlines, &error)) {
        for (size_t i = 0; i < count; i++)
            if (is_small(&outlines[i]) && weft_workload_layer(workload, i)->dependency_count == 0)
                load_layer(workload, i, path);
    } else if (count <= MOST_LAYERS) {
        require_bad_input(&error, path);
    }
    weft_workload_free(workload);
}

static void try_array(void *context, const char *key, const weft_array_summary *summary,
                      const weft_error *cause) {
    const char *path = context;
    if (!summary) {
        require_bad_input(cause, path);
        return;
    }
    require(summary->nonzeros <= weft_shape_size(&summary->shape) && summary->low <= summary->high,
            "an impossible summary", NULL);
    if (key)
        return;
    char text[1024], *workload = weft_path_beside(path, "square.yaml");
    snprintf(text, sizeof text,
             "layers: [{name: x, op: matmul, a: {file: %s}, b: {file: %s, transpose: true}}]",
             basename(path), basename(path));
    write_file(workload, text, strlen(text));
    fuzz_workload(workload);
    free(workload);
}

void fuzz_tensors(const char *path) {
    weft_error error;
    if (!weft_summarise_file(path, try_array, (void *)path, &error))
        require_bad_input(&error, path);
}

void fuzz_energy(const char *path) {
    weft_error error;
    weft_energy_table table;
    if (!weft_energy_table_read(&table, path, &error)) {
        require_bad_input(&error, path);
        return;
    }
    for (int dataflow = 0; dataflow < WEFT_DATAFLOW_COUNT; dataflow++)
        for (int entry = 0; entry < WEFT_ENERGY_ENTRY_COUNT; entry++) {
            const double picojoules = table.picojoules[dataflow][entry];
            require(isfinite(picojoules) && picojoules >= 0, "an impossible energy", NULL);
        }
}
