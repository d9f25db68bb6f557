// Runs the person detector on one picture, and says on the UART what it sees.
#include "docs/examples/soc/board.h"
#include "harness/firmware/program.h"

enum { SIDE = 96 };
enum { NO_PERSON, PERSON, CLASSES };

static void print(const char *text) {
    while (*text)
        board_uart = (uint8_t)*text++;
}

static void print_number(int64_t number) {
    if (number < 0)
        print("-");
    char digits[21], *first = digits + sizeof digits;
    *--first = '\0';
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number; rest || !*first;
         rest /= 10)
        *--first = (char)('0' + rest % 10);
    print(first);
}

// This core keeps its accesses in order and has no cache, so the compiler alone must be told.
static uint32_t read_register(void *context, uint32_t offset) {
    (void)context;
    const uint32_t value = board_weft[offset / sizeof value];
    __asm__ volatile("" ::: "memory");
    return value;
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    __asm__ volatile("" ::: "memory");
    board_weft[offset / sizeof value] = value;
}

static void await_interrupt(void *context) {
    (void)context;
    board_wait_for_interrupt();
}

static const weft_device device = {
    .read = read_register, .write = write_register, .sleep = await_interrupt};

static uint32_t image_word(int offset) {
    const uint8_t *bytes = image_start + offset;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// A BMP file has its rows from the bottom up. This model takes their bytes as int8, unchanged.
static bool read_picture(int8_t pixels[SIDE][SIDE]) {
    enum { PIXELS_AT = 10, WIDTH = 18, HEIGHT = 22, PLANES_AND_BITS = 26, COMPRESSION = 30 };
    const uint32_t bytes = (uint32_t)(image_end - image_start);
    if (bytes < SIDE * SIDE || image_start[0] != 'B' || image_start[1] != 'M' ||
        image_word(WIDTH) != SIDE || image_word(HEIGHT) != SIDE ||
        image_word(PLANES_AND_BITS) != (1 | 8 << 16) || image_word(COMPRESSION) != 0 ||
        image_word(PIXELS_AT) > bytes - SIDE * SIDE)
        return false;
    const uint8_t *next = image_start + image_word(PIXELS_AT);
    for (int row = SIDE - 1; row >= 0; row--)
        for (int column = 0; column < SIDE; column++)
            pixels[row][column] = (int8_t)*next++;
    return true;
}

static bool succeeds(weft_driver_status status) {
    if (status == WEFT_DRIVER_OK)
        return true;
    print("weft: ");
    print(weft_driver_status_text(status));
    print("\n");
    return false;
}

static bool classify(const int8_t *pixels, int8_t *scores) {
    const weft_placement placement = {
        .file = program_start,
        .file_address = (uint32_t)(uintptr_t)program_start,
        .file_bytes = (uint32_t)(program_end - program_start),
        .arena = arena_start,
        .arena_address = (uint32_t)(uintptr_t)arena_start,
        .arena_bytes = (uint32_t)(arena_end - arena_start),
    };
    weft_loaded_program program;
    return succeeds(weft_device_open(&device)) &&
           succeeds(weft_program_load(&program, &device, &placement)) &&
           succeeds(weft_program_set_input(&program, 0, pixels, SIDE * SIDE)) &&
           succeeds(weft_program_start(&program)) &&
           succeeds(weft_device_wait(&device, WEFT_NO_LIMIT)) &&
           succeeds(weft_program_get_output(&program, 0, scores, CLASSES));
}

int main(void) {
    int8_t pixels[SIDE][SIDE], scores[CLASSES];
    if (!read_picture(pixels)) {
        print("the picture must be an uncompressed BMP file of 96 x 96 grey bytes\n");
        return 1;
    }
    if (!classify((const int8_t *)pixels, scores))
        return 1;
    print_number(weft_device_position(&device));
    print(" jobs in ");
    print_number((int64_t)weft_device_counter(&device, WEFT_COUNTER_CYCLES));
    print(" cycles\nperson ");
    print_number(scores[PERSON]);
    print(", no person ");
    print_number(scores[NO_PERSON]);
    print(scores[PERSON] > scores[NO_PERSON] ? "\nA person is in the picture.\n"
                                             : "\nNo person is in the picture.\n");
    return 0;
}
