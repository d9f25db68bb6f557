// Each layer's energy estimate by unit, and the table that it rests on.
#include <math.h>
#include <string.h>

#include "harness/energy/area.h"
#include "harness/energy/estimate.h"
#include "harness/page/bars.h"

static const char *const colours[] = {"c0", "c1", "c3", "c2", "c4", "c5", "c6"};
_Static_assert(sizeof colours / sizeof *colours == WEFT_UNIT_COUNT, "one for each unit");
_Static_assert((int)WEFT_ENERGY_PART_BUS <= (int)WEFT_UNIT_COUNT, "and for each part on the chip");
static const weft_bar_key dram_key = {"DRAM", "c9"};

static const json_t *member(const weft_page_row *row, const char *key) {
    return json_object_get(json_object_get(row->layer, "energy"), key);
}

static const char *dataflow_of(const weft_page_row *row) {
    return weft_text_at(row->layer, "options.dataflow");
}

// A report of the first release has only parts. Returns how many keys there are.
static int chip_keys(const weft_page_row *row, weft_bar_key *keys) {
    const bool has_units = member(row, "units");
    const int count = has_units ? WEFT_UNIT_COUNT : WEFT_ENERGY_PART_LOGIC;
    for (int index = 0; index < count; index++)
        keys[index] = (weft_bar_key){
            has_units ? weft_unit_name(index) : weft_energy_part_name(index), colours[index]};
    return count;
}

static void fill(const weft_page_row *row, weft_bar *bar) {
    const json_t *amounts = member(row, "units") ? member(row, "units") : member(row, "parts");
    weft_bar_key keys[WEFT_UNIT_COUNT];
    for (int index = 0, count = chip_keys(row, keys); index < count; index++)
        weft_bar_add(bar, keys[index], "", weft_number_at(amounts, keys[index].name));
    weft_bar_add(bar, dram_key, "", weft_number_at(row->layer, "energy.parts.bus"));
    const double each = row->figures.energy / row->figures.pe_cycles[WEFT_PE_STATE_USEFUL];
    if (isfinite(each))
        snprintf(bar->remark, sizeof bar->remark, "%s a useful MAC", weft_energy_label(each).text);
}

static void write_table(FILE *stream, const weft_page_row *row) {
    weft_html(stream, "<p class='caption'>Table <b>%s</b> for %s, in pJ for each event:",
              weft_text_at(row->layer, "energy.table"), dataflow_of(row));
    const char *event, *separator = " ";
    json_t *picojoules;
    json_object_foreach((json_t *)member(row, "entries"), event, picojoules) {
        weft_html(stream, "%s%s %.4g", separator, event, json_number_value(picojoules));
        separator = ", ";
    }
    if (weft_number_at(row->layer, "energy.from_base") > 0)
        weft_html(stream, ". <b>The entries that its file leaves out are from the table %s</b>",
                  weft_text_at(row->layer, "energy.base"));
    fputs(".</p>\n", stream);
}

void weft_page_energy(FILE *stream, const weft_page *page) {
    // A table has entries for each dataflow.
    const weft_page_row *firsts[WEFT_DATAFLOW_COUNT];
    int tables = 0;
    for (const weft_page_row *row = page->rows; row < page->rows + page->row_count; row++) {
        bool is_new = isfinite(row->figures.energy) && tables < WEFT_DATAFLOW_COUNT;
        for (int table = 0; is_new && table < tables; table++)
            is_new = strcmp(dataflow_of(row), dataflow_of(firsts[table])) != 0;
        if (is_new)
            firsts[tables++] = row;
    }
    weft_html_section(stream, "energy", "Energy");
    for (const weft_page_row *row = page->rows; row < page->rows + page->row_count; row++)
        if (json_object_get(row->layer, "engine")) {
            weft_html_caption(stream, "An outside engine has no fitted energy or area.");
            break;
        }
    if (tables == 0) {
        weft_html_caption(stream, "This report holds no energy estimate.");
        return;
    }
    weft_bar_key keys[WEFT_UNIT_COUNT + 2] = {0};
    keys[chip_keys(firsts[0], keys)] = dram_key;
    weft_write_bars(stream, page, &(weft_bar_chart){keys, fill, weft_energy_label});
    for (int table = 0; table < tables; table++)
        write_table(stream, firsts[table]);
    weft_html_caption(stream, "An estimate: counted events times the table, which "
                              "<code>--energy-table</code> replaces.");
}
