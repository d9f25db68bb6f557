// `weft compile`
#include "harness/base/output.h"
#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/report/network.h"

static bool compile(const weft_arguments *arguments, weft_error *error) {
    const char *path = arguments->given[WEFT_FLAG_OUT];
    if (!path || arguments->operands[1])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "usage: weft compile NETWORK.yaml --out FILE");
    weft_network *network =
        weft_network_read(arguments->operands[0], &arguments->run.options, error);
    weft_network_run run = {0};
    const bool ok =
        network && weft_prepare_program_file(arguments, network, error) &&
        weft_open_network_run(network, &run, error) &&
        weft_output_save(path, run.compilation.file, run.compilation.file->bytes, error);
    if (ok && arguments->given[WEFT_FLAG_LIST])
        weft_list_network(stderr, &run);
    if (ok)
        weft_print_program(stderr, &run.compilation);
    weft_network_run_free(&run);
    weft_network_free(network);
    return ok;
}

const weft_command weft_compile_command = {
    .name = "compile",
    .operands = "NETWORK.yaml --out FILE",
    .summary = "Write a network as one program, for the firmware's driver",
    .flags = WEFT_BIT(WEFT_FLAG_OUT) | WEFT_BIT(WEFT_FLAG_LIST),
    .flag_help = {[WEFT_FLAG_OUT] = "The program's file",
                  [WEFT_FLAG_LIST] = "Also print each layer's place in the list of jobs"},
    .options = WEFT_ALL_OPTIONS &
               ~(WEFT_BIT(WEFT_OPTION_BACK_PRESSURE) | WEFT_BIT(WEFT_OPTION_DISTURBANCE)),
    .run = compile,
};
