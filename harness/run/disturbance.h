// Turns the option `disturbance` into what the driver does before the job that is checked.
#ifndef WEFT_RUN_DISTURBANCE_H
#define WEFT_RUN_DISTURBANCE_H

#include "harness/sim/simulate.h"
#include "harness/workload/options.h"

// Adds to `settings->disturbances`. Which burst, cycle or field is hit follows from the settings'
// seed, as a share of the job, so that it stays in about the same place in a smaller one.
bool weft_plan_disturbance(weft_disturbance kind, weft_problem problem, const weft_job *job,
                           weft_run_settings *settings, weft_error *error);
// The same for a program, whose list runs once before. `jobs` are those of the list.
bool weft_plan_list_disturbance(weft_disturbance kind, weft_job_list list, const weft_job *jobs,
                                weft_run_settings *settings, weft_error *error);

#endif
