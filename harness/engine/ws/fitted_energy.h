// Not fitted, so reports have no estimate. `make power-table` writes this file.
#include <stddef.h>

#define fitted_energy NULL
