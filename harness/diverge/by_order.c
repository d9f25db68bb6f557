// Without the timing rules, events are compared by their position in a stream: the events of one
// kind at one place. The golden model tells each stream in order, which is digested in chunks.
#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/diverge/replay.h"

enum { CHUNK_EVENTS = 128, MAX_PLACES = 4096 };

typedef struct {
    int64_t golden_count, count; // the second is that of the replay under way
    weft_vector digests;         // the golden model's
    uint64_t digest;             // of the RTL's open chunk
    int64_t agreed_chunks;
    weft_vector kept; // the golden events of the last chunk that agrees, and of the next
} stream;

typedef struct {
    weft_replay *replay;
    weft_vector streams;
    weft_vector agreed; // with the RTL's cycles
    int64_t last_activity;
} search;

// In a program the loader's pointers and the finisher share ID 1, and stalls decide who comes
// first.
static bool has_an_order(const search *state, const weft_event *event) {
    return !state->replay->search->program || event->kind != WEFT_EVENT_READ_BURST ||
           event->place != 1;
}

static stream *stream_of(search *state, const weft_event *event) {
    if (!has_an_order(state, event))
        return NULL;
    const int64_t place = (uint32_t)event->place % MAX_PLACES;
    return weft_replay_item(state->replay, &state->streams,
                            place * WEFT_EVENT_KIND_COUNT + event->kind, sizeof(stream));
}

static uint64_t extend_digest(uint64_t digest, const weft_event *event) {
    return weft_hash_number(weft_hash_number(digest, (uint64_t)event->at), (uint64_t)event->value);
}

static int64_t first_kept(const stream *s) {
    return s->agreed_chunks > 0 ? (s->agreed_chunks - 1) * CHUNK_EVENTS : 0;
}

static const weft_event *kept_event(const stream *s, int64_t position) {
    const int64_t index = position - first_kept(s);
    return index >= 0 && index < s->kept.length ? (weft_event *)s->kept.items + index : NULL;
}

static void digest_golden(void *context, const weft_event *event) {
    search *state = context;
    stream *s = stream_of(state, event);
    uint64_t *digest = s ? weft_replay_item(state->replay, &s->digests,
                                            s->golden_count++ / CHUNK_EVENTS, sizeof *digest)
                         : NULL;
    if (digest)
        *digest = extend_digest(*digest, event);
}

static void digest_rtl(void *context, const weft_event *event) {
    search *state = context;
    stream *s = stream_of(state, event);
    if (!s)
        return;
    s->digest = extend_digest(s->digest, event);
    const bool is_whole = ++s->count == (s->agreed_chunks + 1) * CHUNK_EVENTS;
    if (s->count > s->golden_count ||
        (is_whole && s->digest != ((uint64_t *)s->digests.items)[s->agreed_chunks])) {
        state->replay->sink.last_cycle = event->cycle;
    } else if (is_whole) {
        s->agreed_chunks++;
        s->digest = 0;
    }
}

static void keep_golden(void *context, const weft_event *event) {
    search *state = context;
    stream *s = stream_of(state, event);
    if (s && ++s->count > first_kept(s) && s->count <= (s->agreed_chunks + 1) * CHUNK_EVENTS)
        weft_replay_keep(state->replay, &s->kept, event);
}

static void compare_rtl(void *context, const weft_event *event) {
    search *state = context;
    weft_divergence *divergence = state->replay->divergence;
    stream *s = stream_of(state, event);
    if (!s)
        return;
    const weft_event *golden = kept_event(s, s->count++);
    state->last_activity = event->cycle;
    if (golden && golden->at == event->at && golden->value == event->value) {
        weft_event retimed = *golden;
        retimed.cycle = event->cycle;
        weft_replay_keep(state->replay, &state->agreed, &retimed);
    } else if ((golden || s->count > s->golden_count) &&
               (!divergence->found || event->kind < divergence->rtl.event.kind)) {
        divergence->found = true;
        divergence->cycle = state->replay->sink.last_cycle = event->cycle;
        divergence->rtl = (weft_account){.has_event = true, .event = *event};
        divergence->golden = (weft_account){golden != NULL, false, golden ? *golden : *event};
    }
}

// All that the RTL did was right, so name the first thing that it left undone.
static void find_missing(search *state) {
    weft_divergence *divergence = state->replay->divergence;
    const stream *streams = state->streams.items;
    for (int64_t i = 0; i < state->streams.length; i++) {
        const weft_event *missing = kept_event(&streams[i], streams[i].count);
        if (missing &&
            (!divergence->found || weft_order_events(missing, &divergence->golden.event) < 0)) {
            divergence->found = true;
            divergence->cycle = state->last_activity + 1;
            divergence->golden = (weft_account){.has_event = true, .event = *missing};
        }
    }
}

static void note_history(search *state) {
    weft_divergence *divergence = state->replay->divergence;
    weft_event *agreed = state->agreed.items, end = *weft_diverging_event(divergence);
    int64_t count = state->agreed.length;
    if (count == 0)
        return;
    qsort(agreed, (size_t)count, sizeof *agreed, weft_order_events);
    end.cycle = divergence->cycle;
    while (count > 0 && weft_order_events(&agreed[count - 1], &end) >= 0)
        count--;
    weft_note_history(agreed, count, divergence);
}

static search *rewind_streams(search *state) {
    for (int64_t i = 0; i < state->streams.length; i++)
        ((stream *)state->streams.items)[i].count = 0;
    state->replay->sink.last_cycle = INT64_MAX;
    return state;
}

bool weft_search_by_order(weft_replay *replay) {
    search state = {.replay = replay};
    const bool ok = weft_replay_golden(replay, digest_golden, &state) &&
                    weft_replay_rtl(replay, digest_rtl, &state) &&
                    weft_replay_golden(replay, keep_golden, rewind_streams(&state)) &&
                    weft_replay_rtl(replay, compare_rtl, rewind_streams(&state));
    if (ok && !replay->divergence->found && replay->rtl.end != WEFT_RUN_ASSERTION)
        find_missing(&state);
    if (ok && replay->divergence->found)
        note_history(&state);

    stream *streams = state.streams.items;
    for (int64_t i = 0; i < state.streams.length; i++) {
        weft_vector_free(&streams[i].digests);
        weft_vector_free(&streams[i].kept);
    }
    weft_vector_free(&state.streams);
    weft_vector_free(&state.agreed);
    return ok;
}
