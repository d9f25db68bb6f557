#include "harness/driver/random_blocking.h"

#include "harness/driver/operator.h"

enum { ATTEMPTS = 100 };

void weft_randomise_blocking(weft_descriptor *descriptor, weft_problem problem, weft_array array,
                             uint64_t seed) {
    weft_random random = weft_random_stream(seed, "blocking");
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        weft_descriptor trial = *descriptor;
        trial.input_bank_shift = (uint32_t)weft_draw(&random, 0, 9);
        trial.weight_bank_shift = (uint32_t)weft_draw(&random, 0, 9);
        if (weft_planners[trial.op]->draw_blocks(&trial, &random, array) &&
            weft_accept_blocking(&trial, problem, array)) {
            *descriptor = trial;
            return;
        }
    }
}
