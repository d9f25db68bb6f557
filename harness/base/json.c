#include "harness/base/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *unless_failed(json_t *value, int failure) {
    if (!failure)
        return value;
    json_decref(value);
    return NULL;
}

json_t *weft_json_with(json_t *object, const char *key, json_t *value) {
    return unless_failed(object, json_object_set_new(object, key, value));
}

json_t *weft_json_with_item(json_t *array, json_t *value) {
    return unless_failed(array, json_array_append_new(array, value));
}

json_t *weft_json_with_all(json_t *object, json_t *keys) {
    return unless_failed(object, json_object_update_new(object, keys));
}

json_t *weft_json_real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *weft_json_text(const char *bytes) {
    json_t *string = json_string(bytes);
    char *ascii = string ? NULL : strdup(bytes);
    if (!ascii)
        return string;
    for (char *byte = ascii; *byte; byte++)
        if (*byte & 0x80)
            *byte = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *weft_json_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

json_t *weft_value_at(const json_t *object, const char *path) {
    const char *dot = strchr(path, '.');
    if (!dot)
        return json_object_get(object, path);
    return weft_value_at(json_object_getn(object, path, (size_t)(dot - path)), dot + 1);
}

json_int_t weft_integer_at(const json_t *object, const char *path) {
    return json_integer_value(weft_value_at(object, path));
}

const char *weft_text_at(const json_t *object, const char *path) {
    const char *text = json_string_value(weft_value_at(object, path));
    return text ? text : "";
}
