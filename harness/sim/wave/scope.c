#include "harness/sim/wave/scope.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/words.h"

static const char gating[] = "gating";

static bool add_root(weft_scope *scope, const char *path, size_t length, weft_error *error) {
    const char *last = scope->count ? scope->at[scope->count - 1] : "";
    if (strlen(last) == length && strncmp(last, path, length) == 0)
        return true;
    weft_list_take(scope, strndup(path, length));
    return !scope->lacks_memory || weft_fail_no_memory(error);
}

static bool add_signal(weft_scope *scope, const weft_signal *signal, weft_error *error) {
    return !signal || add_root(scope, signal->path, strlen(signal->path), error);
}

static bool add_gating(weft_scope *scope, const weft_traced_pes *pes, weft_error *error) {
    if (pes->count == 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "`gating` needs one signal named clk_gated for each PE");
    for (int pe = 0; pe < pes->count; pe++)
        for (int which = 0; which < WEFT_PE_SIGNAL_COUNT; which++)
            if (!add_signal(scope, pes->all[pe].signals[which], error))
                return false;
    return true;
}

// The length of the path of the outermost instance above `signal` that `name` names, or 0. A name
// without its index names each index.
static size_t match(const weft_signal *signal, const char *name) {
    const char *path = signal->path;
    const size_t length = strlen(name);
    for (size_t at = 0; at + length <= signal->instance_length; at += strcspn(path + at, ".") + 1)
        if (strncmp(path + at, name, length) == 0 && strchr(".[", path[at + length]))
            return at + length + strcspn(path + at + length, ".");
    return 0;
}

static bool fail_unknown(const char *name, const weft_signals *signals, weft_error *error) {
    weft_scope known = {0};
    bool ok = add_root(&known, gating, strlen(gating), error);
    for (size_t i = 0; ok && i < signals->count; i++) {
        const weft_signal *signal = &signals->all[i];
        const char *end = signal->path + signal->instance_length;
        const char *start = end;
        // As many levels as the name has.
        for (const char *dot = name; dot && start > signal->path; dot = strchr(dot + 1, '.'))
            do
                start--;
            while (start > signal->path && start[-1] != '.');
        ok = add_root(&known, start, (size_t)(end - start), error);
    }
    if (ok)
        weft_fail(error, WEFT_EXIT_BAD_INPUT, "the RTL has no instance '%s'; did you mean '%s'?",
                  name, weft_nearest_word(name, weft_list_words(&known)));
    weft_list_free(&known);
    return false;
}

static bool add_instances(weft_scope *scope, const char *name, const weft_signals *signals,
                          weft_error *error) {
    bool found = false;
    for (size_t i = 0; i < signals->count; i++) {
        const size_t length = match(&signals->all[i], name);
        if (length > 0 && !add_root(scope, signals->all[i].path, length, error))
            return false;
        found = found || length > 0;
    }
    return found || fail_unknown(name, signals, error);
}

bool weft_scope_choose(weft_scope *scope, const char *text, const weft_signals *signals,
                       const weft_traced_pes *pes, weft_error *error) {
    *scope = (weft_scope){0};
    char *list = strdup(text), *rest = NULL;
    bool ok = list || weft_fail_no_memory(error);
    for (char *name = ok ? strtok_r(list, ", ", &rest) : NULL; ok && name;
         name = strtok_r(NULL, ", ", &rest))
        ok = strcasecmp(name, gating) == 0 ? add_gating(scope, pes, error)
                                           : add_instances(scope, name, signals, error);
    free(list);
    if (ok && scope->count == 0)
        ok = weft_fail(error, WEFT_EXIT_BAD_INPUT, "'%s' names nothing", text);
    return ok ? add_signal(scope, pes->clock, error) && add_signal(scope, pes->cycle, error)
              : weft_fail_at(error, "--wave-scope");
}

bool weft_scope_holds(const weft_scope *scope, const weft_signal *signal) {
    for (size_t i = 0; i < scope->count; i++) {
        const size_t length = strlen(scope->at[i]);
        if (strncmp(signal->path, scope->at[i], length) == 0 &&
            (signal->path[length] == '.' || signal->path[length] == '\0'))
            return true;
    }
    return scope->count == 0;
}
