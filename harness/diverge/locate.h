// Traces a mismatch back to the first divergence, and replays the cycles around it into a waveform.
#ifndef WEFT_DIVERGE_LOCATE_H
#define WEFT_DIVERGE_LOCATE_H

#include "harness/diverge/mismatch.h"
#include "harness/diverge/search.h"
#include "harness/workload/result.h"

// `{0}` is no search. The first search of an RTL builds its probed model.
typedef struct {
    bool wanted;
    const char *rtl_directory; // NULL for the project's own
    const char *wave_path;     // its folder is made when needed; NULL for no waveform
} weft_locate_settings;

// `search` may lack its model, and a program has a layout for each job. Fills `mismatch->finding`,
// and the details that follow from it. Whatever goes wrong here is only a note in the finding, as
// the mismatch stands without it.
void weft_locate_mismatch(const weft_locate_settings *settings, weft_search search,
                          const weft_result *layout, weft_mismatch *mismatch);

// Compares every event of a job that has shown no mismatch, and records one if they differ.
// `*unwatched` gets a bit for each kind whose probe does not fit the RTL.
bool weft_check_events(const char *rtl_directory, weft_search search, weft_mismatch *mismatch,
                       uint64_t *unwatched, weft_error *error);

// Adds to the finding's note what a search compared, and what it left out.
void weft_note_limits(weft_comparison comparison, const weft_divergence *divergence,
                      weft_finding *finding);

#endif
