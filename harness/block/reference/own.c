// What weft_block.h offers to the user's own reference.
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "harness/base/vector.h"
#include "harness/block/script.h"

typedef struct {
    weft_round round; // first, so that a pointer to it is one to all of this
    weft_script *script;
    const weft_block_fiber *inputs;
    weft_item next[WEFT_MAX_STREAMS];
    jmp_buf way_out; // so that the user's code needs no checks
} call;

static _Noreturn __attribute__((format(printf, 2, 3))) void refuse(call *in, const char *format,
                                                                   ...) {
    weft_error *error = in->script->error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = WEFT_EXIT_BAD_INPUT;
    weft_fail_at(error, "%s", in->script->block->c_path);
    longjmp(in->way_out, 1);
}

static void insist(call *in, bool ok) {
    if (!ok)
        longjmp(in->way_out, 1);
}

static const weft_stream *form_of(const call *in, int stream) {
    return &in->script->block->streams[stream];
}

static int stream_named(call *in, const char *name, bool is_input) {
    const int stream = weft_stream_number(in->script->block, name);
    if (stream < 0 || form_of(in, stream)->is_input != is_input)
        refuse(in, "the block has no %s stream '%.200s'", is_input ? "input" : "output", name);
    if (!is_input && in->script->block->builtin)
        refuse(in, "a `timing` file states only cycles and edges; the reference gives '%s'", name);
    return stream;
}

static int field_named(call *in, int stream, const char *name) {
    const int field = weft_field_number_of(form_of(in, stream), name);
    if (field < 0 || form_of(in, stream)->fields[field].traits & WEFT_FIELD_ENCODED)
        refuse(in, "the stream '%s' has no field '%.200s'", form_of(in, stream)->name, name);
    return field;
}

static int64_t length(weft_round *round, const char *name) {
    call *in = (call *)round;
    const int stream = stream_named(in, name, true);
    return form_of(in, stream)->framing ? in->inputs[stream].length : 1;
}

static int64_t get(weft_round *round, const char *name, const char *field_name, int64_t position) {
    call *in = (call *)round;
    const int stream = stream_named(in, name, true), field = field_named(in, stream, field_name);
    const weft_block_fiber fiber = in->inputs[stream];
    if (form_of(in, stream)->fields[field].traits & WEFT_FIELD_HELD)
        return fiber.head->at[field];
    if (position < 0 || position >= fiber.length)
        refuse(in, "'%s' has no position %" PRId64 " in a fiber of %" PRId64 " elements", name,
               position, fiber.length);
    return fiber.head[1 + position].at[field];
}

static int64_t parameter(weft_round *round, const char *name) {
    call *in = (call *)round;
    const weft_design *design = &in->script->block->design;
    const weft_xml *value = weft_xml_find(weft_netlist_parameter(&design->netlist, name), "const");
    if (!strchr(weft_xml_get(value, "name"), '\''))
        refuse(in, "%s has no integer parameter '%.200s'", design->sources.top, name);
    return weft_constant_value(value);
}

static void put(weft_round *round, const char *name, const char *field_name, int64_t value) {
    call *in = (call *)round;
    const int stream = stream_named(in, name, false), field = field_named(in, stream, field_name);
    in->next[stream].at[field] = value;
    in->next[stream].cared |= 1U << field;
}

static void send_item(weft_round *round, const char *name) {
    call *in = (call *)round;
    const int stream = stream_named(in, name, false);
    insist(in, weft_script_add(in->script, stream, in->next[stream]));
    in->next[stream] = (weft_item){0};
}

static void end(weft_round *round, const char *name) {
    call *in = (call *)round;
    const int stream = stream_named(in, name, false);
    if (!form_of(in, stream)->framing)
        refuse(in, "the stream '%s' has neither `end` nor `last`", name);
    if (form_of(in, stream)->framing == WEFT_END_ITEM) {
        in->next[stream].mark = true;
        send_item(round, name);
    } else {
        insist(in, weft_script_end(in->script, stream, NULL));
    }
}

static void cycles(weft_round *round, int64_t count) {
    weft_script *script = ((call *)round)->script;
    script->has_cycles = true;
    script->cycles += count;
}

static void add_edges(call *in, const char *name, bool is_always, int64_t count) {
    weft_script *script = in->script;
    weft_expected_edges *all = script->edges.items;
    for (int64_t index = 0; index < script->edges.length; index++)
        if (strcmp(all[index].name, name) == 0) {
            all[index].is_always &= is_always;
            all[index].edges += count;
            return;
        }
    const weft_expected_edges first = {weft_list_add(&script->names, "%s", name), is_always, count};
    insist(in, weft_vector_append(&script->edges, &first, sizeof first) ||
                   weft_fail_no_memory(script->error));
}

static void edges(weft_round *round, const char *name, int64_t count) {
    add_edges((call *)round, name, false, count);
}

static void edges_always(weft_round *round, const char *name, int64_t count) {
    add_edges((call *)round, name, true, count);
}

static bool run(call *in) {
    if (setjmp(in->way_out))
        return false;
    in->script->block->c_function(&in->round);
    for (int stream = 0; stream < WEFT_MAX_STREAMS; stream++)
        if (in->next[stream].cared)
            refuse(in, "it puts a field of '%s', but does not send the item",
                   form_of(in, stream)->name);
    return true;
}

bool weft_call_reference(weft_script *script, const weft_block_fiber *inputs, int64_t rounds) {
    call in = {.round = {script->round, rounds, length, get, parameter, put, send_item, end, cycles,
                         edges, edges_always},
               .script = script,
               .inputs = inputs};
    return run(&in);
}
