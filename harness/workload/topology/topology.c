// From a topology's rows to its layers.
#include "harness/workload/topology/topology.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/vector.h"
#include "harness/base/text.h"
#include "harness/base/vector.h"
#include "harness/workload/limit.h"

enum { FEWEST_SIZES = 3 };

typedef struct {
    weft_columns columns;
    weft_vector layers; // weft_topology_layer
    weft_totals totals;
    int previous_line;         // of the last row that was not blank
    weft_row title;            // only the next row can tell that it was one; line 0 if none
    bool is_title_set_apart;   // by a blank row, or by the header
    weft_row commented_header; // likewise line 0 if none
} topology;

static bool add_layer(topology *net, const weft_row *row, weft_error *error) {
    const char *name = weft_name_in(&net->columns, row);
    json_t *as_utf8 = json_string(name);
    json_decref(as_utf8);
    if (!as_utf8)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "the layer's name is not UTF-8 text; save the file as CSV UTF-8");
    weft_topology_layer layer;
    if (!weft_topology_read_layer(&net->columns, row, &layer, error))
        return weft_fail_at(error, "layer '%.200s'", name);

    if (net->layers.length == WEFT_MAX_LAYERS)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "more than the limit of %d layers",
                         WEFT_MAX_LAYERS);
    layer.name = *name ? strdup(name) : weft_text("line%d", row->line);
    if (!layer.name || !weft_vector_append(&net->layers, &layer, sizeof layer)) {
        free(layer.name);
        return weft_fail_no_memory(error);
    }
    return true;
}

static int count_filled(const weft_row *row) {
    int cells = 0;
    for (int cell = 0; cell < WEFT_MAX_CELLS; cell++)
        cells += *row->cells[cell] != '\0';
    return cells;
}

// A cell with a layer's sizes in it is a row with another separator.
static bool has_sizes_in_one_cell(const weft_row *row) {
    int sizes = 0;
    for (const char *at = row->cells[0]; (at = strpbrk(at, " \t,;|"));) {
        at += strspn(at, " \t,;|");
        sizes += isdigit((unsigned char)*at) != 0;
    }
    return sizes >= FEWEST_SIZES;
}

// As "conv2" and "conv3" are.
static bool are_numbered_alike(const char *a, const char *b) {
    const size_t stem = strcspn(a, "0123456789");
    return a[stem] && strncmp(a, b, stem) == 0 && isdigit((unsigned char)b[stem]);
}

// With no header after it, a row without sizes is a title only if it cannot be a layer that lost
// them.
static bool settle_title(const topology *net, weft_row *next, weft_error *error) {
    const weft_row *title = &net->title;
    const char *name = weft_name_in(&net->columns, title);
    const bool has_layers_cells = title->count >= net->columns.width && net->columns.header.line;
    if (!title->line || (net->is_title_set_apart && !has_layers_cells &&
                         !are_numbered_alike(name, weft_name_in(&net->columns, next))))
        return true;
    next->line = title->line;
    return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "layer '%.200s' has no sizes; if the row is a title, start it with '#'", name);
}

// A comment may name the sizes alone, or have other words before them.
static bool starts_with_sizes_of(const weft_columns *comment, const weft_columns *usual) {
    for (int cell = 0, next = 1; cell < WEFT_MAX_CELLS && next < usual->width; cell++)
        if (comment->in_cell[cell] & WEFT_SIZES && comment->in_cell[cell] != usual->in_cell[next++])
            return false;
    return true;
}

// Without a header, what stood above the first layer must not have been meant as a header or a
// layer.
static bool start_without_header(topology *net, weft_row *row, weft_error *error) {
    const weft_row *title = &net->title;
    bool is_headed = title->line;
    for (int cell = 1; is_headed && cell <= FEWEST_SIZES; cell++)
        is_headed = *title->cells[cell] && !weft_cell_is_number(title->cells[cell]);
    if (is_headed) {
        if (!weft_columns_from_header(title, &net->columns, error)) {
            row->line = title->line;
            return false;
        }
        net->title.line = 0;
        return true;
    }
    if (!weft_columns_from_numbers(row, &net->columns, error))
        return false;
    weft_columns meant;
    if (!net->commented_header.line ||
        !weft_columns_from_header(&net->commented_header, &meant, &(weft_error){0}) ||
        starts_with_sizes_of(&meant, &net->columns))
        return true;
    row->line = net->commented_header.line;
    return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "this comment names the columns in another order than the usual one, and "
                     "there is no header; remove its '#', or add a header");
}

static bool read_header(topology *net, weft_row *row, weft_error *error) {
    const bool was_title =
        !net->columns.is_known || net->is_title_set_apart || net->title.count < net->columns.width;
    if (!was_title && !settle_title(net, row, error))
        return false;
    net->title.line = 0;
    net->totals = (weft_totals){0};
    return weft_columns_from_header(row, &net->columns, error);
}

// Of the rows above the table, keeps the one that looks most like a header or a layer.
static void keep_preamble(topology *net, const weft_row *row) {
    if (net->title.line && count_filled(row) < count_filled(&net->title))
        return;
    net->title = *row;
    net->is_title_set_apart = !weft_cell_is_number(row->cells[1]) || strpbrk(row->cells[1], "-.");
}

// A file that ends inside a title is more likely to have been cut inside a layer's name.
static bool may_be_title(const weft_row *row) {
    return count_filled(row) == 1 && weft_count_numbers(row) == 0 && !has_sizes_in_one_cell(row) &&
           !row->is_unfinished;
}

static bool read_row(topology *net, weft_row *row, weft_error *error) {
    const bool is_known = net->columns.is_known, is_header = weft_row_is_header(row);
    const bool is_set_apart = row->line > net->previous_line + 1 || net->totals.table.rows == 0;
    net->previous_line = row->line;
    // A lone '#' heads a column of row numbers.
    if (weft_starts_comment(row->cells[0]) && (is_known || row->cells[0][1] || !is_header)) {
        if (!is_known && is_header)
            net->commented_header = *row;
        return true;
    }
    if (is_header)
        return read_header(net, row, error);
    if (!is_known && weft_count_numbers(row) < FEWEST_SIZES) {
        keep_preamble(net, row);
        return true;
    }
    if ((!is_known && !start_without_header(net, row, error)) || !settle_title(net, row, error))
        return false;
    net->title.line = 0;
    if (may_be_title(row) && !weft_has_word_among(row->cells[0], "total")) {
        net->title = *row;
        net->is_title_set_apart = is_set_apart;
        return true;
    }
    bool is_total;
    return weft_totals_take_row(&net->totals, &net->columns, row, &is_total, error) &&
           (is_total || add_layer(net, row, error));
}

static bool read_row_or_end(void *context, weft_row *row, weft_error *error) {
    topology *net = context;
    if (row->count > 0)
        return read_row(net, row, error);
    return !net->columns.is_known || settle_title(net, row, error);
}

// The second "x" becomes "x-2", or the next such name that no row has.
static bool number_repeated_names(weft_topology_layer *layers, size_t count, weft_error *error) {
    json_t *last_numbers = json_object(); // 0 for a name that is still to come
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = json_object_set_new(last_numbers, layers[i].name, json_integer(0)) == 0;
    for (size_t i = 0; ok && i < count; i++) {
        json_t *last = json_object_get(last_numbers, layers[i].name);
        json_int_t number = json_integer_value(last) + 1;
        if (number > 1) {
            char *name = weft_text("%s-%lld", layers[i].name, number);
            while (name && json_object_get(last_numbers, name)) {
                free(name);
                name = weft_text("%s-%lld", layers[i].name, ++number);
            }
            free(layers[i].name);
            layers[i].name = name;
            ok = name;
        }
        json_integer_set(last, number);
    }
    json_decref(last_numbers);
    return ok || weft_fail_no_memory(error);
}

bool weft_topology_read(weft_document *document, const char *path, weft_error *error) {
    *document = (weft_document){0};
    topology net = {0};
    bool ok = weft_visit_rows(path, read_row_or_end, &net, error);
    weft_topology_layer *layers = net.layers.items;
    const size_t count = (size_t)net.layers.length;
    if (ok && count == 0)
        ok = weft_fail(error, WEFT_EXIT_BAD_INPUT,
                       "%s: no layer found: a row has a name and then a convolution's 7 sizes, or "
                       "M, N and K, with commas, semicolons or tabs between them",
                       path);
    if (ok)
        weft_topology_find_depthwise(layers, count);
    ok = ok && number_repeated_names(layers, count, error) &&
         weft_topology_describe(layers, count, document, error);
    for (size_t i = 0; i < count; i++)
        free(layers[i].name);
    weft_vector_free(&net.layers);
    return ok;
}
