// One self-contained HTML page from the JSON of a run, a sweep or a regression.
#ifndef WEFT_PAGE_PAGE_H
#define WEFT_PAGE_PAGE_H

#include "harness/page/html.h"
#include "harness/run/shards.h"
#include "harness/sweep/axes.h"

// A layer of a run, of a sweep's point, or of a regression's case.
typedef struct {
    char *name;
    const json_t *layer;
    weft_figures figures;
} weft_page_row;

typedef struct {
    enum { WEFT_PAGE_RUN, WEFT_PAGE_SWEEP, WEFT_PAGE_REGRESSION } kind;
    weft_shard_file file; // a run has only `path`, `root`, and its layers as `entries`
    weft_page_row *rows;  // those that are drawn
    size_t row_count, layer_count;
} weft_page;

// Free the page also after a failure.
bool weft_page_read(weft_page *page, const char *path, weft_error *error);
void weft_page_free(weft_page *page);
// Returns false without memory.
bool weft_page_write(FILE *stream, const weft_page *page);

// Its parts, each in the file of its name.
void weft_page_summary(FILE *stream, const weft_page *page);
bool weft_page_failures(FILE *stream, const weft_page *page);
bool weft_page_notes(FILE *stream, const weft_page *page);
bool weft_page_curves(FILE *stream, const weft_page *page);
bool weft_page_pareto(FILE *stream, const weft_page *page);
void weft_page_crosses(FILE *stream, const weft_page *page);
void weft_page_schedule(FILE *stream, const weft_page *page);
void weft_page_roofline(FILE *stream, const weft_page *page);
void weft_page_limits(FILE *stream, const weft_page *page);
void weft_page_stalls(FILE *stream, const weft_page *page);
void weft_page_gating(FILE *stream, const weft_page *page);
void weft_page_bytes(FILE *stream, const weft_page *page);
void weft_page_energy(FILE *stream, const weft_page *page);

#endif
