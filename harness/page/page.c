#include "harness/page/page.h"

#include <string.h>

#include "harness/page/activity.h"
#include "harness/report/json.h"

static void write_layers(FILE *stream, const weft_page *page) {
    weft_page_schedule(stream, page);
    weft_page_roofline(stream, page);
    weft_page_limits(stream, page);
    weft_page_stalls(stream, page);
    weft_page_gating(stream, page);
    weft_page_bytes(stream, page);
    weft_page_energy(stream, page);
}

// Each is about half a megabyte.
static bool write_activities(FILE *stream, const weft_page *page) {
    enum { MAX_LAYERS = 16, ROWS = 100 };
    const json_t *whole = weft_value_at(page->file.root, "network.activity");
    if (whole && !weft_page_activity(stream, whole, ROWS))
        return false;
    size_t count = 0;
    for (const weft_page_row *row = page->rows; row < page->rows + page->row_count; row++) {
        const json_t *activity = json_object_get(row->layer, "activity");
        if (!activity || ++count > MAX_LAYERS)
            continue;
        fputs(count == 1 ? "<details id='activity' open=''>" : "<details>", stream);
        weft_html(stream, "<summary><b>Activity of %s</b></summary>\n", row->name);
        if (!weft_page_activity(stream, activity, ROWS))
            return false;
        fputs("</details>\n", stream);
    }
    if (count > MAX_LAYERS)
        weft_html(stream,
                  "<p class='caption'>The activity of %zu more layers is only in the JSON.</p>\n",
                  count - MAX_LAYERS);
    return true;
}

bool weft_page_write(FILE *stream, const weft_page *page) {
    static const char *const kinds[] = {"run", "sweep", "regression"};
    const char *slash = strrchr(page->file.path, '/');
    json_t *file_name = weft_json_text(slash ? slash + 1 : page->file.path);
    if (!file_name)
        return false;
    weft_html_head(stream, kinds[page->kind], json_string_value(file_name));
    json_decref(file_name);
    weft_page_summary(stream, page);
    if (page->row_count > 0)
        fputs("<nav><a href='#roofline'>Roofline</a><a href='#limits'>Limits</a>"
              "<a href='#stalls'>Stalls</a><a href='#gating'>Gating</a>"
              "<a href='#bytes'>Bytes</a><a href='#energy'>Energy</a></nav>\n",
              stream);
    if (!weft_page_failures(stream, page) || !weft_page_notes(stream, page) ||
        (page->kind == WEFT_PAGE_SWEEP &&
         !(weft_page_curves(stream, page) && weft_page_pareto(stream, page))))
        return false;
    if (page->kind == WEFT_PAGE_REGRESSION)
        weft_page_crosses(stream, page);
    if (page->row_count > 0)
        write_layers(stream, page);
    if (!write_activities(stream, page))
        return false;
    fputs("</body></html>\n", stream);
    return true;
}
