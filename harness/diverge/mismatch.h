// The first thing that went wrong in a run.
#ifndef WEFT_DIVERGE_MISMATCH_H
#define WEFT_DIVERGE_MISMATCH_H

#include "harness/diverge/finding.h"

typedef enum {
    WEFT_MISMATCH_NONE,
    WEFT_MISMATCH_VALUE,
    WEFT_MISMATCH_EXPECT,
    WEFT_MISMATCH_TIMING,
    WEFT_MISMATCH_ASSERTION,
    WEFT_MISMATCH_TIMEOUT,
} weft_mismatch_kind;

typedef struct {
    bool applies;
    int64_t value;
} weft_detail;

#define WEFT_DETAIL(number) ((weft_detail){.applies = true, .value = (int64_t)(number)})

// `{0}` is no mismatch. It holds no pointer, so a worker can send it as it is.
typedef struct {
    weft_mismatch_kind kind;
    weft_detail cycle, pe; // of the first divergence, where one was found
    weft_detail job;       // likewise, in a program's list
    weft_detail rtl, golden;
    weft_detail last_cycle;     // of a run that was cut short
    weft_coordinate coordinate; // has no ranks where it doesn't apply
    char counter[64];           // of a timing mismatch
    bool only_in_events;        // so only `--check events` shows it
    double expected;            // of an expect mismatch
    char message[640];
    weft_finding finding;
} weft_mismatch;

const char *weft_mismatch_kind_name(weft_mismatch_kind kind);

// Returns true, for the caller to add details, unless an earlier mismatch is already there.
bool weft_mismatch_record(weft_mismatch *mismatch, weft_mismatch_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
