// A table of the layers, each with one sentence on what limits it.
#include <math.h>
#include <string.h>

#include "harness/page/page.h"
#include "harness/report/limit.h"

// What the limiting unit spends on work that no result needs.
static void write_waste(FILE *stream, const weft_page_row *row, weft_limit limit) {
    const weft_figures *figures = &row->figures;
    const double useful =
        figures->pe_cycles[WEFT_PE_STATE_USEFUL] / figures->all_pe_cycles / limit.share;
    const double repeats = figures->bus_bytes / weft_number_at(row->layer, "bounds.unique_bytes");
    if (strcmp(limit.unit, "multipliers") == 0 && useful < 0.75)
        weft_html(stream, ", but only %s of those give a useful product",
                  weft_percent_label(useful).text);
    if (strcmp(limit.unit, "memory") == 0 && isfinite(repeats))
        weft_html(stream, ", and carries %.1f times the bytes that are needed", repeats);
}

static void write_sentence(FILE *stream, const weft_page_row *row) {
    const weft_limit limit = weft_limit_of(&row->figures);
    if (!limit.unit) {
        fputs("It has no counters to tell what limits it.", stream);
        return;
    }
    weft_html(stream, "%s: %s %s %s", limit.statement, limit.evidence,
              weft_percent_label(limit.share).text, limit.whole);
    write_waste(stream, row, limit);
    fputc('.', stream);
}

void weft_page_limits(FILE *stream, const weft_page *page) {
    weft_html_section(stream, "limits", "What limits each layer");
    fputs("<div class='wide'><table><tr><th class='n'>#</th><th>Layer</th><th class='n'>Cycles</th>"
          "<th class='n'>Over dense</th><th class='n'>Utilisation</th><th>Limit</th></tr>\n",
          stream);
    for (size_t index = 0; index < page->row_count; index++) {
        const weft_page_row *row = &page->rows[index];
        const weft_figures *figures = &row->figures;
        weft_html(
            stream,
            "<tr><td class='n'>%zu</td><td class='name'>%s<br/><small>%s %s %s %s</small></td>"
            "<td class='n'>%s</td><td class='n'>%s</td><td class='n'>%s</td><td>",
            index + 1, row->name, weft_text_at(row->layer, "op"),
            weft_text_at(row->layer, "options.mode"), weft_text_at(row->layer, "options.dataflow"),
            weft_text_at(row->layer, "options.array"),
            weft_number_label("%.0f", figures->cycles).text,
            weft_number_label("%.2fx", figures->baseline_cycles / figures->cycles).text,
            weft_percent_label(weft_utilisation(figures)).text);
        fputs(weft_has_passed(row->layer) ? "" : "<b class='fail'>Failed.</b> ", stream);
        write_sentence(stream, row);
        fputs("</td></tr>\n", stream);
    }
    fputs("</table></div>", stream);
    weft_html_caption(
        stream,
        "Cycles run from start to done, memory traffic included. <i>Over dense</i> is the "
        "speed-up over the golden model's cycles for the same layer and hardware in dense "
        "mode with dense formats. Utilisation is the share of PE cycles that multiply. The "
        "limit is the busiest of the array, the bus, the decoder, the drain, the packer and "
        "softmax. "
        "The array counts as busy unless it waits for a load or for the drain.");
}
