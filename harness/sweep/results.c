#include "harness/sweep/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/spool.h"
#include "harness/report/divergence.h"
#include "harness/report/figures.h"
#include "harness/sweep/csv.h"
#include "harness/sweep/table.h"

enum { SCHEMA = 1, DUMP_FLAGS = JSON_REAL_PRECISION(15) };

static bool is_valid_run(const json_t *sweep, weft_case_range range) {
    return range.first == 0 && range.count == weft_axes_points(json_object_get(sweep, "axes")) &&
           json_array_size(json_object_get(sweep, "layers")) > 0;
}

static bool is_valid_point(const json_t *sweep, json_t *point) {
    const json_t *layers = json_object_get(point, "layers");
    for (size_t index = 0; index < json_array_size(layers); index++)
        if (!weft_layer_is_valid(json_array_get(layers, index)))
            return false;
    return json_is_boolean(json_object_get(point, "passed")) &&
           json_array_size(layers) == json_array_size(json_object_get(sweep, "layers"));
}

const weft_shard_kind weft_sweep_shards = {.command = "sweep",
                                           .plural = "sweeps",
                                           .common_key = "sweep",
                                           .list_key = "points",
                                           .number_key = "point",
                                           .is_valid_run = is_valid_run,
                                           .is_valid_entry = is_valid_point};

bool weft_sweep_results_open(weft_sweep_results *results, weft_error *error) {
    results->digests = calloc((size_t)weft_range_size(results->range) + 1, sizeof(uint64_t));
    if (!results->digests)
        return weft_fail_no_memory(error);
    if ((results->json_path && !(results->json = tmpfile())) ||
        (results->csv_path && !(results->csv = tmpfile())))
        return weft_fail_to_spool(error);
    if (results->csv)
        weft_sweep_csv_heading(results->csv);
    if (!results->json)
        return true;
    const weft_case_range range = results->range;
    fprintf(results->json,
            "{\"schema\": %d, \"first\": 0, \"count\": %" PRId64 ", \"shard\": [%" PRId64
            ", %" PRId64 "],\n \"sweep\": ",
            SCHEMA, range.count, range.shard.index, range.shard.count);
    return (json_dumpf(results->sweep, results->json, DUMP_FLAGS) == 0 &&
            fputs(",\n \"points\": [", results->json) >= 0) ||
           weft_fail_to_spool(error);
}

static void print_mismatches(const json_t *axes, const json_t *point) {
    const json_t *layers = json_object_get(point, "layers");
    const int64_t number = weft_integer_at(point, "point");
    for (size_t index = 0; index < json_array_size(layers); index++) {
        const json_t *layer = json_array_get(layers, index);
        if (weft_has_passed(layer))
            continue;
        fprintf(stderr, "%s: layer %s: ", weft_name_point(axes, number, SIZE_MAX).text,
                weft_text_at(layer, "name"));
        weft_print_mismatch(stderr, json_object_get(layer, "mismatch"));
    }
}

bool weft_sweep_results_add(weft_sweep_results *results, const json_t *point, weft_error *error) {
    if (results->finished == 0)
        weft_sweep_print_heading(stdout, results->sweep);
    weft_sweep_print_point(stdout, results->sweep, point);
    if (!weft_has_passed(point) && results->failures++ < WEFT_PRINTED_FAILURES)
        print_mismatches(json_object_get(results->sweep, "axes"), point);
    results->cosimulated += strcmp(weft_text_at(point, "model"), "both") == 0;
    const weft_figures total = weft_figures_of_all(json_object_get(point, "layers"));
    results->digests[results->finished++] = weft_hash_bytes(0, &total, sizeof total);

    if (results->csv)
        weft_sweep_csv_point(results->csv, point);
    if (!results->json)
        return true;
    fputs(results->finished > 1 ? ",\n  " : "\n  ", results->json);
    return json_dumpf(point, results->json, DUMP_FLAGS) == 0 || weft_fail_to_spool(error);
}

// A flat curve is more often a mistake than a finding.
static bool note_idle_axes(const weft_sweep_results *results, json_t *notes) {
    const json_t *axes = json_object_get(results->sweep, "axes");
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        const int64_t stride = weft_axis_stride(axes, axis);
        bool is_idle = json_array_size(weft_axis_values(axes, axis)) > 1;
        for (int64_t point = stride; is_idle && point < results->finished; point++)
            is_idle = weft_axis_position(axes, axis, point) == 0 ||
                      results->digests[point] == results->digests[point - stride];
        const char *name = weft_axis_name(axes, axis);
        const char *hint =
            strstr(name, "density") ? "; a density applies only to generated tensors" : "";
        if (is_idle &&
            json_array_append_new(
                notes, json_sprintf("note: varying %s changed no figure%s", name, hint)) != 0)
            return false;
    }
    return true;
}

static bool save(weft_sweep_results *results, const json_t *notes, weft_error *error) {
    if (results->json) {
        fputs("\n ],\n \"notes\": ", results->json);
        if (json_dumpf(notes, results->json, DUMP_FLAGS) != 0)
            return weft_fail_to_spool(error);
        fprintf(results->json, ",\n \"failures\": %" PRId64 ", \"passed\": %s}\n",
                results->failures, results->failures ? "false" : "true");
    }
    return (!results->json || weft_spool_save(results->json, results->json_path, error)) &&
           (!results->csv || weft_spool_save(results->csv, results->csv_path, error));
}

static void print_totals(const weft_sweep_results *results, const json_t *notes) {
    printf("\n%" PRId64 " of %" PRId64 " point%s passed; %" PRId64 " co-simulated\n",
           results->finished - results->failures, results->finished,
           results->finished == 1 ? "" : "s", results->cosimulated);
    fflush(stdout);
    for (size_t index = 0; index < json_array_size(notes); index++)
        fprintf(stderr, "weft: %s\n", json_string_value(json_array_get(notes, index)));
}

bool weft_sweep_results_finish(weft_sweep_results *results, weft_error *error) {
    const bool is_whole = results->failures == 0 && results->finished == results->range.count;
    json_t *notes = json_array();
    const bool ok = notes && (!is_whole || note_idle_axes(results, notes))
                        ? save(results, notes, error)
                        : weft_fail_no_memory(error);
    if (ok)
        print_totals(results, notes);
    json_decref(notes);
    return ok && (results->failures == 0 || weft_fail(error, WEFT_EXIT_MISMATCH, "%s", ""));
}

void weft_sweep_results_free(weft_sweep_results *results) {
    if (results->json)
        fclose(results->json);
    if (results->csv)
        fclose(results->csv);
    free(results->digests);
    *results = (weft_sweep_results){0};
}
