#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

// clang-format off
static const char *const numbers[] = {
    "0", "1", "2", "3", "-1", "17", "64", "65", "128", "256", "-129", "65536", "2147483647",
    "2147483648", "4294967296", "4611686018427387904", "9223372036854775807",
    "-9223372036854775808", "0.5", "1e-30", "1e-320", "1e30", "1e308", "-1e308"};
static const char *const other_values[] = {
    "null", "true", "false", "\"\"", "\"<%s&\\\"\\n\"", "[]", "{}", "[[]]", "[{}]", "[0]"};
// clang-format on

#define PICK(list, seed) (list)[(size_t)rand_r(seed) % (sizeof(list) / sizeof *(list))]

size_t mutate_number(uint8_t *bytes, size_t count, size_t most, unsigned seed) {
    size_t start = count ? (size_t)rand_r(&seed) % count : 0;
    while (start < count && !isdigit(bytes[start]))
        start++;
    size_t end = start;
    while (end < count && (isdigit(bytes[end]) || bytes[end] == '.'))
        end++;
    const char *number = PICK(numbers, &seed);
    const size_t length = strlen(number), total = start + length + count - end;
    if (start == end || total > most)
        return 0;
    memmove(bytes + start + length, bytes + end, count - end);
    for (size_t index = 0; index < length; index++)
        bytes[start + index] = (uint8_t)number[index];
    return total;
}

typedef struct {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} member;

// Each member is as likely as any other to be left in `picked`.
static void pick_member(json_t *parent, member *picked, int *seen, unsigned *seed) {
    member next = {.parent = parent};
    json_object_foreach(parent, next.key, next.value) {
        if (rand_r(seed) % ++*seen == 0)
            *picked = next;
        pick_member(next.value, picked, seen, seed);
    }
    json_array_foreach(parent, next.index, next.value) {
        if (rand_r(seed) % ++*seen == 0)
            *picked = next;
        pick_member(next.value, picked, seen, seed);
    }
}

// NULL stands for leaving the member out.
static json_t *replacement(json_t *root, const json_t *old, unsigned *seed) {
    member other = {0};
    const int choice = rand_r(seed) % 8;
    if (choice == 0)
        return NULL;
    if (choice == 1) {
        pick_member(root, &other, &(int){0}, seed);
        return json_deep_copy(other.value);
    }
    if (json_is_boolean(old))
        return json_boolean(json_is_false(old));
    const bool is_number = choice == 2 || (choice > 3 && json_is_number(old));
    return json_loads(is_number ? PICK(numbers, seed) : PICK(other_values, seed), JSON_DECODE_ANY,
                      NULL);
}

size_t mutate_json(uint8_t *bytes, size_t count, size_t most, unsigned seed) {
    json_t *root = json_loadb((const char *)bytes, count, 0, NULL);
    member picked = {0};
    pick_member(root, &picked, &(int){0}, &seed);
    json_t *value = picked.value ? replacement(root, picked.value, &seed) : NULL;
    if (picked.key && value)
        json_object_set_new(picked.parent, picked.key, value);
    else if (picked.key)
        json_object_del(picked.parent, picked.key);
    else if (value)
        json_array_set_new(picked.parent, picked.index, value);
    else
        json_array_remove(picked.parent, picked.index);
    const size_t total = json_dumpb(root, (char *)bytes, most, JSON_COMPACT);
    json_decref(root);
    return total <= most ? total : 0;
}
