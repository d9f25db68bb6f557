// The JSON that Weft wrote, through the commands that read it again.
#include <stdlib.h>

#include "harness/base/path.h"
#include "harness/cli/commands.h"
#include "tests/fuzz/fuzz.h"

#define RUN(command, ...) run(&(command), (const char *[]){"weft", "", __VA_ARGS__, NULL})

// A file may tell of failed cases, or differ from another.
static weft_error run(const weft_command *command, const char **words) {
    int count = 0;
    while (words[count])
        count++;
    weft_error error = {0};
    weft_arguments arguments;
    require(weft_arguments_parse(&arguments, command, count, (char **)words, &error), "usage",
            &error);
    if (command->run(&arguments, &error))
        error.status = WEFT_EXIT_OK;
    require(error.status != WEFT_EXIT_ENVIRONMENT, "not reported as bad input", &error);
    weft_arguments_free(&arguments);
    return error;
}

void fuzz_report(const char *path) {
    const weft_error error = RUN(weft_report_command, path, "--html", "/dev/null");
    if (error.status != WEFT_EXIT_OK)
        require_bad_input(&error, path);
}

void fuzz_diff(const char *path) {
    const weft_error error = RUN(weft_diff_command, path, path);
    if (error.status == WEFT_EXIT_BAD_INPUT) {
        require_bad_input(&error, path);
        return;
    }
    char *other = weft_path_beside(path, "run.json");
    RUN(weft_diff_command, path, other);
    RUN(weft_diff_command, other, path);
    free(other);
}

// Alone, as each kind; and then with a second shard.
void fuzz_merge(const char *path) {
    if (RUN(weft_merge_command, path, "--json", "/dev/null", "--junit", "/dev/null").status !=
            WEFT_EXIT_BAD_INPUT ||
        RUN(weft_merge_command, path, "--json", "/dev/null", "--csv", "/dev/null").status !=
            WEFT_EXIT_BAD_INPUT)
        return;
    char *other = weft_path_beside(path, "sweep-1.json");
    RUN(weft_merge_command, path, other, "--csv", "/dev/null");
    free(other);
}
