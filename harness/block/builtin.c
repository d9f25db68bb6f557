#include "harness/block/builtin.h"

#include "harness/base/words.h"

const weft_builtin *weft_find_builtin(const char *name, weft_error *error) {
    static const weft_builtin *const operations[] = {
        &weft_dot_builtin,     &weft_intersect_builtin,   &weft_union_builtin,
        &weft_project_builtin, &weft_split_equal_builtin, &weft_requantise_builtin};
    enum { OPERATIONS = sizeof operations / sizeof(weft_builtin *) };
    const weft_builtin *all[OPERATIONS + WEFT_FORMAT_COUNT];
    const char *names[OPERATIONS + WEFT_FORMAT_COUNT + 2] = {0};
    for (int index = 0; index < OPERATIONS + WEFT_FORMAT_COUNT; index++) {
        all[index] = index < OPERATIONS ? operations[index]
                                        : weft_decoder_builtin((weft_format)(index - OPERATIONS));
        names[index] = all[index]->name;
    }
    const int index = weft_word_index(name, names);
    if (index >= 0)
        return all[index];
    names[OPERATIONS + WEFT_FORMAT_COUNT] = "FILE.c";
    weft_fail_unknown(error, "reference", name, names);
    return NULL;
}
