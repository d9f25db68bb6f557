// The file as a whole: its version, its keys and its options.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/path.h"
#include "harness/base/text.h"
#include "harness/network/reader.h"

enum { VERSION, OPTIONS, INPUTS, NODES, OUTPUTS, UNSUPPORTED, KEY_COUNT };
static const char *const file_keys[] = {"network", "options",     "inputs", "nodes",
                                        "outputs", "unsupported", NULL};

static bool check_version(const weft_field *file, weft_error *error) {
    weft_field field, layers;
    int64_t version = 0;
    if (!weft_field_find(file, file_keys[VERSION], &field, error) ||
        !weft_field_find(file, "layers", &layers, error))
        return false;
    if (!field.node && layers.node)
        return weft_field_fail(file, error,
                               "a workload, whose layers run alone; a program needs a network, "
                               "such as the network.yaml of weft-import");
    if (!field.node)
        return weft_field_fail(file, error, "a network needs its version, 'network: %d'",
                               WEFT_NETWORK_VERSION);
    return weft_field_integer(&field, 1, INT32_MAX, &version, error) &&
           (version <= WEFT_NETWORK_VERSION ||
            weft_field_fail(&field, error, "version %d needs a later Weft; this one reads up to %d",
                            (int)version, WEFT_NETWORK_VERSION));
}

static bool refuse_unsupported(const weft_field *list, weft_error *error) {
    if (!weft_field_expect(list, WEFT_NODE_LIST, error))
        return false;
    if (!list->node || list->node->count == 0)
        return true;
    char causes[1024] = "";
    for (size_t i = 0; i < list->node->count; i++) {
        const weft_field item = weft_field_item(list, i);
        const char *cause = "";
        if (!weft_field_text(&item, &cause, error))
            return false;
        WEFT_APPEND(causes, "%s%s", i ? "; " : "", cause);
    }
    for (char *at = causes; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
    char *workload = weft_path_beside(list->path, "workload.yaml");
    if (!workload)
        return weft_fail_no_memory(error);
    weft_fail(
        error, WEFT_EXIT_BAD_INPUT,
        "%s: the accelerator can't run this network as one program. What stops it: %s. To run "
        "its layers alone: weft run %s",
        list->path, causes, workload);
    free(workload);
    return false;
}

static bool parse_file(weft_network *network, const weft_options *flags, weft_error *error) {
    const weft_field file = weft_document_field(&network->document, network->path);
    weft_field fields[KEY_COUNT];
    network->options = weft_options_default();
    if (!check_version(&file, error) || !weft_field_split(&file, file_keys, fields, error) ||
        !refuse_unsupported(&fields[UNSUPPORTED], error) ||
        !weft_options_parse(&fields[OPTIONS], &network->options, error))
        return false;
    weft_options_override(&network->options, flags);

    weft_archives archives = {0};
    weft_workload workload = {network->path, .archives = &archives,
                              .names = (const char *[]){NULL}};
    const bool ok = weft_parse_graph(&(weft_node_reader){network, &workload, flags, .error = error},
                                     &fields[INPUTS], &fields[NODES], &fields[OUTPUTS]);
    weft_archives_free(&archives);
    return ok;
}

bool weft_is_network(const char *path) {
    weft_document document = {0};
    weft_error ignored;
    bool is_network = false;
    struct stat status; // a pipe can be read only once
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        weft_document_read(&document, path, &ignored)) {
        const weft_field file = weft_document_field(&document, path);
        weft_field key;
        is_network = (weft_field_find(&file, file_keys[VERSION], &key, &ignored) && key.node) ||
                     (weft_field_find(&file, file_keys[NODES], &key, &ignored) && key.node);
    }
    weft_document_free(&document);
    return is_network;
}

weft_network *weft_network_read(const char *path, const weft_options *flags, weft_error *error) {
    weft_network *network = calloc(1, sizeof *network);
    if (network)
        network->path = strdup(path);
    if (!network || !network->path)
        weft_fail_no_memory(error);
    else if (weft_check_file_kind(path, "network", error) &&
             weft_document_read(&network->document, network->path, error) &&
             parse_file(network, flags ? flags : &(weft_options){0}, error))
        return network;
    weft_network_free(network);
    return NULL;
}

void weft_network_free(weft_network *network) {
    if (!network)
        return;
    for (size_t i = 0; i < network->node_count; i++) {
        weft_network_node *node = &network->nodes[i];
        weft_loaded_layer_free(&node->layer);
        free(node->inputs);
        free(node->values);
        free(node->lookups);
    }
    for (size_t i = 0; i < network->output_count; i++)
        free(network->outputs[i].expect);
    weft_list_free(&network->files);
    weft_document_free(&network->document);
    free(network->nodes);
    free(network->inputs);
    free(network->outputs);
    free(network->path);
    free(network);
}
