#include "harness/report/limit.h"

#include <math.h>

// Of the array's own time: the multipliers must have this much to be its limit.
static const double saturated = 0.75;

#define OF_TIME "of the time"
#define OF_PE_CYCLES "of their cycles"

static const weft_limit paced[WEFT_PACER_COUNT] = {
    [WEFT_PACER_MEMORY] = {"memory", "Memory bandwidth limits it", "the bus is busy", OF_TIME, 0},
    [WEFT_PACER_DECODER] = {"decoder", "The decoder limits it", "it is busy", OF_TIME, 0},
    [WEFT_PACER_DRAIN] = {"drain", "The drain limits it", "it is busy", OF_TIME, 0},
    [WEFT_PACER_PACKER] = {"packer", "Packing results limits it",
                           "the packer or the encoder is busy", OF_TIME, 0},
    [WEFT_PACER_SOFTMAX] = {"softmax", "Softmax limits it", "it is busy for at least", OF_TIME, 0},
};

static const weft_limit stalled[WEFT_PE_STATE_COUNT] = {
    [WEFT_PE_STATE_IMBALANCE] = {"imbalance", "Uneven work limits it", "PEs wait for busier PEs in",
                                 OF_PE_CYCLES, 0},
    [WEFT_PE_STATE_CONFLICT] = {"buffers", "Reading the buffers limits it",
                                "PEs wait for a busy bank in", OF_PE_CYCLES, 0},
    [WEFT_PE_STATE_TAIL] = {"shape", "Its shape limits it", "PEs lie outside the tile in",
                            OF_PE_CYCLES, 0},
    [WEFT_PE_STATE_CONTROL] = {"control", "Control overhead limits it",
                               "PEs pass empty windows or wait for the next in", OF_PE_CYCLES, 0},
};

static const weft_limit multipliers = {"multipliers", "The multipliers limit it",
                                       "they hold operands in", "of PE cycles", 0};
static const weft_limit latency = {"latency", "Latency limits it",
                                   "PEs wait for loads and stores that keep no unit busy in",
                                   OF_PE_CYCLES, 0};
// In a stored report without `busy_cycles`.
static const weft_limit transfers = {"transfers", "Loading or storing limits it",
                                     "PEs wait for more than the bus explains in", OF_PE_CYCLES, 0};

static weft_limit with_share(weft_limit limit, double share) {
    limit.share = share;
    return limit;
}

static double state_share(const weft_figures *figures, weft_pe_state state) {
    return figures->pe_cycles[state] / figures->all_pe_cycles;
}

static double busy_share(const weft_figures *figures, weft_pacer pacer) {
    return figures->busy_cycles[pacer] / figures->cycles;
}

static double array_share(const weft_figures *figures) {
    return 1 - state_share(figures, WEFT_PE_STATE_STARVED) -
           state_share(figures, WEFT_PE_STATE_BLOCKED);
}

static weft_limit limit_within_array(const weft_figures *figures) {
    const double working = weft_utilisation(figures) + state_share(figures, WEFT_PE_STATE_GATED);
    if (working >= saturated * array_share(figures))
        return with_share(multipliers, working);
    weft_pe_state worst = WEFT_PE_STATE_IMBALANCE;
    for (weft_pe_state state = worst; state < WEFT_PE_STATE_COUNT; state++)
        if (figures->pe_cycles[state] > figures->pe_cycles[worst])
            worst = state;
    return with_share(stalled[worst], state_share(figures, worst));
}

// fmax() passes over the shares that a report lacks.
static double unexplained_share(const weft_figures *figures) {
    const double memory = fmax(busy_share(figures, WEFT_PACER_MEMORY), 0);
    const double loading = fmax(fmax(memory, busy_share(figures, WEFT_PACER_DECODER)),
                                busy_share(figures, WEFT_PACER_SOFTMAX));
    const double storing = fmax(fmax(memory, busy_share(figures, WEFT_PACER_DRAIN)),
                                busy_share(figures, WEFT_PACER_PACKER));
    return fmax(state_share(figures, WEFT_PE_STATE_STARVED) - loading, 0) +
           fmax(state_share(figures, WEFT_PE_STATE_BLOCKED) - storing, 0);
}

weft_limit weft_limit_of(const weft_figures *figures) {
    double most = array_share(figures);
    if (!isfinite(most))
        return (weft_limit){0};
    weft_limit limit = limit_within_array(figures);
    for (weft_pacer pacer = 0; pacer < WEFT_PACER_COUNT; pacer++) {
        if (busy_share(figures, pacer) > most) {
            most = busy_share(figures, pacer);
            limit = with_share(paced[pacer], most);
        }
    }
    const double unexplained = unexplained_share(figures);
    const bool knows_units = isfinite(figures->busy_cycles[WEFT_PACER_DECODER]);
    return unexplained > most ? with_share(knows_units ? latency : transfers, unexplained) : limit;
}

static json_t *share_json(double share) {
    return weft_json_real(round(share * 1e4) / 1e4);
}

json_t *weft_json_limit(const weft_figures *figures) {
    const weft_limit limit = weft_limit_of(figures);
    if (!limit.unit)
        return json_null();
    json_t *busy = json_pack("{so}", "array", share_json(array_share(figures)));
    for (weft_pacer pacer = 0; pacer < WEFT_PACER_COUNT; pacer++)
        busy = weft_json_with(busy, paced[pacer].unit, share_json(busy_share(figures, pacer)));
    return json_pack("{ss so so}", "unit", limit.unit, "share", share_json(limit.share), "busy",
                     busy);
}
