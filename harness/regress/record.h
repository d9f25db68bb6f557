// The JSON of one case, which docs/regression.md describes. Tables, JUnit and merging all work from
// it, so a merged run reads like a single one.
#ifndef WEFT_REGRESS_RECORD_H
#define WEFT_REGRESS_RECORD_H

#include <jansson.h>

#include "harness/regress/trial.h"

// Its `mismatch` is null, for the caller to replace. Returns NULL without memory.
json_t *weft_case_record(int64_t number, const weft_case *c, const weft_case_outcome *outcome);
// Adds the case as a report has a layer, but for what the record already says.
bool weft_record_add_layer(json_t *record, const weft_case *c, const weft_case_outcome *outcome);
bool weft_record_is_valid(json_t *record);

static inline int64_t weft_record_number(const json_t *record) {
    return json_integer_value(json_object_get(record, "case"));
}

// The failure, and that of its shrunk form, each with its command.
void weft_record_print_failure(FILE *stream, const json_t *record);
void weft_record_print_shrunk(FILE *stream, const json_t *record);
void weft_record_print_both(FILE *stream, const json_t *record);
// The first line of a saved case.
void weft_write_rerun_comment(FILE *stream, const char *rerun);

#endif
