// Reads the folder of an outside engine: docs/engines.md.
#ifndef WEFT_SIM_ENGINE_FOLDER_H
#define WEFT_SIM_ENGINE_FOLDER_H

#include "golden/job/outside.h"
#include "harness/base/error.h"

// Sets the name that a folder gives its engine. The folder need not exist.
bool weft_name_engine(const char *folder, weft_outside_engine *engine, weft_error *error);
// Makes it a dataflow, unless it is one already, and compiles its rules.
bool weft_load_engine(const char *folder, weft_dataflow *dataflow, weft_error *error);

#endif
