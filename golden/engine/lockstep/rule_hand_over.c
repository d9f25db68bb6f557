// docs/timing-lockstep.md, "Handing over".
#include <string.h>

#include "golden/engine/lockstep/state.h"

bool weft_lockstep_hand_over(weft_lockstep *engine) {
    weft_sums *sums = engine->feeder.ports.sums;
    if (!engine->complete || sums->started.count < sums->summed.count) {
        return false;
    }
    const int64_t handed =
        weft_greatest(engine->last, sums->drained[engine->job->array.columns - 1]);
    weft_record(&sums->summed, handed + WEFT_LOCKSTEP_STEP_CYCLES);
    engine->complete = false;
    engine->room = handed + 1;
    weft_lockstep_wait(engine, WEFT_PE_STATE_BLOCKED, engine->room);
    if (engine->job->events) {
        memcpy(engine->results, engine->sums, sizeof engine->sums);
        memset(engine->sums, 0, sizeof engine->sums);
    }
    return true;
}
