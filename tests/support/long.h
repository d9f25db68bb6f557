// `make test-long` adds the cases that each build a model which no other case needs.
#ifndef WEFT_TESTS_LONG_H
#define WEFT_TESTS_LONG_H

#include <stdbool.h>
#include <stdlib.h>

static inline bool weft_runs_long_tests(void) {
    return getenv("WEFT_LONG_TESTS") != NULL;
}

#endif
