// Ranks the wasted edges by the statement that makes them, since one edit mends all its instances.
#include <stdlib.h>

#include "harness/activity/result.h"
#include "harness/base/json.h"

enum { RANKED = 50 };

typedef struct {
    json_int_t wasted, bits, registers;
    json_int_t worst_wasted;
    size_t worst; // the store
} site;

static int most_first(const void *left, const void *right) {
    const site *a = left, *b = right;
    if (a->wasted != b->wasted)
        return a->wasted < b->wasted ? 1 : -1;
    return (a->worst > b->worst) - (a->worst < b->worst);
}

static json_t *site_json(const weft_edge_counter *counter, const weft_tally *tally,
                         const site *place) {
    const json_t *about = json_object_get(
        json_array_get(json_object_get(counter->plan->root, "stores"), place->worst), "about");
    const weft_waste_span *span = &tally->stores[place->worst].longest;
    const json_int_t factor = counter->vcd->time_factor;
    return json_pack("{sO sO sO sI sI sI s[II] s[II]}", "name", json_object_get(about, "name"),
                     "file", json_object_get(about, "file"), "line", json_object_get(about, "line"),
                     "registers", place->registers, "bits", place->bits, "wasted_edges",
                     place->wasted, "cycles", (json_int_t)span->first.cycle,
                     (json_int_t)span->last.cycle, "times", factor * (json_int_t)span->first.time,
                     factor * (json_int_t)span->last.time);
}

json_t *weft_waste_json(const weft_edge_counter *counter, const weft_tally *tally) {
    const weft_activity_plan *plan = counter->plan;
    const json_t *stores = json_object_get(plan->root, "stores");
    site *sites = calloc(plan->store_count + 1, sizeof *sites);
    if (!sites)
        return NULL;
    for (size_t index = 0; index < plan->store_count; index++) {
        if (plan->stores[index].kind != WEFT_STORE_REGISTER)
            continue;
        site *place = &sites[weft_plan_number(json_array_get(stores, index), "site")];
        const json_int_t wasted = plan->stores[index].width * tally->stores[index].wasted;
        place->wasted += wasted;
        place->bits += plan->stores[index].width;
        place->registers++;
        if (wasted > place->worst_wasted) {
            place->worst_wasted = wasted;
            place->worst = index;
        }
    }
    qsort(sites, plan->store_count, sizeof *sites, most_first);
    json_t *list = json_array();
    for (size_t rank = 0; list && rank < RANKED && sites[rank].wasted > 0; rank++)
        list = weft_json_with_item(list, site_json(counter, tally, &sites[rank]));
    free(sites);
    return list;
}
