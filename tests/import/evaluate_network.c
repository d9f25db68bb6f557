// Evaluates a network with the reference kernels: evaluate-network FILE FOLDER [INPUT...]
// It writes outputN.npy and nodeN.npy, and lists the nodes and each output's distance from
// `expect`.
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/network/network.h"

static bool save(const weft_network *network, const weft_network_port *port, const char *folder,
                 const char *kind, size_t index, weft_error *error) {
    char *path = weft_text("%s/%s%zu.npy", folder, kind, index);
    const bool ok =
        path ? weft_network_save(network, port, network->nodes[port->node].values, path, error)
             : weft_fail_no_memory(error);
    free(path);
    return ok;
}

static bool report(const weft_network *network, const char *folder, weft_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < network->node_count; i++) {
        const weft_network_node *node = &network->nodes[i];
        const weft_network_port port = {
            .node = i, .shape = node->shape, .order = {{0, 1, 2, 3, 4, 5, 6, 7}}};
        printf("node %s\n", node->name);
        ok = save(network, &port, folder, "node", i, error);
    }
    for (size_t i = 0; ok && i < network->output_count; i++) {
        const weft_network_port *port = &network->outputs[i];
        if (port->expect)
            printf("distance %g\n",
                   weft_network_distance(network, port, network->nodes[port->node].values));
        ok = save(network, port, folder, "output", i, error);
    }
    return ok;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return WEFT_EXIT_BAD_INPUT;
    weft_error error;
    weft_network *network = weft_network_read(argv[1], NULL, &error);
    const bool ok =
        network &&
        (argc == 3 || weft_network_set_inputs(network, (const char *const *)argv + 3, &error)) &&
        weft_network_evaluate(network, &error) && report(network, argv[2], &error);
    weft_network_free(network);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return ok ? WEFT_EXIT_OK : (int)error.status;
}
