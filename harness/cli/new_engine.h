// The files of `weft new engine`, made from those of the plainest dataflow.
#ifndef WEFT_CLI_NEW_ENGINE_H
#define WEFT_CLI_NEW_ENGINE_H

#include "harness/base/error.h"
#include "harness/base/list.h"

// Adds each file's path, with a slash before it, to `names`, and its contents to `texts`.
bool weft_derive_engine(const char *folder, weft_list *names, weft_list *texts, weft_error *error);

#endif
