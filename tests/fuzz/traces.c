// The waveforms that `weft activity` reads.
#include <stdlib.h>

#include "harness/activity/elaborate.h"
#include "harness/base/hash.h"
#include "harness/base/path.h"
#include "harness/page/activity.h"
#include "harness/report/activity.h"
#include "harness/sim/wave/fst.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_BITS = 1 << 20, SMALL_PIECE = 7 };

static weft_activity_design kinds = {.is_for_saif = true};
static uint64_t known_signals;
static FILE *nowhere;

static uint64_t hash_signals(const weft_vcd *vcd) {
    uint64_t hash = 0;
    for (const weft_vcd_signal *signal = vcd->signals; signal < vcd->signals + vcd->signal_count;
         signal++) {
        const weft_vcd_net *net = &vcd->nets[signal->net];
        hash = weft_hash_text(weft_hash_text(hash, signal->scope), signal->name);
        hash = weft_hash_number(weft_hash_number(hash, net->first), net->width);
    }
    return hash;
}

typedef bool elaborator(const weft_activity_design *design, const weft_vcd *vcd,
                        weft_activity_plan *plan, weft_error *error);
elaborator elaborate_any IS_REAL(weft_elaborate);
elaborator elaborate_known STANDS_FOR(weft_elaborate);

// Only the first trace's signals have a plan in the cache.
bool elaborate_known(const weft_activity_design *design, const weft_vcd *vcd,
                     weft_activity_plan *plan, weft_error *error) {
    if (!known_signals)
        known_signals = hash_signals(vcd);
    return hash_signals(vcd) == known_signals
               ? elaborate_any(design, vcd, plan, error)
               : weft_fail(error, WEFT_EXIT_BAD_INPUT, "other signals");
}

static bool count_edges(const char *path, weft_error *error) {
    weft_activity *activity = weft_activity_open(&kinds, error);
    json_t *result = activity && weft_activity_read(activity, path, error)
                         ? weft_activity_result(activity, error)
                         : NULL;
    const bool ok = result;
    require(!ok || (weft_print_activity(nowhere, result, false) &&
                    weft_activity_write_saif(activity, nowhere) &&
                    weft_activity_page_write(nowhere, result)),
            "the counts are not written", NULL);
    json_decref(result);
    weft_activity_free(activity);
    return ok;
}

void fuzz_prepare_vcd(const char *path) {
    static const char *sources[2];
    weft_error error;
    char *trace = weft_path_beside(path, "kinds.vcd");
    sources[0] = weft_path_beside(path, "kinds.v");
    kinds.top = "kinds";
    kinds.sources = sources;
    kinds.cache_stem = weft_path_beside(path, "kinds");
    nowhere = fopen("/dev/null", "w");
    require(count_edges(trace, &error), "the seed is refused", &error);
    kinds.trusts = true; // or most changes would end at the first conflict with the RTL
    free(trace);
}

typedef struct {
    weft_vcd vcd;
    uint64_t hash;
} follower;

static bool take_header(void *context, weft_error *error) {
    follower *it = context;
    it->hash = hash_signals(&it->vcd);
    return it->vcd.bit_count <= MOST_BITS ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "too large to fuzz");
}

static bool take_step(void *context, bool is_last, weft_error *error) {
    (void)is_last, (void)error;
    follower *it = context;
    it->hash = weft_hash_number(weft_hash_number(it->hash, it->vcd.time), it->vcd.written_count);
    return true;
}

// Returns a hash of the steps, or 0 for a trace that is refused.
static uint64_t follow(const char *text, size_t bytes, size_t piece) {
    weft_error error;
    follower it = {.vcd = {.on_header = take_header, .on_step = take_step, .context = &it}};
    bool ok = true;
    for (size_t at = 0; ok && at < bytes; at += piece)
        ok = weft_vcd_feed(&it.vcd, text + at, bytes - at < piece ? bytes - at : piece, &error);
    ok = ok && weft_vcd_end(&it.vcd, &error);
    require(ok || error.status == WEFT_EXIT_BAD_INPUT, "not reported as bad input", &error);
    const uint64_t hash = ok ? weft_hash_bytes(it.hash, it.vcd.after, it.vcd.bit_count) : 0;
    weft_vcd_free(&it.vcd);
    return hash;
}

void fuzz_vcd(const char *path) {
    weft_error error;
    size_t bytes;
    char *text = read_file(path, &bytes);
    require(follow(text, bytes, bytes) == follow(text, bytes, SMALL_PIECE),
            "a trace reads otherwise in pieces", NULL);
    free(text);
    if (!count_edges(path, &error))
        require(error.status == WEFT_EXIT_BAD_INPUT, "not reported as bad input", &error);
}

// Weft only walks the blocks. GTKWave reads them, and gives VCD text.
void fuzz_fst(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file, path, NULL);
    weft_fst_is_whole(file);
    fclose(file);
}
