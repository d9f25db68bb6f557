#include "harness/run/identities.h"

#include <inttypes.h>

#include "harness/base/counters.h"
#include "harness/engine/engine.h"

typedef struct {
    const char *side;
    weft_mismatch *mismatch;
} checker;

// Returns true if it recorded a mismatch.
static bool require(checker check, const char *identity, uint64_t left, uint64_t right) {
    return left != right && weft_mismatch_record(check.mismatch, WEFT_MISMATCH_ASSERTION,
                                                 "%s breaks `%s`: %" PRIu64 " against %" PRIu64,
                                                 check.side, identity, left, right);
}

// A dataflow that skips the padding may do other MACs, whose products fall outside a block.
static void require_macs(checker check, const char *identity, uint64_t macs,
                         const weft_identity_facts *facts) {
    const bool skips_padding = weft_host_engine_of(facts->array)->skips_padding;
    if (!skips_padding || macs < (uint64_t)facts->dense_macs)
        require(check, skips_padding ? "every MAC that meets no padding is done" : identity, macs,
                facts->dense_macs);
}

void weft_check_identities(const char *side, const weft_counters *counters,
                           const weft_identity_facts *facts, weft_mismatch *mismatch) {
    const checker check = {side, mismatch};
    const int pes = weft_array_pes(facts->array);
    const uint64_t cycles = counters->value[WEFT_COUNTER_CYCLES];
    const uint64_t useful = weft_pe_cycles(counters, WEFT_PE_STATE_USEFUL);

    require(check, "sum of pe_cycles = cycles x PEs", weft_all_pe_cycles(counters), cycles * pes);
    if (facts->useful_macs.applies)
        require(check, "useful = products of two non-zeros", useful, facts->useful_macs.value);

    if (facts->mode == WEFT_MODE_DENSE) {
        require_macs(check, "useful + wasted = dense_macs",
                     useful + weft_pe_cycles(counters, WEFT_PE_STATE_WASTED), facts);
        for (int pe = 0; pe < pes && !facts->is_listed; pe++)
            if (require(check, "clock_edges = cycles", counters->clock_edges[pe], cycles))
                mismatch->pe = WEFT_DETAIL(pe);
    } else if (facts->mode == WEFT_MODE_GATE) {
        require_macs(check, "useful + gated = dense_macs",
                     useful + weft_pe_cycles(counters, WEFT_PE_STATE_GATED), facts);
        if (facts->dense_mode_cycles.applies)
            require(check, "cycles in gate = cycles in dense", cycles,
                    facts->dense_mode_cycles.value);
    }
    if (cycles < (uint64_t)facts->least_cycles)
        require(check, "cycles >= bounds.overlap", cycles, facts->least_cycles);
}
