#include "harness/driver/attention_cost.h"

#include "golden/formats/attention.h"
#include "golden/job/attention.h"
#include "harness/driver/transfer.h"

enum {
    // About so many queries are looked at, and so many tiles of each block.
    SAMPLED_QUERIES = 1100,
    SAMPLED_TILES = 37,
    HAND_OVER_CYCLES = 5, // from one softmax job to the next, while the array copies the last
    TURN_CYCLES = 20,     // from the PEs through the drain to softmax, and back
    TILE_GAP_CYCLES = 1,  // between two tiles in the drain
};

static int64_t sampled(int64_t sample, int64_t samples, int64_t count) {
    return (2 * sample + 1) * count / (2 * samples);
}

static void add_tile(weft_attention_work *work, const weft_attention *attention,
                     const weft_attention_place *at, weft_array array, double weight) {
    const int64_t strips = weft_divide_up(at->queries, array.rows);
    uint32_t seen[WEFT_BLOCK_STRIPS] = {0}, by_any = 0;
    int64_t most[WEFT_BLOCK_STRIPS] = {0};
    for (int64_t query = 0; query < at->queries; query++) {
        const uint32_t allowed = weft_allowed_keys(attention, at, query);
        seen[query / array.rows] |= allowed;
        most[query / array.rows] =
            weft_greatest(most[query / array.rows], weft_count_ones(allowed));
        by_any |= allowed;
    }
    if (by_any == 0) {
        return;
    }
    work->tiles += weight;
    for (int64_t strip = 0; strip < strips; strip++) {
        weft_strip_work *own = &work->of_strip[strip];
        own->tiles += weight;
        own->queries += weight * (double)weft_least(array.rows, at->queries - strip * array.rows);
        own->live_tiles += seen[strip] != 0 ? weight : 0;
        own->keys += weight * (double)most[strip];
        for (; seen[strip] != 0; seen[strip] >>= array.columns) {
            own->key_tiles += (seen[strip] & weft_low_ones(array.columns)) != 0 ? weight : 0;
        }
    }
}

static void add_block(weft_attention_work *work, const weft_descriptor *d,
                      const weft_attention *attention, int64_t query_row, weft_array array,
                      double weight) {
    weft_attention_place at = {.query_row = query_row};
    at.queries = weft_heads_in_block(d, &at) * weft_positions_in_block(d, &at);
    work->queries += weight * (double)at.queries;
    work->strips += weight * (double)weft_divide_up(at.queries, array.rows);
    const weft_tile_range range = weft_tiles_in_block(d, &at);
    // A head's last tile may be short, and is then slow to load, so it is never left out.
    const bool has_short = range.end > range.first && range.end * WEFT_KEY_TILE > d->keys;
    if (has_short) {
        const double before = work->tiles;
        at.tile = range.end - 1;
        add_tile(work, attention, &at, array, weight);
        work->short_tiles += work->tiles - before;
    }
    const int64_t tiles = range.end - range.first - has_short;
    const int64_t samples = weft_least(tiles, SAMPLED_TILES);
    for (int64_t sample = 0; sample < samples; sample++) {
        at.tile = range.first + sampled(sample, samples, tiles);
        add_tile(work, attention, &at, array, weight * (double)tiles / (double)samples);
    }
}

weft_attention_work weft_sample_attention(const weft_descriptor *d, const weft_attention *attention,
                                          weft_array array) {
    // Blocks cut a span of queries: those of one head, or of all that share their keys.
    const int64_t span = (int64_t)(d->block_heads > 1 ? d->heads_per_key_head : 1) * d->queries;
    const int64_t spans = (int64_t)d->key_heads * d->heads_per_key_head * d->queries / span;
    const int64_t in_span = weft_divide_up(span, d->block_queries);
    weft_attention_work work = {.blocks = (double)(spans * in_span)};
    // A span's last block may be short, so it is sampled apart from the others.
    const int64_t counts[] = {span / d->block_queries, span % d->block_queries != 0};
    for (int is_short = 0; is_short < 2; is_short++) {
        const int64_t count = counts[is_short];
        const int64_t most = SAMPLED_QUERIES / d->block_queries | 1; // odd, to meet each alignment
        const int64_t samples = weft_least(spans * count, most);
        for (int64_t sample = 0; sample < samples; sample++) {
            const int64_t block =
                count < samples ? sample % count : sampled(sample, samples, count);
            add_block(&work, d, attention,
                      sampled(sample, samples, spans) * span +
                          (is_short ? counts[0] : block) * d->block_queries,
                      array, (double)count / (double)(in_span * samples));
        }
    }
    return work;
}

// The loads and stores of the average block of queries, or of one of its tiles.
typedef struct {
    weft_transfer queries, results, summaries;
    weft_transfer keys, values, mask, scores;
} transfers;

static double cycles_of(weft_transfer transfer) {
    return weft_greater(transfer.bus, transfer.unit);
}

static weft_transfer plain_transfer(double bytes, const weft_planning *planning) {
    const double beats = bytes / planning->array.bus_bytes;
    return (weft_transfer){bytes, weft_bus_cycles(bytes, planning),
                           weft_greater(beats, bytes / WEFT_SHORT_LINE_BYTES)};
}

static transfers transfers_of(const weft_descriptor *d, const weft_attention_work *work,
                              int64_t keys, const weft_storage *storages,
                              const weft_planning *planning) {
    static const weft_target targets[] = {WEFT_TARGET_INPUT, WEFT_TARGET_WEIGHT, WEFT_TARGET_VALUE,
                                          WEFT_TARGET_MASK};
    static const weft_storage plain = {WEFT_FORMAT_DENSE, 1, 1.0 / WEFT_SHORT_LINE_BYTES};
    const int64_t tiles = weft_divide_up(d->keys, WEFT_KEY_TILE);
    const weft_block block = {.pixels = llround(work->queries), .place.keys = keys};
    weft_transfer loads[WEFT_ATTENTION_OPERANDS + 1] = {0};
    for (int i = 0; i < WEFT_ATTENTION_OPERANDS + (d->mask == WEFT_MASK_TENSOR); i++) {
        const weft_box box = weft_block_box(d, &block, targets[i]);
        loads[i] = weft_load_transfer(
            &box, INT64_MAX, i < WEFT_ATTENTION_OPERANDS ? &storages[i] : &plain, planning);
    }
    const weft_transfer mask = loads[WEFT_ATTENTION_OPERANDS];
    // The walker waits for each summary, and then the first load behind it takes a trip of its own.
    const double summaries =
        d->mask == WEFT_MASK_TENSOR ? (double)weft_divide_up(tiles, WEFT_SUMMARY_TILES) : 0;
    const double awaited = cycles_of(mask) + 2 * weft_trip_cycles(planning);
    const double scores = weft_spills(d) ? work->queries * 4 * (double)keys : 0;
    return (transfers){
        .queries = loads[WEFT_QUERIES],
        .results = plain_transfer(work->queries * d->value_size, planning),
        .summaries = {summaries * mask.bytes, summaries * mask.bus, summaries * awaited},
        .keys = loads[WEFT_KEYS],
        .values = loads[WEFT_VALUES],
        .mask = mask,
        .scores = plain_transfer(scores, planning),
    };
}

// Of a strip and a tile of keys.
typedef struct {
    double keys, softmax, values;
    double weighing; // AV, and the wait for the next strip's softmax
} phases;

static double fetch_cycles(const weft_fetch_cycles *fetch, const weft_sparsity *sparsity,
                           int readers) {
    double cycles = 0;
    for (int kind = 0; kind < WEFT_FETCH_KINDS; kind++) {
        cycles += sparsity->kinds[readers][kind] * fetch->with[kind];
    }
    return cycles;
}

static double softmax_cycles(double queries) {
    return queries * WEFT_SOFTMAX_QUERY_CYCLES + WEFT_SOFTMAX_TAIL_CYCLES + HAND_OVER_CYCLES;
}

static phases strip_phases(const weft_descriptor *d, const weft_attention_work *work, int strip,
                           const weft_attention_operands *operands, const weft_planning *planning,
                           bool skips) {
    const weft_array array = planning->array;
    const weft_strip_work *own = &work->of_strip[strip];
    const double tiles = own->tiles, queries = own->queries / tiles;
    double ways = 1; // spare rows share a query's products
    while (2 * ways * queries <= array.rows && ways < array.window) {
        ways *= 2;
    }
    const double draining = array.columns + TILE_GAP_CYCLES;
    const double fetching =
        (double)weft_divide_up(d->key_size, WEFT_SLICE) *
        weft_greater(fetch_cycles(&operands->fetches[0], &planning->input, array.rows),
                     fetch_cycles(&operands->fetches[1], &planning->weight, array.columns));
    const double idle = weft_greater(draining, fetching);
    const double key_macs =
        d->key_size / ways * (skips ? planning->input.density * planning->weight.density : 1);
    const double value_macs = (own->keys > 0 ? own->keys / own->live_tiles : 0) / ways *
                              (skips ? operands->value_density : 1);
    const int64_t key_tiles = weft_divide_up(weft_least(d->keys, WEFT_KEY_TILE), array.columns);
    const double value_tiles = (double)weft_divide_up(d->value_size, array.columns);
    const double live = own->live_tiles / tiles, softmax = softmax_cycles(queries);
    const double of_live = value_tiles * weft_greater(value_macs, draining);
    const double of_dead = value_tiles * draining;
    return (phases){
        (double)key_tiles * idle + own->key_tiles / tiles * weft_greater(key_macs - idle, 0),
        softmax,
        live * of_live + (1 - live) * of_dead,
        live * weft_greater(of_live, softmax) + (1 - live) * weft_greater(of_dead, softmax),
    };
}

static double tile_cycles(const weft_descriptor *d, const weft_attention_work *work,
                          const weft_attention_operands *operands, const transfers *moves,
                          const weft_planning *planning, bool skips) {
    // Softmax takes the first strip beside the others' QK, and each other beside the AV before.
    phases first = {0}, before = {0}, all = {0};
    double weighing = 0;
    for (int strip = 0; strip < WEFT_BLOCK_STRIPS && work->of_strip[strip].tiles > 0; strip++) {
        const phases own = strip_phases(d, work, strip, operands, planning, skips);
        const double share = work->of_strip[strip].tiles / work->tiles;
        first = strip == 0 ? own : first;
        all.keys += share * own.keys;
        all.softmax += share * own.softmax;
        weighing += share * (own.values + before.weighing - before.values);
        before = own;
    }
    const double keys = cycles_of(moves->keys), values = cycles_of(moves->values);
    const double mask = cycles_of(moves->mask), scores = cycles_of(moves->scores);
    if (d->three_passes) {
        return weft_coupled(weft_greater(all.keys, all.softmax), keys + mask + scores) +
               weft_coupled(all.softmax, mask + scores) +
               weft_coupled(weft_greater(weighing, all.softmax), values + mask + scores);
    }
    // K is loaded beside AV, and V beside QK.
    const double scoring = weft_greater(all.keys, first.keys + first.softmax + TURN_CYCLES);
    return weft_coupled(weft_greater(scoring, values) + weft_greater(weighing, keys + mask),
                        values + keys + mask);
}

weft_estimate weft_estimate_attention(const weft_descriptor *d, const weft_attention_work *work,
                                      const weft_attention_operands *operands,
                                      const weft_planning *planning) {
    const transfers moves = transfers_of(d, work, WEFT_KEY_TILE, operands->storages, planning);
    const double passes = d->three_passes ? 3 : 1;
    const double dividing =
        weft_greater(work->strips * weft_greater(d->value_size + WEFT_WRITE_BACK_CYCLES,
                                                 softmax_cycles(work->queries / work->strips)),
                     cycles_of(moves.results));
    // The next Q arrives, and the next summaries, while the last results are divided.
    const double started = weft_lesser(work->tiles, 1);
    const double starting =
        started * cycles_of(moves.queries) + passes * cycles_of(moves.summaries);
    const double rest = weft_coupled(dividing, starting);
    double cycles[2] = {rest, rest};
    double bytes =
        started * moves.queries.bytes + moves.results.bytes + passes * moves.summaries.bytes;
    for (int is_short = 0; is_short < 2; is_short++) {
        const double tiles = is_short ? work->short_tiles : work->tiles - work->short_tiles;
        if (tiles <= 0) {
            continue;
        }
        const transfers own =
            is_short ? transfers_of(d, work, d->keys % WEFT_KEY_TILE, operands->storages, planning)
                     : moves;
        for (int skips = 0; skips < 2; skips++) {
            cycles[skips] += tiles * tile_cycles(d, work, operands, &own, planning, skips);
        }
        bytes += tiles *
                 (own.keys.bytes + own.values.bytes + passes * (own.mask.bytes + own.scores.bytes));
    }
    // Nothing hides the first load.
    const double lead =
        weft_trip_cycles(planning) + cycles_of(moves.queries) + cycles_of(moves.keys);
    return (weft_estimate){lead + work->blocks * cycles[0], lead + work->blocks * cycles[1],
                           work->blocks * bytes};
}
