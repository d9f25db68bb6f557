// Comes before Verilator's runtime, so that the RTL's text and its ends reach model.cpp, and never
// abort the process.
#ifndef WEFT_SIM_MODEL_HOOKS_H
#define WEFT_SIM_MODEL_HOOKS_H

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF weft_rtl_print

int weft_rtl_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

#include "harness/sim/model/runtime.h"

// Verilator's own table of points takes longer to fill and to write than a case does to run.
#ifdef WEFT_COVERED
#include <cstring>
#include <string>
#include <type_traits>

#include "verilated_cov.h"
#undef VL_COVER_INSERT
#define VL_COVER_INSERT(context, ...) \
    weft_cover({count32p, filenamep, lineno, column, pagep, weft_cover_comment(__VA_ARGS__)})

// The argument after the key "comment". Newer Verilators add a toggle's bit to the name only there.
template <typename Key, typename Value, typename... Rest>
std::string weft_cover_comment(const Key &key, const Value &value, const Rest &...rest) {
    if constexpr (std::is_array_v<Key> && std::is_convertible_v<Value, const char *>)
        if (strcmp(key, "comment") == 0)
            return value;
    if constexpr (sizeof...(rest) > 0)
        return weft_cover_comment(value, rest...);
    return "";
}

struct weft_cover_point {
    uint32_t *count;
    const char *file;
    int line, column;
    const char *page;
    std::string name;
};
void weft_cover(const weft_cover_point &point);

// The rest is for what fold_coverage.sh writes. Only one thread runs an instance.
#define WEFT_COUNTS reinterpret_cast<uint32_t *>(vlSymsp->__Vcoverage)

// `bits` bits of a signal, each with its last value in `was` and a count from `counter` on.
#define WEFT_TOGGLES(now, now_bit, was, was_bit, bits, counter)                                   \
    if (const uint64_t changed =                                                                  \
            (uint64_t{now} >> (now_bit) ^ uint64_t{was} >> (was_bit)) & ~0ULL >> (64 - (bits))) { \
        (was) ^= changed << (was_bit);                                                            \
        weft_cover_bits(WEFT_COUNTS + (counter), changed);                                        \
    }

[[gnu::noinline]] inline void weft_cover_bits(uint32_t *counts, uint64_t bits) {
    for (; bits; bits &= bits - 1)
        counts[__builtin_ctzll(bits)] = 1;
}

struct weft_cover_row {
    int counter;
    const char *file;
    int line, column;
    const char *page, *name;
};

// The later instances of a module share the counts of its first.
inline void weft_cover_rows(uint32_t *counts, bool first, const weft_cover_row *rows, size_t size) {
    for (const weft_cover_row *row = rows; first && row < rows + size; row++) {
        counts[row->counter] = 0;
        weft_cover(
            {counts + row->counter, row->file, row->line, row->column, row->page, row->name});
    }
}
#endif

#endif
