#include <signal.h>
#include <string.h>

#include "harness/base/words.h"
#include "harness/cli/commands.h"
#include "harness/cli/help.h"
#include "harness/weft.h"

static const weft_command *const commands[] = {&weft_run_command,
                                               &weft_compile_command,
                                               &weft_sweep_command,
                                               &weft_report_command,
                                               &weft_regress_command,
                                               &weft_merge_command,
                                               &weft_diff_command,
                                               &weft_build_command,
                                               &weft_inspect_command,
                                               &weft_activity_command,
                                               &weft_block_command,
                                               &weft_new_command,
                                               NULL};

static const weft_command *find_command(const char *name, weft_error *error) {
    const char *names[sizeof commands / sizeof(weft_command *)] = {0};
    for (size_t index = 0; commands[index]; index++)
        names[index] = commands[index]->name;
    const int index = weft_word_index(name, names);
    if (index >= 0)
        return commands[index];
    weft_fail_unknown(error, "command", name, names);
    return NULL;
}

static bool dispatch(int argc, char **argv, weft_error *error) {
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    if (argc < 2) {
        weft_print_commands(stderr, commands);
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", "");
    }
    if (weft_word_index(argv[1], help_words) >= 0) {
        const weft_command *topic = argc > 2 ? find_command(argv[2], &(weft_error){0}) : NULL;
        if (topic)
            weft_print_help(stdout, topic);
        else
            weft_print_commands(stdout, commands);
        return true;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("weft " WEFT_VERSION);
        return true;
    }
    const weft_command *command = find_command(argv[1], error);
    if (!command)
        return false;

    weft_arguments arguments;
    bool ok = weft_arguments_parse(&arguments, command, argc, argv, error);
    if (ok && arguments.given[WEFT_FLAG_HELP])
        weft_print_help(stdout, command);
    else if (ok)
        ok = command->run(&arguments, error);
    weft_arguments_free(&arguments);
    return ok;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); // so that `ulimit -f` fails a write, as a full disk does
    signal(SIGCHLD, SIG_DFL); // if it is inherited as ignored, exit statuses are lost
    weft_error error = {0};
    bool ok = dispatch(argc, argv, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        ok = weft_fail(&error, WEFT_EXIT_ENVIRONMENT, "cannot write to standard output");
    if (!ok && error.message[0])
        fprintf(stderr, "weft: %s\n", error.message);
    return ok ? WEFT_EXIT_OK : (int)error.status;
}
