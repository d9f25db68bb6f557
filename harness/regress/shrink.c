// Each move proposes simpler cases, the boldest first. They run side by side, and the first that
// still fails is kept.
#include "harness/regress/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/interrupt.h"

enum { MAX_CANDIDATES = 40, MAX_RUNS = 1000 };

typedef struct {
    weft_tester *tester;
    const weft_pins *pins;
    weft_failure *best;
    weft_case candidates[MAX_CANDIDATES];
    size_t count;
    bool takes_any_kind; // otherwise the mismatch must keep its kind, so as to stay the same fault
    bool accepted, pass_gained, stopped;
    weft_error *error;
} shrinker;

static void work(void *context, size_t index, FILE *reply) {
    shrinker *s = context;
    weft_tester_work(s->tester, &s->candidates[index], reply);
}

static bool deliver(void *context, size_t index, const weft_reply *reply, weft_error *error) {
    shrinker *s = context;
    weft_case_outcome outcome;
    if (weft_is_interrupted() || !weft_tester_read(reply, &outcome, error))
        return false;
    s->best->runs++;
    const weft_mismatch_kind kind = weft_case_failure(&outcome);
    if (kind == WEFT_MISMATCH_NONE ||
        outcome.result.is_loaded != s->best->outcome.result.is_loaded ||
        (!s->takes_any_kind && kind != weft_case_failure(&s->best->outcome)))
        return true;
    s->best->c = s->candidates[index];
    s->best->outcome = outcome;
    s->accepted = s->pass_gained = true;
    return false;
}

static void propose(shrinker *s, const weft_case *candidate) {
    if (s->count < MAX_CANDIDATES && (candidate->is_network || weft_case_is_valid(candidate)))
        s->candidates[s->count++] = *candidate;
}

// Returns true if it kept one.
static bool try_proposals(shrinker *s) {
    const weft_pool pool = {.tasks = s->count,
                            .jobs = s->tester->flags.jobs,
                            .context = s,
                            .work = work,
                            .deliver = deliver};
    s->count = 0;
    s->accepted = false;
    if (pool.tasks > 0 && !s->stopped && s->best->runs < MAX_RUNS)
        s->stopped = !weft_tester_prepare(s->tester, s->candidates, s->error) ||
                     (!weft_pool_run(&pool, s->error) && !s->accepted);
    return s->accepted;
}

static void shrink_options(shrinker *s) {
    weft_options plain = weft_options_default();
    plain.array = WEFT_FIRST_ARRAY;
    plain.format = WEFT_FORMAT_DENSE;
    s->takes_any_kind = true; // without back-pressure, say, a fault shows in other checks
    for (weft_option option = WEFT_OPTION_COUNT; option-- > 0;) {
        weft_case candidate = s->best->c;
        const weft_array array = candidate.options.array;
        const weft_option_value value = weft_options_get(&plain, option);
        // Another dataflow is other hardware, and another seed is no simpler.
        if (s->pins->options.given[option] || !plain.given[option] ||
            option == WEFT_OPTION_DATAFLOW || option == WEFT_OPTION_SEED ||
            (option == WEFT_OPTION_ARRAY &&
             array.rows * array.columns < plain.array.rows * plain.array.columns) ||
            strcmp(value.text, weft_options_get(&candidate.options, option).text) == 0)
            continue;
        weft_options_set(&candidate.options, weft_option_describe(option)->name, value.text,
                         s->error);
        propose(s, &candidate);
        try_proposals(s);
    }
    s->takes_any_kind = false;
}

static int64_t *same_field(weft_case *copy, const shrinker *s, const int64_t *field) {
    return (int64_t *)((char *)copy + ((const char *)field - (const char *)&s->best->c));
}

// `field` lies in the best case.
static void try_value(shrinker *s, const int64_t *field, int64_t value) {
    if (*field == value)
        return;
    weft_case candidate = s->best->c;
    *same_field(&candidate, s, field) = value;
    propose(s, &candidate);
    try_proposals(s);
}

static void try_simpler_kinds(shrinker *s, const int64_t *field, int64_t simplest) {
    for (int64_t value = simplest; value < *field; value++)
        try_value(s, field, value);
}

// Moves `field` toward `goal` by ever smaller steps. With an `origin`, also crops from the front.
static void approach(shrinker *s, const int64_t *field, int64_t goal, const int64_t *origin) {
    int64_t boldest = goal - *field;
    while (boldest != 0) {
        for (int64_t step = boldest; step != 0; step /= 2) {
            weft_case candidate = s->best->c;
            *same_field(&candidate, s, field) += step;
            propose(s, &candidate);
            if (origin) {
                *same_field(&candidate, s, origin) -= step;
                propose(s, &candidate);
            }
        }
        const int64_t before = *field;
        if (!try_proposals(s))
            return;
        boldest = llabs(*field - before) < llabs(goal - *field) ? *field - before : goal - *field;
    }
}

static void shrink_layer(shrinker *s) {
    const weft_case *c = &s->best->c;
    for (weft_size size = 0; size < WEFT_SIZE_COUNT; size++)
        approach(s, &c->size[size], 1, &c->origin[size]);
    for (int axis = 0; axis < 2; axis++) {
        approach(s, &c->dilation[axis], 1, NULL);
        approach(s, &c->stride[axis], 1, NULL);
    }
    for (int side = 0; side < 4; side++)
        approach(s, &c->pad[side], 0, NULL);
    try_simpler_kinds(s, &c->bias, WEFT_CONSTANTS_NONE);
    try_simpler_kinds(s, &c->requant,
                      c->options.output_format == WEFT_FORMAT_DENSE ? WEFT_CONSTANTS_NONE
                                                                    : WEFT_CONSTANTS_ALIKE);
    try_value(s, &c->mask, WEFT_MASK_NONE);
    try_value(s, &c->window, 0);
    for (int rank = 0; rank < 3; rank++)
        try_value(s, &c->mask_spans[rank], 0);
    try_value(s, &c->output_zero_point, 0);
    try_value(s, &c->clamp_margin[0], 0);
    try_value(s, &c->clamp_margin[1], 0);
}

static void shrink_graph(shrinker *s) {
    const weft_graph *graph = &s->best->c.graph;
    try_value(s, &graph->has_softmax, false);
    for (int index = WEFT_GRAPH_NODES; index-- > 0;)
        try_value(s, &graph->nodes[index].kind, 0);
    for (int rank = 0; rank < 4; rank++)
        approach(s, &graph->image[rank], 1, NULL);
    try_value(s, &graph->has_zero_points, false);
    try_value(s, &graph->sparsity, 0);
    for (const weft_graph_node *node = graph->nodes; node < graph->nodes + WEFT_GRAPH_NODES; node++)
        for (int index = 0; node->kind > 0 && index < WEFT_NODE_CHOICES; index++)
            try_value(s, &node->choices[index], 0);
}

static void simplify_tensor(shrinker *s, const weft_case_tensor *tensor) {
    try_value(s, &tensor->is_unlisted, false);
    try_value(s, &tensor->own_format, 0);
    try_value(s, &tensor->zero_point, 0);
    try_value(s, &tensor->is_unsigned, false);
    try_simpler_kinds(s, &tensor->values, WEFT_VALUES_ONES);
}

static void empty_tensor(shrinker *s, const weft_operand_form *form,
                         const weft_case_tensor *tensor) {
    try_value(s, &tensor->density, 0);
    const int64_t elements = weft_case_elements(&s->best->c, form);
    for (int end = 0; end < 2 && !tensor->is_unlisted && tensor->density > 0; end++)
        if (tensor->zeroed[0] + tensor->zeroed[1] < elements)
            approach(s, &tensor->zeroed[end], elements - 1 - tensor->zeroed[!end], NULL);
}

bool weft_shrink(weft_tester *tester, const weft_pins *pins, weft_failure *failure,
                 weft_error *error) {
    shrinker s = {.tester = tester, .pins = pins, .best = failure, .error = error};
    const weft_case *c = &failure->c;
    const weft_case_form *form = &weft_case_forms[c->op];
    int operands = 0;
    while (!c->is_network && operands < WEFT_CASE_OPERANDS && form->operands[operands].key)
        operands++;

    do {
        s.pass_gained = false;
        shrink_options(&s);
        (c->is_network ? shrink_graph : shrink_layer)(&s);
        for (int operand = 0; operand < operands; operand++)
            simplify_tensor(&s, &c->operands[operand]);
        if (c->mask == WEFT_MASK_TENSOR)
            try_value(&s, &c->allowed.is_unlisted, false);
    } while (s.pass_gained);
    // Last, because what it zeroes depends on the sizes.
    for (int operand = 0; operand < operands; operand++)
        empty_tensor(&s, &form->operands[operand], &c->operands[operand]);
    return !s.stopped;
}
