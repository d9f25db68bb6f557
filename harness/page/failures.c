// Each mismatch as the command printed it, with the command that shows it again.
#include <stdlib.h>

#include "harness/page/page.h"
#include "harness/report/divergence.h"

enum { MAX_SHOWN = 100 };

typedef struct {
    FILE *stream;
    size_t count;
    bool ok;
} listing;

static void write_mismatch(listing *list, const json_t *mismatch) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (memory)
        weft_print_mismatch(memory, mismatch);
    if (memory && fclose(memory) == 0)
        weft_html(list->stream, "<pre>%s</pre>\n", text);
    else
        list->ok = false;
    free(text);
}

// `entry` is a layer or a case.
static void add(listing *list, const json_t *entry, const char *name, const char *setting) {
    if (weft_has_passed(entry) || list->count++ >= MAX_SHOWN)
        return;
    if (list->count == 1)
        weft_html_section(list->stream, "failures", "Failures");
    weft_html(list->stream, "<h3 class='fail'>%s %s</h3>", name, setting);
    write_mismatch(list, json_object_get(entry, "mismatch"));
    const json_t *shrunk = json_object_get(entry, "shrunk");
    if (shrunk) {
        fputs("Shrunk:", list->stream);
        write_mismatch(list, json_object_get(shrunk, "mismatch"));
    }
}

static void add_point(listing *list, const json_t *axes, const json_t *point) {
    const json_t *layers = json_object_get(point, "layers");
    const weft_point_name setting =
        weft_name_point(axes, weft_integer_at(point, "point"), SIZE_MAX);
    for (size_t index = 0; index < json_array_size(layers); index++) {
        const json_t *layer = json_array_get(layers, index);
        add(list, layer, weft_text_at(layer, "name"), setting.text);
    }
}

bool weft_page_failures(FILE *stream, const weft_page *page) {
    listing list = {.stream = stream, .ok = true};
    for (size_t index = 0; index < json_array_size(page->file.entries); index++) {
        const json_t *entry = json_array_get(page->file.entries, index);
        if (page->kind == WEFT_PAGE_SWEEP)
            add_point(&list, json_object_get(page->file.common, "axes"), entry);
        else if (page->kind == WEFT_PAGE_REGRESSION)
            add(&list, entry, "case", weft_value_label(json_object_get(entry, "case")).text);
        else
            add(&list, entry, weft_text_at(entry, "name"), "");
    }
    if (list.count > MAX_SHOWN)
        weft_html(stream, "<p>%zu more are in the JSON.</p>", list.count - MAX_SHOWN);
    if (list.count > 0)
        weft_html_caption(stream, "Run each command from the folder in which the run began.");
    return list.ok;
}
