// Joins the shards of a regression.
#ifndef WEFT_REGRESS_MERGE_H
#define WEFT_REGRESS_MERGE_H

#include "harness/regress/results.h"

extern const weft_shard_kind weft_regression_shards;

// Prints the first failures. Free `results` in either case.
bool weft_merge_cases(const weft_shard_set *shards, const weft_results_style *style,
                      weft_results *results, weft_error *error);

#endif
