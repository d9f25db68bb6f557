#include "harness/diverge/describe.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/diverge/elements.h"
#include "harness/engine/engine.h"

_Static_assert((int)WEFT_FINDING_EVENTS == WEFT_HISTORY_EVENTS, "a finding holds the history");

#define WORD(name) name,
#define COUNT(array) (int64_t)(sizeof(array) / sizeof *(array))

typedef struct {
    char text[64];
} phrase;

// A field's label says how it reads best.
static phrase field(const weft_search *search, const char *label, int64_t number) {
    static const char *const states[] = {WEFT_PE_STATE_NAMES(WORD)};
    static const char *const outcomes[] = {WEFT_OUTCOME_NAMES(WORD)};
    const weft_array array = search->job->array;
    const char *word = NULL;
    if (number >= 0 && strcmp(label, "target") == 0)
        word = weft_target_name(search->problem, number);
    else if (number >= 0 && number < COUNT(states) && strcmp(label, "state") == 0)
        word = states[number];
    else if (number >= 0 && number < COUNT(outcomes) && strcmp(label, "outcome") == 0)
        word = outcomes[number];
    else if (number >= 0 && number < WEFT_GATE_COUNT && strcmp(label, "gate") == 0)
        word = weft_gate_name((weft_gate)number);

    phrase result = {""};
    if (word)
        WEFT_APPEND(result.text, "%s", word);
    else if (strcmp(label, "PE") == 0)
        WEFT_APPEND(result.text, "PE %" PRId64 " (row %" PRId64 ", column %" PRId64 ")", number,
                    number / array.columns, number % array.columns);
    else if (strcmp(label, "reader") == 0 && weft_host_engine_of(array)->rows_and_columns_read)
        WEFT_APPEND(result.text, "%s %" PRId64, number < array.rows ? "row" : "column",
                    number < array.rows ? number : number - array.rows);
    else if (strstr(label, "mask") || strstr(label, "address"))
        WEFT_APPEND(result.text, "%s 0x%" PRIx64, label, (uint64_t)number);
    else if (*label)
        WEFT_APPEND(result.text, "%s %" PRId64, label, number);
    return result;
}

// It leaves out a place that is the same as that of `subject`.
static weft_event_text describe_event(const weft_search *search, const weft_event *event,
                                      const weft_event *subject) {
    const weft_event_labels *labels = weft_event_describe(event->kind);
    const bool is_there = event->place == subject->place &&
                          strcmp(labels->place, weft_event_describe(subject->kind)->place) == 0;
    const phrase fields[] = {field(search, is_there ? "" : labels->place, event->place),
                             field(search, labels->at, event->at),
                             field(search, labels->value, event->value)};
    weft_event_text told = {event->cycle, *labels->value != '\0', event->value, ""};
    WEFT_APPEND(told.text, "%s", labels->name);
    const char *separator = ": ";
    for (int i = 0; i < COUNT(fields); i++)
        if (*fields[i].text) {
            WEFT_APPEND(told.text, "%s%s", separator, fields[i].text);
            separator = ", ";
        }
    return told;
}

static void append_elements(const weft_search *search, const weft_result *layout,
                            const weft_event *event, weft_event_text *told) {
    weft_element elements[WEFT_FINDING_ELEMENTS];
    const int count = weft_name_elements(search->problem, layout, event, elements);
    for (int i = 0; i < count; i++) {
        const weft_element *element = &elements[i];
        WEFT_APPEND(told->text, "%s%s%s", i == 0 ? "  for " : ", ", element->name.tensor,
                    weft_shape_print(&element->name.coordinate).text);
        if (element->is_operand &&
            strcmp(weft_event_describe(event->kind)->unit, "multiplier") == 0)
            WEFT_APPEND(told->text, " = %" PRId32, element->value);
    }
}

static weft_event_text describe_account(const weft_search *search, const weft_account *account,
                                        const weft_event *subject) {
    weft_event_text told = {.cycle = account->event.cycle};
    if (account->is_later)
        WEFT_APPEND(told.text, "nothing; the same comes in cycle %" PRId64, told.cycle);
    else if (!account->has_event)
        WEFT_APPEND(told.text, "no %s", weft_event_describe(subject->kind)->name);
    else
        told = describe_event(search, &account->event, subject);
    return told;
}

void weft_describe_divergence(const weft_search *search, const weft_result *layout,
                              const weft_divergence *divergence, weft_finding *finding) {
    const weft_event *subject = weft_diverging_event(divergence);
    const weft_event_labels *labels = weft_event_describe(subject->kind);
    finding->found = true;
    finding->cycle = divergence->cycle;
    WEFT_APPEND(finding->unit, "%s", labels->unit);
    WEFT_APPEND(finding->event, "%s", labels->name);
    WEFT_APPEND(finding->place, "%s", field(search, labels->place, subject->place).text);
    finding->has_pe = strcmp(labels->place, "PE") == 0;
    finding->pe = subject->place;

    finding->rtl = describe_account(search, &divergence->rtl, subject);
    finding->golden = describe_account(search, &divergence->golden, subject);
    if (divergence->golden.has_event) {
        const weft_event *event = &divergence->golden.event;
        weft_element elements[WEFT_FINDING_ELEMENTS];
        finding->element_count = weft_name_elements(search->problem, layout, event, elements);
        for (int i = 0; i < finding->element_count; i++)
            finding->elements[i] = elements[i].name;
        append_elements(search, layout, event, &finding->golden);
    }

    finding->history_count = divergence->history_count;
    for (int i = 0; i < divergence->history_count; i++) {
        finding->history[i] = describe_event(search, &divergence->history[i], subject);
        append_elements(search, layout, &divergence->history[i], &finding->history[i]);
    }
}
