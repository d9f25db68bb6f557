// libFuzzer's entry. WEFT_FUZZ_READER picks the target, and each input is written to the file that
// WEFT_FUZZ_FILE names. scripts/fuzz.sh sets both.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"

typedef struct {
    const char *name;
    fuzz_target *run;
    fuzz_mutator *mutate;
    fuzz_target *prepare;
} reader;

static const reader readers[] = {
    {.name = "npy", fuzz_tensors},
    {.name = "npz", fuzz_tensors},
    {.name = "safetensors", fuzz_tensors},
    {.name = "mtx", fuzz_tensors, mutate_number},
    {.name = "smtx", fuzz_tensors, mutate_number},
    {.name = "tns", fuzz_tensors, mutate_number},
    {.name = "tns.gz", fuzz_tensors},
    {.name = "csv", fuzz_workload, mutate_number},
    {.name = "yaml", fuzz_workload, mutate_number},
    {.name = "energy", fuzz_energy, mutate_number},
    {.name = "network", fuzz_network, mutate_number},
    {.name = "program", fuzz_program},
    {.name = "block", fuzz_block, mutate_number, fuzz_prepare_blocks},
    {.name = "case", fuzz_case, mutate_number, fuzz_prepare_blocks},
    {.name = "f", fuzz_file_list},
    {.name = "engine", fuzz_engine},
    {.name = "engine-rtl", fuzz_engine},
    {.name = "vcd", fuzz_vcd, mutate_number, fuzz_prepare_vcd},
    {.name = "fst", fuzz_fst},
    {.name = "report", fuzz_report, mutate_json},
    {.name = "diff", fuzz_diff, mutate_json},
    {.name = "merge", fuzz_merge, mutate_json},
};

static const reader *chosen;
static const char *input_path;
static int log_descriptor = STDERR_FILENO; // libFuzzer closes the readers' own output

void require(bool holds, const char *rule, const weft_error *error) {
    if (holds)
        return;
    dprintf(log_descriptor, "ERROR: %s: %s\n", rule, error ? error->message : "");
    abort();
}

void require_bad_input(const weft_error *error, const char *path) {
    require(error->status == WEFT_EXIT_BAD_INPUT, "not reported as bad input", error);
    require(strstr(error->message, basename(path)), "the file is not named", error);
}

void write_file(const char *path, const void *bytes, size_t count) {
    remove(path); // some file systems write a truncated file out at once
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0, path, NULL);
}

void *read_file(const char *path, size_t *count) {
    struct stat status = {0};
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    *count = (size_t)status.st_size;
    void *bytes = file ? malloc(*count) : NULL;
    require(bytes && fread(bytes, 1, *count, file) == *count && fclose(file) == 0, path, NULL);
    return bytes;
}

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's own
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t most);

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *name = getenv("WEFT_FUZZ_READER");
    input_path = getenv("WEFT_FUZZ_FILE");
    log_descriptor = dup(STDERR_FILENO);
    for (size_t index = 0; name && index < sizeof readers / sizeof *readers; index++)
        if (strcmp(name, readers[index].name) == 0)
            chosen = &readers[index];
    require(chosen && input_path, "set WEFT_FUZZ_READER and WEFT_FUZZ_FILE", NULL);
    if (chosen->prepare)
        chosen->prepare(input_path);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t most, unsigned seed) {
    const unsigned odds = chosen->mutate == mutate_json ? 15 : 5; // in 16
    const size_t changed =
        chosen->mutate && seed % 16 < odds ? chosen->mutate(bytes, count, most, seed / 16) : 0;
    return changed ? changed : LLVMFuzzerMutate(bytes, count, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    write_file(input_path, bytes, count);
    chosen->run(input_path);
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
