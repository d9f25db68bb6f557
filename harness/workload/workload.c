#include "harness/workload/workload.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "golden/job/dataflow.h"
#include "harness/base/path.h"
#include "harness/workload/limit.h"
#include "harness/workload/operators/table.h"
#include "harness/workload/source.h"
#include "harness/workload/spec.h"
#include "harness/workload/topology/topology.h"

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool weft_workload_find(const weft_workload *workload, const char *name, size_t *index) {
    const char ***found = tfind(&name, &workload->name_tree, compare_names);
    if (found)
        *index = (size_t)(*found - workload->names);
    return found;
}

static bool add_layer(weft_workload *workload, const weft_field *field,
                      const weft_options *file_options, weft_error *error) {
    weft_layer_spec *spec = &workload->layers[workload->count];
    spec->layer.options = *file_options;
    if (!weft_layer_spec_parse(workload, field, spec, error))
        return false;
    size_t twin;
    if (weft_workload_find(workload, spec->layer.name, &twin))
        return weft_field_fail(&spec->field, error, "duplicate layer name; line %d has it too",
                               workload->layers[twin].field.line);

    char *place;
    if (asprintf(&place, "%s:%d", workload->path, field->line) < 0)
        return weft_fail_no_memory(error);
    spec->layer.place = place;
    const char **name = &workload->names[workload->count++];
    *name = spec->layer.name;
    return tsearch(name, &workload->name_tree, compare_names) || weft_fail_no_memory(error);
}

static bool parse_workload(weft_workload *workload, weft_error *error) {
    enum { OPTIONS, LAYERS, KEY_COUNT };
    static const char *const keys[] = {"options", "layers", NULL};
    const weft_field file = weft_document_field(&workload->document, workload->path);
    if (file.node->kind != WEFT_NODE_MAPPING)
        return weft_field_fail(&file, error,
                               "expected a workload: a mapping with the key 'layers'");

    weft_field fields[KEY_COUNT];
    weft_options options = {0};
    weft_field *layers = &fields[LAYERS];
    if (!weft_field_split(&file, keys, fields, error) ||
        !weft_options_parse(&fields[OPTIONS], &options, error) ||
        !weft_field_require(layers, error) || !weft_field_expect(layers, WEFT_NODE_LIST, error))
        return false;
    const size_t count = layers->node->count;
    if (count == 0 || count > WEFT_MAX_LAYERS)
        return weft_field_fail(layers, error, "expected 1 to %d layers, not %zu", WEFT_MAX_LAYERS,
                               count);

    workload->layers = calloc(count, sizeof *workload->layers);
    workload->names = calloc(count + 1, sizeof *workload->names);
    if (!workload->layers || !workload->names)
        return weft_fail_no_memory(error);
    *layers->key = '\0';
    for (size_t i = 0; i < count; i++) {
        const weft_field layer = weft_field_item(layers, i);
        if (!add_layer(workload, &layer, &options, error))
            return false;
    }
    return true;
}

bool weft_check_file_kind(const char *path, const char *wanted, weft_error *error) {
    if (weft_path_ends_with(path, ".tflite") || weft_path_ends_with(path, ".onnx"))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: a model, not a %s; weft-import makes one from it", path, wanted);
    if (weft_path_ends_with(path, ".weft"))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: a program for firmware; give the network that it was compiled from",
                         path);
    return !weft_file_type_of(path, &(weft_error){0}) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "%s: a tensor file, not a %s; name it with 'file' in a layer of one", path,
                     wanted);
}

static bool read_document(weft_workload *workload, weft_error *error) {
    const char *path = workload->path;
    workload->is_topology = weft_path_ends_with(path, ".csv") || weft_path_ends_with(path, ".tsv");
    return (workload->is_topology ? weft_topology_read : weft_document_read)(&workload->document,
                                                                             path, error);
}

weft_workload *weft_workload_read(const char *path, weft_error *error) {
    weft_workload *workload = calloc(1, sizeof *workload);
    if (workload) {
        workload->path = strdup(path);
        workload->archives = calloc(1, sizeof *workload->archives);
    }
    if (!workload || !workload->path || !workload->archives)
        weft_fail_no_memory(error);
    else if (weft_check_file_kind(path, "workload", error) && read_document(workload, error) &&
             parse_workload(workload, error))
        return workload;
    weft_workload_free(workload);
    return NULL;
}

static void keep_name(void *name) {
    (void)name;
}

void weft_workload_free(weft_workload *workload) {
    if (!workload)
        return;
    for (size_t i = 0; i < workload->count; i++)
        free((char *)workload->layers[i].layer.place);
    tdestroy(workload->name_tree, keep_name);
    weft_document_free(&workload->document);
    if (workload->archives)
        weft_archives_free(workload->archives);
    free(workload->archives);
    free(workload->names);
    free(workload->layers);
    free(workload->path);
    free(workload);
}

size_t weft_workload_count(const weft_workload *workload) {
    return workload->count;
}

const weft_layer *weft_workload_layer(const weft_workload *workload, size_t index) {
    return &workload->layers[index].layer;
}

bool weft_workload_visit_files(const weft_workload *workload,
                               bool (*visit)(void *context, const char *path), void *context) {
    bool ok = true;
    for (size_t index = 0; ok && index < workload->count; index++)
        for (weft_role role = 0; ok && role < WEFT_ROLE_COUNT; role++) {
            const weft_tensor_spec *tensor = &workload->layers[index].tensors[role];
            if (tensor->kind != WEFT_SOURCE_FILE)
                continue;
            char *path = weft_path_beside(workload->path, tensor->file);
            ok = path && visit(context, path);
            free(path);
        }
    return ok;
}

weft_options weft_layer_options(const weft_layer *layer, const weft_options *flags) {
    weft_options options = weft_options_default();
    weft_options_override(&options, &layer->options);
    weft_options_override(&options, flags);
    return options;
}

// The message starts with an option's name.
static void name_as_flag(const weft_options *flags, weft_error *error) {
    const weft_error cause = *error;
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++) {
        const char *name = weft_option_describe(option)->name;
        if (flags->given[option] && strncmp(cause.message, name, strlen(name)) == 0)
            weft_fail(error, cause.status, "--%s", cause.message);
    }
}

bool weft_workload_check_options(const weft_workload *workload, size_t index,
                                 const weft_options *flags, weft_error *error) {
    const weft_layer_spec *spec = &workload->layers[index];
    const weft_options options = weft_layer_options(&spec->layer, flags);
    if (!weft_options_check(&options, error)) {
        name_as_flag(flags, error);
        return weft_field_blame(&spec->field, error);
    }
    const weft_op missing = weft_missing_job(spec->op, options.dataflow);
    return missing == WEFT_OP_COUNT ||
           weft_field_fail(&spec->field, error, "%s runs only in the %s dataflow, not in %s",
                           spec->layer.op, weft_dataflows_running(missing).text,
                           weft_options_get(&options, WEFT_OPTION_DATAFLOW).text);
}

void weft_workload_select_dependencies(const weft_workload *workload, bool *selected) {
    for (size_t index = workload->count; index-- > 0;) {
        const weft_layer *layer = &workload->layers[index].layer;
        for (size_t i = 0; selected[index] && i < layer->dependency_count; i++)
            selected[layer->dependencies[i]] = true;
    }
}
