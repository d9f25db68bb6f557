#include "harness/diverge/locate.h"

#include <stdio.h>
#include <string.h>

#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/diverge/describe.h"

enum { CYCLES_BEFORE = 100, CYCLES_AFTER = 20, POWER_UPS = 4 };

#define NOTE(finding, ...)                                             \
    (WEFT_APPEND((finding)->note, "%s", *(finding)->note ? "; " : ""), \
     WEFT_APPEND((finding)->note, __VA_ARGS__))

static bool went_wrong(const weft_divergence *divergence) {
    return divergence->found || divergence->longest.end != WEFT_RUN_DONE;
}

// The probed model draws other random contents at power-up than the plain one, so a register that
// lacks its reset may happen to start right.
static bool search_power_ups(weft_search *search, weft_divergence *divergence, weft_error *error) {
    for (int attempt = 1;; attempt++, search->settings.seed++) {
        if (!weft_find_divergence(search, divergence, error))
            return false;
        if (went_wrong(divergence) || attempt == POWER_UPS)
            return true;
    }
}

static void list_kinds(uint64_t kinds, weft_finding *finding) {
    const char *separator = ": ";
    for (weft_event_kind kind = 0; kind < WEFT_EVENT_KIND_COUNT; kind++)
        if (kinds >> kind & 1) {
            WEFT_APPEND(finding->note, "%s%s", separator, weft_event_describe(kind)->name);
            separator = ", ";
        }
}

void weft_note_limits(weft_comparison comparison, const weft_divergence *divergence,
                      weft_finding *finding) {
    if (!divergence->longest.reached_last_job) {
        NOTE(finding, "the RTL fails before the layer's own job begins");
        return;
    }
    const bool compared_all = comparison == WEFT_COMPARE_CYCLES && divergence->unwatched == 0;
    const char *agreement =
        compared_all ? "every event agrees" : "the events that were compared agree";
    if (!went_wrong(divergence))
        NOTE(finding, "%s, so the fault is %swhere no probe looks, such as in a counter", agreement,
             compared_all ? "" : "in what was left out, or ");
    else if (!divergence->found)
        NOTE(finding, "%s until the RTL stops", agreement);

    if (comparison == WEFT_COMPARE_ORDER) {
        NOTE(finding, "under back-pressure, events are compared by their order, not their cycles, "
                      "and these not at all");
        list_kinds(~divergence->compared & ~divergence->unwatched, finding);
    } else if (divergence->lacks_rules) {
        NOTE(finding, "the engine has no rules, so only these events are compared, by their order");
        list_kinds(divergence->compared, finding);
    } else if (comparison == WEFT_COMPARE_VALUES) {
        NOTE(finding, "--check values leaves out clock edges, PE states and all timing, and "
                      "compares only these events, by their order");
        list_kinds(divergence->compared, finding);
    }
    if (divergence->unwatched != 0) {
        NOTE(finding, "%s, so the fault may lie earlier, in what was not compared",
             divergence->is_outside ? "the engine's probes and rules do not both tell some events"
                                    : "probes in harness/sim/probes/ no longer fit this RTL");
        list_kinds(divergence->unwatched, finding);
    }
}

static bool make_folder_of(const char *path, weft_error *error) {
    char folder[sizeof((weft_finding *)0)->wave];
    if (snprintf(folder, sizeof folder, "%s", path) >= (int)sizeof folder)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "its path is too long");
    char *slash = strrchr(folder, '/');
    if (!slash || slash == folder)
        return true;
    *slash = '\0';
    return weft_make_directories(folder, error);
}

static void ignore_event(void *context, const weft_event *event) {
    (void)context, (void)event;
}

static bool write_wave(const weft_search *search, const weft_divergence *divergence,
                       const char *path, weft_finding *finding, weft_error *error) {
    const weft_run_result *run = &divergence->longest;
    const int64_t cycle = divergence->found ? divergence->cycle : run->cycle;
    const int64_t first = cycle > CYCLES_BEFORE ? cycle - CYCLES_BEFORE : 0;
    // It only ends the run.
    const weft_event_sink sink = {
        .emit = ignore_event, .first_cycle = INT64_MAX, .last_cycle = cycle + CYCLES_AFTER};
    weft_run_settings settings = {.memory = search->settings.memory,
                                  .seed = search->settings.seed,
                                  .disturbances = search->settings.disturbances,
                                  .wave_path = path,
                                  .has_wave_window = true,
                                  .wave_first = run->traced_start + first,
                                  .wave_last = run->traced_start + sink.last_cycle,
                                  .events = &sink};
    if (search->comparison == WEFT_COMPARE_CYCLES && run->traced_start == 0) {
        settings.wave_problem = search->problem;
        settings.wave_list = search->list;
    }
    weft_run_result result;
    if (!make_folder_of(path, error) || !weft_simulate_search(search, &settings, &result, error))
        return false;
    WEFT_APPEND(finding->wave, "%s", path);
    finding->wave_first = first;
    finding->wave_last = result.cycle < sink.last_cycle ? result.cycle : sink.last_cycle;
    return true;
}

static void add_details(weft_mismatch *mismatch) {
    const weft_finding *finding = &mismatch->finding;
    mismatch->cycle = WEFT_DETAIL(finding->cycle);
    if (finding->has_pe)
        mismatch->pe = WEFT_DETAIL(finding->pe);
    const weft_element_name *elements = finding->elements;
    const int last = finding->element_count - 1;
    if (mismatch->coordinate.ranks == 0 && last >= 0 &&
        strcmp(elements[last].tensor, "result") == 0)
        mismatch->coordinate = elements[last].coordinate;
}

// A breach of the bus's rules is found at the pins, whose names tell the unit.
static void name_port(const char *message, weft_finding *finding) {
    if (strstr(message, "m_axi_ar") || strstr(message, "the read burst"))
        WEFT_APPEND(finding->unit, "%s", weft_event_describe(WEFT_EVENT_READ_BURST)->unit);
    else if (strstr(message, "m_axi_aw") || strstr(message, "m_axi_w") ||
             strstr(message, "the write burst"))
        WEFT_APPEND(finding->unit, "%s", weft_event_describe(WEFT_EVENT_WRITE_BURST)->unit);
}

// The job of a program in which the divergence lies.
static weft_detail job_of(const weft_search *search, const weft_divergence *divergence) {
    int64_t position = 0, cycle = weft_diverging_event(divergence)->cycle;
    for (; position + 1 < search->list.length; position++) {
        cycle -= (int64_t)search->shares[position].value[WEFT_COUNTER_CYCLES];
        if (cycle < 0)
            break;
    }
    return (weft_detail){search->program != NULL, position};
}

// Unless the search has a model already. Close `*opened` after it.
static bool open_probed(const char *rtl_directory, weft_search *search, weft_model **opened,
                        weft_error *error) {
    const weft_model_spec spec = {.rtl_directory = rtl_directory,
                                  .array = search->job->array,
                                  .traced = true,
                                  .probed = true};
    *opened = NULL;
    if (!search->model)
        search->model = *opened = weft_model_open(&spec, error);
    return search->model != NULL;
}

bool weft_check_events(const char *rtl_directory, weft_search search, weft_mismatch *mismatch,
                       uint64_t *unwatched, weft_error *error) {
    weft_divergence divergence;
    weft_model *opened;
    const bool ok = open_probed(rtl_directory, &search, &opened, error) &&
                    weft_find_divergence(&search, &divergence, error);
    weft_model_close(opened);
    if (!ok)
        return false;
    *unwatched = divergence.unwatched;
    mismatch->only_in_events = went_wrong(&divergence);
    if (divergence.found) {
        const weft_event_labels *labels =
            weft_event_describe(weft_diverging_event(&divergence)->kind);
        weft_mismatch_record(mismatch, WEFT_MISMATCH_TIMING,
                             "the results and counters agree, but the `%s` event of the %s "
                             "differs in cycle %lld",
                             labels->name, labels->unit, (long long)divergence.cycle);
        mismatch->cycle = WEFT_DETAIL(divergence.cycle);
        mismatch->job = job_of(&search, &divergence);
    } else if (mismatch->only_in_events) {
        weft_mismatch_record(mismatch, WEFT_MISMATCH_ASSERTION, "with probes attached, %s",
                             divergence.longest.message);
    }
    return true;
}

void weft_locate_mismatch(const weft_locate_settings *settings, weft_search search,
                          const weft_result *layout, weft_mismatch *mismatch) {
    weft_finding *finding = &mismatch->finding;
    weft_divergence divergence;
    weft_error error = {0};
    const uint64_t seed = search.settings.seed;
    weft_model *opened;
    if (!open_probed(settings->rtl_directory, &search, &opened, &error) ||
        !search_power_ups(&search, &divergence, &error)) {
        NOTE(finding, "no search for the first divergence: %s", error.message);
        weft_model_close(opened);
        return;
    }

    if (divergence.found) {
        weft_search own = search;
        mismatch->job = job_of(&search, &divergence);
        if (search.program)
            own.problem = search.list.jobs[mismatch->job.value].problem;
        weft_describe_divergence(&own, layout + mismatch->job.value, &divergence, finding);
        add_details(mismatch);
    } else if (divergence.longest.end == WEFT_RUN_ASSERTION) {
        name_port(mismatch->message, finding);
    }
    weft_note_limits(search.comparison, &divergence, finding);
    if (went_wrong(&divergence) && search.settings.seed != seed)
        NOTE(finding, "it shows only with some seeds; look for a register with no reset");
    if (went_wrong(&divergence) && settings->wave_path &&
        !write_wave(&search, &divergence, settings->wave_path, finding, &error))
        NOTE(finding, "no waveform: %s", error.message);
    weft_model_close(opened);
}
