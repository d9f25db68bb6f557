// A network's file, as far as its compiled program; and a program's file, in the firmware's driver.
#include <stdlib.h>
#include <string.h>

#include "harness/firmware/program.h"
#include "harness/run/network.h"
#include "tests/fuzz/fuzz.h"

// A network loads its tensors as it is read, so their limit is lowered for that time.
static bool wants_small_tensors;
// The compiler predicts a short job some 70 times, and the fuzzer's build is 25 times as slow.
enum { MOST_NETWORK_VALUES = 1024 };

bool check_shape(const weft_shape *shape, weft_error *error) IS_REAL(weft_shape_check);
bool check_small_shape(const weft_shape *shape, weft_error *error) STANDS_FOR(weft_shape_check);
bool check_small_shape(const weft_shape *shape, weft_error *error) {
    return check_shape(shape, error) &&
           (!wants_small_tensors || weft_shape_size(shape) <= MOST_NETWORK_VALUES ||
            weft_fail(error, WEFT_EXIT_BAD_INPUT, "too large to fuzz"));
}

void fuzz_network(const char *path) {
    weft_error error;
    weft_network_run run = {0};
    wants_small_tensors = true;
    weft_network *network = weft_network_read(path, NULL, &error);
    wants_small_tensors = false;
    if (network && weft_load_network_run(network, (const char *[]){NULL}, &run, &error)) {
        const weft_program_header *file = run.compilation.file;
        require(weft_program_check(file, file->bytes) == WEFT_DRIVER_OK,
                "the driver refuses a compiled program", NULL);
    } else {
        require_bad_input(&error, path);
    }
    weft_network_run_free(&run);
    weft_network_free(network);
}

// An idle accelerator, of whatever build the program asks for.
static uint32_t read_register(void *context, uint32_t offset) {
    const weft_build_registers *build = context;
    return offset == WEFT_REG_VERSION        ? build->version
           : offset == WEFT_REG_ARRAY        ? build->array
           : offset == WEFT_REG_BUFFER_BYTES ? build->buffer_bytes
           : offset == WEFT_REG_BUS_BYTES    ? build->bus_bytes
                                             : 0;
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
    (void)context, (void)offset, (void)value;
}

static void use_ports(const weft_loaded_program *program, int8_t *values) {
    bool ok = true;
    for (uint32_t index = 0; index < program->header->input_count; index++)
        ok &= !weft_program_set_input(program, index, values, program->inputs[index].bytes);
    ok &= !weft_program_start(program);
    for (uint32_t index = 0; index < program->header->output_count; index++)
        ok &= !weft_program_get_output(program, index, values, program->outputs[index].bytes);
    require(ok, "a loaded program does not run", NULL);
}

static void load_and_run(weft_program_header *header, uint32_t bytes) {
    const uint32_t room =
        header->arena_bytes < FUZZ_MOST_VALUES ? header->arena_bytes : FUZZ_MOST_VALUES;
    int8_t *arena = malloc(room), *values = calloc(FUZZ_MOST_VALUES, 1);
    for (uint32_t at = 0; arena && at < room; at++)
        arena[at] = (int8_t)(at * at);
    const weft_device device = {read_register, write_register, .context = &header->build};
    const weft_placement placement = {header, 0, bytes, arena, UINT32_C(1) << 30, room};
    weft_loaded_program program;
    if (weft_program_load(&program, &device, &placement) == WEFT_DRIVER_OK)
        use_ports(&program, values);
    free(arena);
    free(values);
}

void fuzz_program(const char *path) {
    size_t bytes;
    weft_program_header *header = read_file(path, &bytes);
    weft_program_check(header, (uint32_t)bytes);
    // With a wrong checksum, no input would reach the checks behind it.
    if (bytes >= sizeof *header && header->bytes <= bytes) {
        header->checksum = weft_program_checksum(header);
        load_and_run(header, (uint32_t)bytes);
    }
    free(header);
}
