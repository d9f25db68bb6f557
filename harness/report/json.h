// The JSON report, whose keys docs/commands.md lists. Each function returns NULL without memory.
#ifndef WEFT_REPORT_JSON_H
#define WEFT_REPORT_JSON_H

#include "harness/base/json.h"
#include "harness/run/task.h"

json_t *weft_json_option(weft_option_value value);
// `rerun` is the command that shows a mismatch again.
json_t *weft_json_mismatch(const weft_mismatch *mismatch, const char *rerun);
// The part of a layer that tells how it ran: `options`, `rtl`, `golden` and `limit`.
json_t *weft_json_run(const weft_task_result *result);
json_t *weft_json_layer(const char *name, const char *op, const weft_outline *outline,
                        const weft_task_result *result, const char *rerun);

// Writes the report that holds `layers`, and `network` unless it is NULL, whole or not at all.
bool weft_json_write_report(const char *path, json_t *layers, json_t *network, bool passed,
                            weft_error *error);

#endif
