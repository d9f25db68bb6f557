// The driver against registers that only hold values: what it refuses, and what it writes.
#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "harness/driver/program_file.h"
#include "harness/firmware/program.h"
#include "tests/harness/program_trial.h"

static weft_program_trial trial;
static weft_placement placement;
static weft_loaded_program program;
static uint32_t registers[1024], flushed_bytes;
static int sleeps;

#define REGISTER(name) registers[WEFT_REG_##name / sizeof *registers]

static uint32_t read_register(void *context, uint32_t offset) {
    (void)context;
    return registers[offset / sizeof *registers];
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    if (offset == WEFT_REG_STATUS)
        REGISTER(STATUS) &= ~(value & WEFT_STATUS_DONE);
    else
        registers[offset / sizeof *registers] = value;
}

// The third ends with a bus error.
static void sleep_once(void *context) {
    (void)context;
    if (++sleeps == 3)
        REGISTER(STATUS) = WEFT_STATUS_DONE | WEFT_OUTCOME_BUS_ERROR << WEFT_STATUS_OUTCOME_SHIFT;
}

static void flush(void *context, const void *data, uint32_t bytes) {
    (void)context;
    (void)data;
    flushed_bytes += bytes;
}

static const weft_device device = {read_register, write_register, sleep_once, flush, NULL};

static void begin(void) {
    weft_program_trial_open(&trial, (weft_array){.rows = 2, .columns = 4});
    const weft_program_header *file = trial.file;
    placement = (weft_placement){file,  0x10000400,       file->bytes, malloc(file->arena_bytes),
                                 0x800, file->arena_bytes};
    memset(registers, 0, sizeof registers);
    sleeps = 0;
    flushed_bytes = 0;
    REGISTER(IDENTITY) = WEFT_IDENTITY;
    REGISTER(VERSION) = file->build.version;
    REGISTER(ARRAY) = file->build.array;
    REGISTER(BUFFER_BYTES) = file->build.buffer_bytes;
    REGISTER(BUS_BYTES) = file->build.bus_bytes;
}

static void end(void) {
    free(placement.arena);
    weft_program_trial_close(&trial);
}

static weft_driver_status load(void) {
    return weft_program_load(&program, &device, &placement);
}

START_TEST(a_file_that_is_cut_anywhere_is_refused) {
    for (uint32_t bytes = 0; bytes < trial.file->bytes; bytes += bytes < 100 ? 1 : 97) {
        void *cut = malloc(bytes + 1);
        memcpy(cut, trial.file, bytes);
        ck_assert_int_eq(weft_program_check(cut, bytes), WEFT_DRIVER_CUT_FILE);
        free(cut);
    }
}
END_TEST

START_TEST(a_change_to_any_word_is_refused) {
    uint32_t *words = (uint32_t *)trial.file;
    for (uint32_t at = 0; at < placement.file_bytes / sizeof *words; at++) {
        words[at] ^= 1U << at % 32;
        const weft_driver_status status = load();
        if (status != (at == 0   ? WEFT_DRIVER_FOREIGN_FILE
                       : at == 1 ? WEFT_DRIVER_OTHER_VERSION
                                 : WEFT_DRIVER_DAMAGED_FILE))
            ck_assert_msg(at == 2 && status == WEFT_DRIVER_CUT_FILE, "word %u: %d", at, status);
        words[at] ^= 1U << at % 32;
    }
    ck_assert_int_eq(load(), WEFT_DRIVER_OK);
}
END_TEST

START_TEST(a_right_checksum_excuses_no_wrong_field) {
    weft_program_header *file = trial.file;
    weft_program_port *output = (weft_program_port *)(file + 1) + 1;
    uint32_t *const fields[] = {&file->input_count,
                                &file->output_count,
                                &file->list_offset,
                                &file->list_length,
                                &file->constants_offset,
                                &output->offset,
                                &output->bytes,
                                &output->softmax_row,
                                (uint32_t *)&output->softmax.multiplier,
                                (uint32_t *)&output->softmax.shift};
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) {
        const uint32_t own = *fields[index];
        *fields[index] = 0xfffffc00;
        file->checksum = weft_program_checksum(file);
        ck_assert_int_eq(load(), WEFT_DRIVER_DAMAGED_FILE);
        *fields[index] = own;
    }
}
END_TEST

START_TEST(a_program_must_fit_the_build_and_its_memory) {
    const struct {
        uint32_t *field, value;
        weft_driver_status status;
    } cases[] = {
        {&REGISTER(VERSION), 0, WEFT_DRIVER_OTHER_VERSION},
        {&REGISTER(ARRAY), 0x808, WEFT_DRIVER_OTHER_BUILD},
        {&REGISTER(BUFFER_BYTES), 4096, WEFT_DRIVER_OTHER_BUILD},
        {&REGISTER(BUS_BYTES), 8, WEFT_DRIVER_OTHER_BUILD},
        {&placement.arena_bytes, placement.arena_bytes - 1, WEFT_DRIVER_SMALL_ARENA},
        {&placement.arena_address, 0x200, WEFT_DRIVER_MISPLACED},
        {&placement.arena_address, placement.file_address + 1024, WEFT_DRIVER_MISPLACED},
        {&placement.file_address, 0xfffffc00, WEFT_DRIVER_MISPLACED},
        {&placement.file_bytes, placement.file_bytes + 5, WEFT_DRIVER_OK},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const uint32_t own = *cases[index].field;
        *cases[index].field = cases[index].value;
        ck_assert_int_eq(load(), cases[index].status);
        *cases[index].field = own;
    }
    REGISTER(IDENTITY) = 0;
    ck_assert_int_eq(weft_device_open(&device), WEFT_DRIVER_NO_DEVICE);
}
END_TEST

START_TEST(ports_are_checked_and_left_alone_while_it_runs) {
    int8_t values[TRIAL_BYTES] = {0};
    ck_assert_int_eq(load(), WEFT_DRIVER_OK);
    ck_assert_int_eq(weft_program_set_input(&program, 1, values, TRIAL_BYTES),
                     WEFT_DRIVER_NO_SUCH_PORT);
    ck_assert_int_eq(weft_program_get_output(&program, 0, values, TRIAL_BYTES - 1),
                     WEFT_DRIVER_WRONG_SIZE);
    ck_assert_int_eq(weft_program_start(&program), WEFT_DRIVER_OK);
    ck_assert_uint_eq(flushed_bytes, trial.file->bytes + trial.file->arena_bytes);

    REGISTER(STATUS) = WEFT_STATUS_BUSY;
    ck_assert_int_eq(weft_program_set_input(&program, 0, values, TRIAL_BYTES), WEFT_DRIVER_BUSY);
    ck_assert_int_eq(weft_program_get_output(&program, 0, values, TRIAL_BYTES), WEFT_DRIVER_BUSY);
    ck_assert_int_eq(weft_program_start(&program), WEFT_DRIVER_BUSY);
}
END_TEST

START_TEST(a_wait_ends_at_its_limit_or_with_the_outcome) {
    REGISTER(STATUS) = WEFT_STATUS_BUSY;
    ck_assert_int_eq(weft_device_wait(&device, 2), WEFT_DRIVER_BUSY);
    ck_assert_int_eq(sleeps, 1);
    ck_assert_int_eq(weft_device_wait(&device, WEFT_NO_LIMIT), WEFT_DRIVER_BUS_ERROR);
    ck_assert_uint_eq(REGISTER(STATUS) & WEFT_STATUS_DONE, 0);
    ck_assert_int_eq(weft_device_abort(&device, WEFT_NO_LIMIT), WEFT_DRIVER_BUS_ERROR);
    ck_assert_int_eq(sleeps, 3);
}
END_TEST

START_TEST(a_run_with_a_fault_has_no_output) {
    int8_t values[TRIAL_BYTES];
    memset(placement.arena, 0, placement.arena_bytes);
    ck_assert_int_eq(load(), WEFT_DRIVER_OK);
    ck_assert_int_eq(weft_program_start(&program), WEFT_DRIVER_OK);
    REGISTER(STATUS) = WEFT_STATUS_BUSY;
    ck_assert_int_eq(weft_device_wait(&device, WEFT_NO_LIMIT), WEFT_DRIVER_BUS_ERROR);
    ck_assert_int_eq(weft_program_get_output(&program, 0, values, TRIAL_BYTES),
                     WEFT_DRIVER_BUS_ERROR);
    REGISTER(LIST_ADDRESS) += 0x100000; // the fault was another program's
    ck_assert_int_eq(weft_program_get_output(&program, 0, values, TRIAL_BYTES), WEFT_DRIVER_OK);
}
END_TEST

// Stored programs rely on it.
START_TEST(a_descriptor_is_packed_from_its_first_field_up) {
    uint8_t packed[WEFT_DESCRIPTOR_BYTES];
    weft_pack_descriptor(&(weft_descriptor){.op = 1, .mode = 6, .input_address = 0x87654320},
                         packed);
    ck_assert_mem_eq(packed, "\x09\x32\x54\x76\x08\x00", 6);
}
END_TEST

Suite *weft_test_suite(void) {
    TCase *tests = tcase_create("firmware");
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, a_file_that_is_cut_anywhere_is_refused);
    tcase_add_test(tests, a_change_to_any_word_is_refused);
    tcase_add_test(tests, a_right_checksum_excuses_no_wrong_field);
    tcase_add_test(tests, a_program_must_fit_the_build_and_its_memory);
    tcase_add_test(tests, ports_are_checked_and_left_alone_while_it_runs);
    tcase_add_test(tests, a_wait_ends_at_its_limit_or_with_the_outcome);
    tcase_add_test(tests, a_run_with_a_fault_has_no_output);
    tcase_add_test(tests, a_descriptor_is_packed_from_its_first_field_up);
    Suite *suite = suite_create("firmware");
    suite_add_tcase(suite, tests);
    return suite;
}
