// The line that shows how far a long run is. No test depends on how fast the machine is: the
// commands have work for minutes, and are stopped once they have shown it.
#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/run/progress.h"
#include "tests/e2e/shell.h"

#define WIPE "\r\033[K"
#define LEFT "[0-9]+%, about [0-9][0-9a-z ]* left: "

static char said[1 << 16];

// Gives the end that reads, and in `*terminal` the one to write to.
static int open_terminal(int *terminal) {
    const int screen = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    *terminal = open(ptsname(screen), O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert_int_ge(*terminal, 0);
    setenv("TERM", "xterm", 1);
    return screen;
}

// Adds to `said` until it matches, or without a pattern until nobody can write any more.
static void read_until(int screen, const char *pattern) {
    regex_t regex;
    ck_assert_int_eq(regcomp(&regex, pattern ? pattern : "", REG_EXTENDED | REG_NOSUB), 0);
    while (!pattern || regexec(&regex, said, 0, NULL, 0) != 0) {
        const size_t length = strlen(said);
        if (read(screen, said + length, sizeof said - 1 - length) <= 0) {
            ck_assert_msg(!pattern, "no `%s` in: %.1500s", pattern, said);
            break;
        }
    }
    regfree(&regex);
}

#define SLOW "options: {array: 2x4, bandwidth: 0.001}\n"
#define LAYER(name) "{name: " name ", op: matmul, a: {shape: [256, 256]}, b: {shape: [256, 64]}}"

static const struct {
    const char *file, *arguments, *line;
} commands[] = {
    {SLOW "layers: [" LAYER("one") ", " LAYER("two") "]\n", "run $T/long.yaml --jobs 2",
     LEFT "layer 1 of 2, one, cycle [0-9]+"},
    {SLOW "layers: [" LAYER("one") "]\n",
     "sweep $T/long.yaml --vary mode=gate,skip --model both --jobs 1",
     LEFT "point 1 of 2, layer 1 of 1, one, cycle [0-9]+"},
    {"network: 1\n" SLOW "inputs: [{name: x, tensor: {shape: [256, 256]}}]\nnodes:\n"
     "  - {name: fc, op: matmul, a: x, b: {shape: [256, 96]}, requant: {scale: 0.001}}\n"
     "outputs: [fc]\n",
     "run $T/long.yaml", LEFT "layer 1 of 1, fc, cycle [0-9]+"},
    {"", "regress --dataflow os --array 2x4 --count 1000000 --jobs 1 --out $T/cases",
     LEFT "[0-9]+ of 1000000 cases, 0 failed"},
};

START_TEST(a_long_command_shows_the_time_left_on_a_terminal) {
    e2e_write("long.yaml", commands[_i].file);
    char script[256];
    snprintf(script, sizeof script, "exec \"$WEFT_PROGRAM\" %s >$T/out", commands[_i].arguments);
    int terminal;
    const int screen = open_terminal(&terminal);
    const pid_t weft = fork();
    if (weft == 0) {
        dup2(terminal, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(EXIT_FAILURE);
    }
    close(terminal);
    read_until(screen, commands[_i].line);
    kill(weft, SIGTERM);
    read_until(screen, NULL);
    waitpid(weft, NULL, 0);
    close(screen);
    e2e_shell(1, "grep ' left' $T/out");
}
END_TEST

// What a run says on `stream` if it is at these seconds with these shares, and then ends.
static void play(int stream, int screen, const double (*steps)[2], size_t count) {
    const int before = dup(STDERR_FILENO);
    dup2(stream, STDERR_FILENO);
    close(stream);
    weft_progress progress = weft_progress_open(1);
    for (size_t step = 0; step < count; step++) {
        progress.worked = steps[step][0];
        progress.last_tick = 0;
        if (weft_progress_tick(&progress))
            weft_progress_show(&progress, steps[step][1], "a\033[2J\nname");
    }
    weft_progress_close(&progress);
    dup2(before, STDERR_FILENO);
    close(before);
    read_until(screen, NULL);
    close(screen);
}

START_TEST(a_terminal_has_one_line_that_is_wiped) {
    int terminal;
    const int screen = open_terminal(&terminal);
    play(terminal, screen, (const double[][2]){{0.5, 0.1}, {2, 0}, {2.1, 0.1}, {10, 0.25}}, 4);
    ck_assert_str_eq(said, WIPE "\033[?7l2 s so far: a?[2J?name\033[?7h\r" WIPE
                                "\033[?7l25%, about 30 s left: a?[2J?name\033[?7h\r" WIPE);
}
END_TEST

START_TEST(a_log_has_plain_lines_ever_more_rarely) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    const double steps[][2] = {{29, 0.001}, {30, 0.004}, {59, 0.1},     {60, 0.125},
                               {900, 0.5},  {1199, 0.6}, {1200, 0.9375}};
    play(ends[1], ends[0], steps, sizeof steps / sizeof *steps);
    ck_assert_str_eq(said, "weft: 0%, about 2 h 5 min left: a?[2J?name\n"
                           "weft: 12%, about 7 min left: a?[2J?name\n"
                           "weft: 50%, about 15 min left: a?[2J?name\n"
                           "weft: 93%, about 80 s left: a?[2J?name\n");
}
END_TEST

START_TEST(a_meter_never_falls_and_never_ends_early) {
    weft_meter meter = {.job = 1, .jobs = 2, .cycles = 1000};
    weft_meter_update(&meter, 500, 0);
    ck_assert_double_eq(meter.share, 0.75);
    weft_meter_update(&meter, 100, 0); // after a disturbance, the job starts again
    ck_assert_double_eq(meter.share, 0.75);
    weft_meter_update(&meter, 5000, 0);
    ck_assert_double_lt(meter.share, 1);

    weft_meter unpredicted = {.output_bytes = 64};
    weft_meter_update(&unpredicted, 5000, 16);
    ck_assert_double_eq(unpredicted.share, 0.25);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/progress");
    TCase *tests = e2e_case(suite, "progress");
    tcase_add_loop_test(tests, a_long_command_shows_the_time_left_on_a_terminal, 0,
                        sizeof commands / sizeof *commands);
    tcase_add_test(tests, a_terminal_has_one_line_that_is_wiped);
    tcase_add_test(tests, a_log_has_plain_lines_ever_more_rarely);
    tcase_add_test(tests, a_meter_never_falls_and_never_ends_early);
    return suite;
}
