// What a layer that has run tells the user: the same texts on standard error and in its report.
#ifndef WEFT_REPORT_REMARKS_H
#define WEFT_REPORT_REMARKS_H

#include <jansson.h>

#include "harness/run/task.h"

void weft_print_notes(const weft_task *task, const weft_task_result *result);
void weft_warn_of_wraps(const weft_task *task, const weft_task_result *result);
void weft_warn_of_missed_window(const weft_task *task, const weft_task_result *result);

// All of those, each behind "note: " or "warning: ". NULL without memory.
json_t *weft_json_remarks(const weft_outline *outline, const weft_task_result *result);
// What the outside engines lack, once for a command; the JSON has it with each layer.
void weft_print_engine_notes(void);

#endif
