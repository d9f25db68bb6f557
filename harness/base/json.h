// Short ways to build and to read Jansson's values.
#ifndef WEFT_BASE_JSON_H
#define WEFT_BASE_JSON_H

#include <jansson.h>
#include <stdint.h>

// These take over both values, and free them if either is NULL, so that calls can be chained. Like
// all that build a value, they return NULL without memory.
json_t *weft_json_with(json_t *object, const char *key, json_t *value);
json_t *weft_json_with_item(json_t *array, json_t *value);
json_t *weft_json_with_all(json_t *object, json_t *keys);

// JSON's null unless it is finite.
json_t *weft_json_real(double value);
// A file's name may hold any bytes, and JSON only UTF-8.
json_t *weft_json_text(const char *bytes);
json_t *weft_json_hash(uint64_t hash);

// `path` is such as "bytes.read". NULL, 0 or "" unless such a value stands there.
json_t *weft_value_at(const json_t *object, const char *path);
json_int_t weft_integer_at(const json_t *object, const char *path);
const char *weft_text_at(const json_t *object, const char *path);

#endif
