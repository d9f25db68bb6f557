// Co-simulation as a library, for C and C++. It never exits, and prints only that it builds a
// model.
#ifndef WEFT_H
#define WEFT_H

#define WEFT_VERSION "0.2.0"

#include "golden/weft_golden.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "harness/run/cosim.h"

typedef enum { WEFT_ON_BOTH, WEFT_ON_RTL, WEFT_ON_GOLDEN } weft_sides;

// Below, an option that `options` does not give has its default. Those that make tensors do
// nothing, and attention's `passes` are the problem's own. Both return false, with `error`, for bad
// input or a failed environment.

// Runs one layer as `weft run` does, and builds its model if the cache lacks it. A difference
// between the sides is in `verdict->mismatch`. `output` takes [N, P, Q, M], or attention's
// [H, P, F]: the RTL's result if it gave one, and otherwise the golden model's. It may be NULL.
bool weft_run(weft_problem problem, const weft_options *options, weft_sides sides, int32_t *output,
              weft_verdict *verdict, weft_error *error);

// For a bench or a driver of one's own: the descriptor and the memory images of a layer. Free the
// job with weft_job_free(), also after a failure.
bool weft_prepare(weft_problem problem, const weft_options *options, weft_job *job,
                  weft_error *error);

#ifdef __cplusplus
}
#endif

#endif
