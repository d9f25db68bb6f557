#include "harness/diverge/replay.h"

#include "harness/sim/rules.h"

static void filter(void *context, const weft_event *event) {
    weft_replay *replay = context;
    if (event->kind == WEFT_EVENT_UNWATCHED)
        replay->divergence->unwatched |= UINT64_C(1) << event->place;
    else if (replay->kinds >> event->kind & 1)
        replay->listener(replay->context, event);
}

static void listen(weft_replay *replay, weft_listener *listener, void *context) {
    replay->listener = listener;
    replay->context = context;
    replay->sink.emit = filter;
    replay->sink.context = replay;
}

bool weft_replay_golden(weft_replay *replay, weft_listener *listener, void *context) {
    const weft_search *search = replay->search;
    weft_counters unused;
    listen(replay, listener, context);
    if (search->program)
        return (weft_predict_list(search->list, search->job->array, search->settings.memory,
                                  &replay->sink, &unused, NULL, NULL) == WEFT_OK &&
                !replay->out_of_memory) ||
               weft_fail_no_memory(replay->error);
    const weft_prediction prediction = {search->problem, search->job, search->settings.memory,
                                        .events = &replay->sink};
    return weft_predict_safely(&prediction, &unused, replay->error) &&
           (!replay->out_of_memory || weft_fail_no_memory(replay->error));
}

bool weft_simulate_search(const weft_search *search, const weft_run_settings *settings,
                          weft_run_result *result, weft_error *error) {
    if (search->program)
        return weft_simulate_program(search->model, search->program, settings, result, error);
    return weft_job_load(search->job, search->problem, error) &&
           weft_simulate(search->model, search->job, settings, result, error);
}

bool weft_replay_rtl(weft_replay *replay, weft_listener *listener, void *context) {
    const weft_search *search = replay->search;
    const weft_run_settings settings = {.memory = search->settings.memory,
                                        .seed = search->settings.seed,
                                        .disturbances = search->settings.disturbances,
                                        .events = &replay->sink};
    listen(replay, listener, context);
    if (!weft_simulate_search(search, &settings, &replay->rtl, replay->error))
        return false;
    if (replay->rtl.cycle >= replay->divergence->longest.cycle)
        replay->divergence->longest = replay->rtl;
    return !replay->out_of_memory || weft_fail_no_memory(replay->error);
}

void *weft_replay_item(weft_replay *replay, weft_vector *vector, int64_t index, size_t item_bytes) {
    if (weft_vector_extend(vector, index + 1, item_bytes))
        return (char *)vector->items + (size_t)index * item_bytes;
    replay->out_of_memory = true;
    return NULL;
}

void weft_replay_keep(weft_replay *replay, weft_vector *list, const weft_event *event) {
    weft_event *kept = weft_replay_item(replay, list, list->length, sizeof *kept);
    if (kept)
        *kept = *event;
}

int weft_order_events(const void *first, const void *second) {
    const weft_event *a = first, *b = second;
    const int64_t differences[] = {a->cycle - b->cycle, (int)a->kind - (int)b->kind,
                                   a->place - b->place, a->at - b->at};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}
