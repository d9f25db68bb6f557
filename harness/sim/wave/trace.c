#include "harness/sim/wave/trace.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include "harness/sim/wave/file.h"
#include "harness/sim/wave/view.h"

enum { MAX_EXPECTED_BYTES = 128 << 20, NARROW_BITS = 8 };

struct weft_trace {
    weft_signals signals;
    weft_traced_pes pes;
    weft_scope scope;
    weft_expected expected;
    weft_view view;
    weft_wave_file file;
    FILE *from_model, *to_file;
    FILE *copy; // of what the model writes; may be NULL

    char *text; // from the model; between writes, the start of a line
    size_t text_bytes;
    bool in_body;
    int64_t cycle;   // -1 before the first time stamp
    uint8_t *values; // by code, of the signals of at most NARROW_BITS
    weft_error failure;
};

static void end_time_step(weft_trace *trace) {
    if (trace->cycle < 0 || trace->failure.status)
        return;
    const weft_expectation *expected =
        trace->view.has_golden ? weft_expected_at(&trace->expected, trace->cycle, &trace->failure)
                               : NULL;
    weft_view_update(&trace->view, trace->values, expected, trace->to_file);
}

// A change is "0CODE", "1CODE" or "bDIGITS CODE".
static void note_change(weft_trace *trace, const char *line, const char *end) {
    const bool is_vector = *line == 'b';
    const char *at = line + is_vector;
    const char *const limit = at + (is_vector ? NARROW_BITS : 1);
    uint8_t value = 0;
    for (; at < limit && (*at == '0' || *at == '1'); at++)
        value = (uint8_t)(2 * value + (*at - '0'));
    if (at == line || (is_vector && *at++ != ' '))
        return;
    const size_t code = weft_code_parse(at, end);
    if (code < trace->signals.code_limit)
        trace->values[code] = value;
}

// Returns the bytes of the whole lines, which it has passed on.
static size_t pass_lines(weft_trace *trace) {
    static const char header_end[] = "$enddefinitions";
    char *line = trace->text, *unwritten = line, *const stop = line + trace->text_bytes;
    for (char *end; (end = memchr(line, '\n', (size_t)(stop - line))); line = end + 1) {
        const bool is_break = trace->in_body ? *line == '#'
                                             : memmem(line, (size_t)(end - line), header_end,
                                                      strlen(header_end)) != NULL;
        if (!is_break) {
            if (trace->in_body)
                note_change(trace, line, end);
            continue;
        }
        fwrite(unwritten, 1, (size_t)(line - unwritten), trace->to_file);
        unwritten = line;
        if (!trace->in_body) {
            weft_view_declare(&trace->view, &trace->scope, trace->to_file);
            trace->in_body = true;
        } else if (!trace->view.is_empty) {
            end_time_step(trace);
            trace->cycle = strtoll(line + 1, NULL, 10) / WEFT_CYCLE_NS;
        }
    }
    fwrite(unwritten, 1, (size_t)(line - unwritten), trace->to_file);
    return (size_t)(line - trace->text);
}

static ssize_t take_from_model(void *cookie, const char *text, size_t bytes) {
    weft_trace *trace = cookie;
    if (trace->copy && fwrite(text, 1, bytes, trace->copy) < bytes)
        return 0;
    char *joined = realloc(trace->text, trace->text_bytes + bytes + 1);
    if (!joined)
        return weft_fail_no_memory(&trace->failure);
    memcpy(joined + trace->text_bytes, text, bytes);
    trace->text = joined;
    trace->text_bytes += bytes;
    const size_t passed = pass_lines(trace);
    trace->text_bytes -= passed;
    memmove(joined, joined + passed, trace->text_bytes);
    return trace->failure.status || trace->file.failure ? 0 : (ssize_t)bytes;
}

static ssize_t give_to_file(void *cookie, const char *text, size_t bytes) {
    weft_wave_file_write(cookie, text, bytes);
    return (ssize_t)bytes;
}

static FILE *open_stream(void *cookie, cookie_write_function_t *write) {
    FILE *stream = fopencookie(cookie, "w", (cookie_io_functions_t){.write = write});
    if (stream)
        __fsetlocking(stream, FSETLOCKING_BYCALLER);
    return stream;
}

// An instance that is never stepped writes only the header.
static bool list_signals(const weft_model_interface *calls, weft_signals *signals) {
    char *header = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&header, &bytes);
    if (!stream)
        return false;
    weft_instance *instance = calls->create(0, (weft_dump){stream, NULL});
    if (instance)
        calls->destroy(instance);
    const bool is_whole = instance && !ferror(stream);
    const bool ok = fclose(stream) == 0 && is_whole && weft_signals_parse(signals, header);
    free(header);
    return ok;
}

static bool prepare(weft_trace *trace, const weft_model_interface *calls, const weft_job *job,
                    const weft_run_settings *settings, weft_error *error) {
    if (!list_signals(calls, &trace->signals))
        return weft_fail_no_memory(error);
    const int pe_count = job->array.rows * job->array.columns;
    weft_find_pes(&trace->signals, pe_count, &trace->pes);
    if (settings->wave_scope && !weft_scope_choose(&trace->scope, settings->wave_scope,
                                                   &trace->signals, &trace->pes, error))
        return false;

    const weft_problem problem = settings->wave_problem;
    trace->view =
        (weft_view){.pes = &trace->pes,
                    .columns = job->array.columns,
                    .has_golden = weft_problem_count(problem) > 0 || settings->wave_list.length > 0,
                    .first_code = trace->signals.code_limit};
    trace->expected = (weft_expected){.problem = problem,
                                      .list = settings->wave_list,
                                      .job = job,
                                      .memory = settings->memory,
                                      .span = MAX_EXPECTED_BYTES / pe_count};
    // A window's trace ends in the cycle after its last.
    if (settings->has_wave_window &&
        settings->wave_last - settings->wave_first < trace->expected.span - 2)
        trace->expected.span = settings->wave_last - settings->wave_first + 2;
    trace->cycle = -1;
    trace->copy = settings->vcd_stream;
    trace->values = calloc(trace->signals.code_limit, 1);
    trace->from_model = open_stream(trace, take_from_model);
    trace->to_file = open_stream(&trace->file, give_to_file);
    if (!trace->values || !trace->from_model || !trace->to_file)
        return weft_fail_no_memory(error);
    return weft_wave_file_open(&trace->file, settings->wave_path, error);
}

weft_trace *weft_trace_open(const weft_model_interface *calls, const weft_job *job,
                            const weft_run_settings *settings, weft_error *error) {
    weft_trace *trace = calloc(1, sizeof *trace);
    if (trace ? prepare(trace, calls, job, settings, error) : weft_fail_no_memory(error))
        return trace;
    weft_trace_discard(trace);
    return NULL;
}

weft_dump weft_trace_dump(const weft_trace *trace) {
    return (weft_dump){trace->from_model, (const char *const *)trace->scope.at};
}

bool weft_trace_commit(weft_trace *trace, weft_error *error) {
    fflush(trace->from_model);
    end_time_step(trace);
    fflush(trace->to_file);
    if (trace->failure.status)
        *error = trace->failure;
    const bool ok = !trace->failure.status && weft_wave_file_commit(&trace->file, error);
    weft_trace_discard(trace);
    return ok;
}

void weft_trace_discard(weft_trace *trace) {
    if (!trace)
        return;
    FILE *const streams[] = {trace->from_model, trace->to_file};
    for (size_t i = 0; i < sizeof streams / sizeof(FILE *); i++)
        if (streams[i]) {
            __fpurge(streams[i]);
            fclose(streams[i]);
        }
    weft_wave_file_discard(&trace->file);
    weft_expected_free(&trace->expected);
    weft_list_free(&trace->scope);
    weft_signals_free(&trace->signals);
    free(trace->values);
    free(trace->text);
    free(trace);
}
