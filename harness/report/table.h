// The table that a person reads: a row for each layer as it ends, then totals and a legend.
#ifndef WEFT_REPORT_TABLE_H
#define WEFT_REPORT_TABLE_H

#include <stdio.h>

#include "harness/report/energy.h"
#include "harness/report/figures.h"
#include "harness/run/task.h"

// The figures of one row. A sum of rows is a row, with NAN for what any of them lacks.
typedef struct {
    double rtl_cycles, golden_cycles;
    weft_figures shown; // the RTL's, if it ran
} weft_table_figures;

// Set only `stream` at first.
typedef struct {
    FILE *stream;
    size_t layers, failures;
    weft_table_figures total;
    weft_accuracy accuracy; // of the layer with the worst error
    weft_estimate_sum estimates;
    json_t *limited; // for each unit, the names of the layers that it limits
} weft_table;

// False without memory.
bool weft_table_add(weft_table *table, const char *name, const weft_task_result *result);
void weft_table_finish(const weft_table *table, const weft_run_flags *flags);
void weft_table_free(weft_table *table);

#endif
