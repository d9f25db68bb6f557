// Reads a report, and picks the layers to draw.
#include <stdlib.h>
#include <string.h>

#include "harness/base/json_file.h"
#include "harness/base/spread.h"
#include "harness/base/text.h"
#include "harness/page/page.h"
#include "harness/regress/merge.h"
#include "harness/sweep/results.h"

// Of a sweep's layers. Its curves and failures still use every point.
enum { MAX_SWEEP_ROWS = 240 };

// Takes over `name`.
static bool add_row(weft_page *page, char *name, const json_t *layer, weft_error *error) {
    weft_page_row *row = &page->rows[page->row_count++];
    *row = (weft_page_row){.layer = layer, .figures = weft_figures_of(layer)};
    row->name = name;
    return name || weft_fail_no_memory(error);
}

static bool make_room(weft_page *page, size_t rows, weft_error *error) {
    page->rows = calloc(rows + 1, sizeof *page->rows);
    return page->rows || weft_fail_no_memory(error);
}

// A run's entries are layers, and some of a regression's hold one.
static bool read_layers(weft_page *page, weft_error *error) {
    const json_t *entries = page->file.entries;
    bool ok = make_room(page, json_array_size(entries), error);
    for (size_t index = 0; ok && index < json_array_size(entries); index++) {
        const json_t *entry = json_array_get(entries, index);
        const json_t *layer = page->kind == WEFT_PAGE_RUN ? entry : json_object_get(entry, "layer");
        if (layer && !weft_layer_is_valid(layer))
            return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                             "%s: layer %zu needs a `name`, and `cycles` on each side",
                             page->file.path, index);
        ok = !layer || add_row(page, strdup(weft_text_at(layer, "name")), layer, error);
    }
    page->layer_count = json_array_size(entries);
    return ok;
}

static bool add_point(weft_page *page, const json_t *point, weft_error *error) {
    const weft_point_name setting = weft_name_point(json_object_get(page->file.common, "axes"),
                                                    weft_integer_at(point, "point"), SIZE_MAX);
    const json_t *layers = json_object_get(point, "layers");
    for (size_t index = 0; index < json_array_size(layers); index++) {
        const json_t *layer = json_array_get(layers, index);
        if (!add_row(page, weft_text("%s %s", weft_text_at(layer, "name"), setting.text), layer,
                     error))
            return false;
    }
    return true;
}

static bool read_points(weft_page *page, weft_error *error) {
    const size_t points = json_array_size(page->file.entries);
    const size_t layers = json_array_size(json_object_get(page->file.common, "layers"));
    const size_t room = layers > MAX_SWEEP_ROWS ? 1 : MAX_SWEEP_ROWS / layers;
    int64_t picks[MAX_SWEEP_ROWS];
    const size_t count = weft_spread((int64_t)points, room, picks);
    page->layer_count = points * layers;
    bool ok = make_room(page, count * layers, error);
    for (size_t pick = 0; ok && pick < count; pick++)
        ok = add_point(page, json_array_get(page->file.entries, (size_t)picks[pick]), error);
    return ok;
}

bool weft_page_read(weft_page *page, const char *path, weft_error *error) {
    *page = (weft_page){.file = {.path = path, .root = weft_json_read(path, error)}};
    weft_shard_file *file = &page->file;
    if (!file->root)
        return false;
    if (json_object_get(file->root, weft_sweep_shards.common_key)) {
        page->kind = WEFT_PAGE_SWEEP;
        file->kind = &weft_sweep_shards;
        return weft_shard_unpack(file, error) && read_points(page, error);
    }
    if (json_object_get(file->root, weft_regression_shards.common_key)) {
        page->kind = WEFT_PAGE_REGRESSION;
        file->kind = &weft_regression_shards;
        return weft_shard_unpack(file, error) && read_layers(page, error);
    }
    file->entries = json_object_get(file->root, "layers");
    if (json_array_size(file->entries) == 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s is not the --json of `weft run`, `weft sweep` or `weft regress`",
                         path);
    return read_layers(page, error);
}

void weft_page_free(weft_page *page) {
    for (size_t row = 0; row < page->row_count; row++)
        free(page->rows[row].name);
    free(page->rows);
    json_decref(page->file.root);
    *page = (weft_page){0};
}
