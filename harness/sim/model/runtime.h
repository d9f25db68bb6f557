// Quicker forms of a few parts of Verilator 5.006's runtime. Above all, it keeps a bool for each
// clock and visits them one by one, several times a cycle. With a clock for each PE that shows, so
// the class here works on words.
#ifndef WEFT_SIM_MODEL_RUNTIME_H
#define WEFT_SIM_MODEL_RUNTIME_H

#include "verilated_config.h"

#if VERILATOR_VERSION_INTEGER == 5006000
#define VlTriggerVec VlTriggerVecOfBools
#define VL_COUNTONES_I VL_COUNTONES_BY_SHIFTS
#define VL_EXTENDS_II VL_EXTENDS_BY_MASKS
#define VL_ZERO_W VL_ZERO_BY_A_LOOP
#include "verilated.h"
#undef VlTriggerVec
#undef VL_COUNTONES_I
#undef VL_EXTENDS_II
#undef VL_ZERO_W

[[gnu::always_inline]] inline IData VL_COUNTONES_I(IData bits) {
    return __builtin_popcount(bits);
}
[[gnu::always_inline]] inline IData VL_EXTENDS_II(int, int width, IData bits) {
    return int32_t(bits << (32 - width)) >> (32 - width);
}
[[gnu::always_inline]] inline WDataOutP VL_ZERO_W(int width, WDataOutP words) {
    return WDataOutP(__builtin_memset(words, 0, sizeof *words * VL_WORDS_I(width)));
}

template <size_t Clocks> class VlTriggerVec final {
  public:
    [[gnu::always_inline]] unsigned char &at(size_t clock) {
        return reinterpret_cast<unsigned char *>(words)[clock];
    }
    [[gnu::always_inline]] unsigned char &operator[](size_t clock) {
        return at(clock);
    }
    bool any() const {
        uint64_t set = 0;
#pragma GCC unroll 64
        for (uint64_t word : words)
            set |= word;
        return set != 0;
    }
    void clear() {
        *this = {};
    }
    void set(const VlTriggerVec &other) {
        for (size_t i = 0; i < std::size(words); i++)
            words[i] |= other.words[i];
    }
    void andNot(const VlTriggerVec &a, const VlTriggerVec &b) {
        for (size_t i = 0; i < std::size(words); i++)
            words[i] = a.words[i] & ~b.words[i];
    }

  private:
    uint64_t words[(Clocks + 7) / 8] = {};
};
#endif

#endif
