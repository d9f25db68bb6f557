// Not fitted, so reports have no estimate. `make area-table` writes this file.
#include <stddef.h>

#define fitted_area NULL
