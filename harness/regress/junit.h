// JUnit XML, as CI servers read it.
#ifndef WEFT_REGRESS_JUNIT_H
#define WEFT_REGRESS_JUNIT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Cases that did not run make one test that is in error, so that a cut run does not look green.
void weft_junit_begin(FILE *stream, const char *command, int64_t finished, int64_t failures,
                      int64_t not_run, double seconds);
bool weft_junit_write_case(FILE *stream, const char *command, const json_t *record);
void weft_junit_end(FILE *stream, const char *command, int64_t not_run);

#endif
