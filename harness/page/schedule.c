// A network's layers along the cycles of its one run.
#include <math.h>

#include "harness/page/page.h"

static void write_row(FILE *stream, const weft_page_row *row, double start, double cycles) {
    const weft_figures *figures = &row->figures;
    const double length = figures->cycles / cycles, busy = weft_utilisation(figures);
    weft_html(stream, "<span>%s <small>%s", row->name, weft_text_at(row->layer, "op"));
    const json_t *fused = json_object_get(row->layer, "fused");
    for (size_t index = 0; index < json_array_size(fused); index++)
        weft_html(stream, " + %s", weft_value_label(json_array_get(fused, index)).text);
    weft_html(stream,
              "</small></span><div class='bar' title='cycles %.0f to %.0f'>"
              "<i class='c0' style='margin-left:%.2f%%;width:%.2f%%'></i>"
              "<i class='c2' style='width:%.2f%%;min-width:1px'></i></div>"
              "<span>%s <small>%s, %s result</small></span>\n",
              start, start + figures->cycles - 1, 100 * start / cycles,
              100 * length * (isfinite(busy) ? busy : 0),
              100 * length * (isfinite(busy) ? 1 - busy : 1),
              weft_short_label(figures->cycles).text, weft_percent_label(length).text,
              weft_text_at(row->layer, "tensors.output.format"));
}

void weft_page_schedule(FILE *stream, const weft_page *page) {
    const json_t *network = json_object_get(page->file.root, "network");
    const double cycles = weft_number_at(network, "cycles");
    if (!(cycles > 0))
        return;
    weft_html_section(stream, "timeline", "Timeline of the layers");
    weft_html(stream,
              "<p>One program of %s jobs takes %s cycles, and %s of memory.</p>"
              "<p class='key'><span><i class='swatch c0'></i>PE cycles that multiply</span>"
              "<span><i class='swatch c2'></i>other PE cycles</span></p><div class='bars'>\n",
              weft_value_label(json_object_get(network, "jobs")).text,
              weft_number_label("%.0f", cycles).text,
              weft_bytes_label(weft_number_at(network, "memory_bytes")).text);
    double start = 0;
    for (size_t row = 0; row < page->row_count && isfinite(page->rows[row].figures.cycles); row++) {
        write_row(stream, &page->rows[row], start, cycles);
        start += page->rows[row].figures.cycles;
    }
    fputs("</div>", stream);
    weft_html_caption(stream, "Time runs from the one start, at the left, to the one done. A layer "
                              "lasts until the next begins, and includes the nodes that are fused "
                              "into it. The colours are shares of a layer, not times within it.");
}
