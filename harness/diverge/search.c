#include "harness/diverge/replay.h"
#include "harness/sim/rules.h"

_Static_assert(WEFT_EVENT_KIND_COUNT <= 64, "a set of kinds has a bit for each");

#define KIND(name) (UINT64_C(1) << WEFT_EVENT_##name)

static const uint64_t compared_kinds[] = {
    [WEFT_COMPARE_CYCLES] = UINT64_MAX,
    [WEFT_COMPARE_ORDER] = ~(KIND(PE_STATE) | KIND(CLOCK_EDGE) | KIND(GATE_EDGE)),
    [WEFT_COMPARE_VALUES] = KIND(PAYLOAD) | KIND(OPERAND) | KIND(WEIGHT) | KIND(MAC) |
                            KIND(PRODUCT) | KIND(PARTIAL_SUM) | KIND(SUM) | KIND(PROBABILITY) |
                            KIND(DENOMINATOR) | KIND(NUMERATOR) | KIND(RESULT) | KIND(WRITE_BYTE),
};

// All that lie between the buffers and the drain.
static const uint64_t engine_kinds = (KIND(DRAIN) - KIND(FETCH)) & ~KIND(GATE_EDGE);

static void note_kind(void *context, const weft_event *event) {
    *(uint64_t *)context |= UINT64_C(1) << event->kind;
}

// An outside engine's probes and rules tell what their author chose. Leaves out the kinds that only
// one side tells; without rules, all of the engine's.
static bool leave_out_untold(weft_replay *replay, uint64_t *kinds) {
    const weft_dataflow dataflow = replay->search->job->array.dataflow;
    if (!weft_has_rules(dataflow)) {
        *kinds &= ~engine_kinds;
        return true;
    }
    uint64_t golden = 0, rtl = 0, *unwatched = &replay->divergence->unwatched;
    replay->kinds = engine_kinds;
    if (!weft_replay_golden(replay, note_kind, &golden) ||
        !weft_replay_rtl(replay, note_kind, &rtl))
        return false;
    // A silent clock is no lack of a probe, nor of a rule that tells the states.
    rtl |= KIND(CLOCK_EDGE) & golden;
    golden |= golden & KIND(PE_STATE) ? KIND(CLOCK_EDGE) & rtl : 0;
    *unwatched |= (golden ^ rtl) & *kinds;
    if (!weft_rules_tell_sums(dataflow))
        *unwatched |= KIND(SUM) | KIND(KEPT_SUM) | KIND(RESULT) | KIND(WRITE_BYTE);
    return true;
}

const weft_event *weft_diverging_event(const weft_divergence *divergence) {
    const weft_account *golden = &divergence->golden;
    return golden->has_event && !golden->is_later ? &golden->event : &divergence->rtl.event;
}

bool weft_find_divergence(const weft_search *search, weft_divergence *divergence,
                          weft_error *error) {
    *divergence = (weft_divergence){0};
    weft_replay replay = {.search = search, .divergence = divergence, .error = error};
    // In cycle 0 the model says what it cannot tell.
    if (!weft_replay_rtl(&replay, NULL, NULL))
        return false;
    if (!replay.rtl.reached_last_job)
        return true;
    replay.sink.last_cycle = INT64_MAX;
    uint64_t kinds = compared_kinds[search->comparison];
    if (weft_outside_engine_of(search->job->array.dataflow) && !leave_out_untold(&replay, &kinds))
        return false;
    divergence->is_outside = weft_outside_engine_of(search->job->array.dataflow);
    divergence->lacks_rules = !weft_has_rules(search->job->array.dataflow);
    replay.kinds = divergence->compared = kinds & ~divergence->unwatched;
    return search->comparison == WEFT_COMPARE_CYCLES ? weft_search_by_cycle(&replay)
                                                     : weft_search_by_order(&replay);
}
