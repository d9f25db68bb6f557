// Eight lanes of 32 bits, for the loops that sim/roll/vector.c writes. A lane whose mask is clear
// is still worked out, so nothing here may trap, and a read may run up to a vector past an array's
// end.
#ifndef WEFT_SIM_MODEL_LANES_H
#define WEFT_SIM_MODEL_LANES_H

#include <cstdint>
#include <cstring>

// GCC's own names for the instructions: <immintrin.h> alone takes half a second to read.
typedef uint32_t Lanes __attribute__((vector_size(32), aligned(4)));
typedef int32_t SignedLanes __attribute__((vector_size(32)));
typedef char LaneBytes __attribute__((vector_size(32)));
typedef float LaneSigns __attribute__((vector_size(32)));
typedef char SixteenBytes __attribute__((vector_size(16)));
typedef short EightShorts __attribute__((vector_size(16)));
typedef uint64_t TwoWords __attribute__((vector_size(16)));

#define WEFT_INLINE [[gnu::always_inline]] inline

template <typename Vector> WEFT_INLINE Vector bytes_at(const void *place) {
    Vector bytes;
    memcpy(&bytes, place, sizeof bytes);
    return bytes;
}

WEFT_INLINE Lanes load(const uint32_t *cells) {
    return *reinterpret_cast<const Lanes *>(cells);
}
WEFT_INLINE Lanes load(const uint16_t *cells) {
    return Lanes(__builtin_ia32_pmovzxwd256(bytes_at<EightShorts>(cells)));
}
// A write of bytes may change any type, so this one is safe, and outlasts the stores of lanes.
WEFT_INLINE Lanes load(const uint8_t *cells) {
    typedef uint64_t EightBytes __attribute__((aligned(1)));
    const uint64_t bytes = *reinterpret_cast<const EightBytes *>(cells);
    return Lanes(__builtin_ia32_pmovzxbd256(SixteenBytes(TwoWords{bytes, 0})));
}

template <typename Cell> WEFT_INLINE Lanes spread(const Cell *cell) {
    return Lanes{} + uint32_t(*cell);
}

WEFT_INLINE void store(uint32_t *cells, Lanes values) {
    *reinterpret_cast<Lanes *>(cells) = values;
}
template <typename Cell> WEFT_INLINE void store(Cell *cells, Lanes values) {
    constexpr LaneBytes bytes = {0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 8, 12};
    constexpr LaneBytes pairs = {0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0,  0,
                                 0, 0, 0, 0, 0, 1, 4,  5,  8, 9, 12, 13};
    const Lanes halves =
        Lanes(__builtin_ia32_pshufb256(LaneBytes(values), sizeof(Cell) == 1 ? bytes : pairs));
    const Lanes packed =
        __builtin_shuffle(halves, sizeof(Cell) == 1 ? Lanes{0, 4} : Lanes{0, 1, 4, 5});
    memcpy(cells, &packed, 8 * sizeof(Cell));
}

WEFT_INLINE Lanes mask_of(Lanes values) {
    return Lanes(values != 0);
}
WEFT_INLINE bool any(Lanes mask) {
    return __builtin_ia32_movmskps256(LaneSigns(mask)) != 0;
}
WEFT_INLINE Lanes choose(Lanes condition, Lanes chosen, Lanes other) {
    return condition == 0 ? other : chosen;
}
template <typename Cell> WEFT_INLINE void store(Cell *cells, Lanes values, Lanes mask) {
    store(cells, SignedLanes(mask) < 0 ? values : load(cells));
}

template <typename Cell> WEFT_INLINE Lanes gather(const Cell *cells, Lanes places) {
    const Lanes words =
        Lanes(__builtin_ia32_gathersiv8si(SignedLanes{}, reinterpret_cast<const int *>(cells),
                                          SignedLanes(places), ~SignedLanes{}, sizeof(Cell)));
    return words & Cell(~0U);
}

// Each lane has a table of its own.
template <uint32_t Size, typename Cell>
WEFT_INLINE Lanes look_up(const Cell *cells, Lanes tables, Lanes indices) {
    return gather(cells, tables + (indices < Size ? indices : Size - 1));
}

// All lanes share the table.
template <uint32_t Size, typename Cell>
WEFT_INLINE Lanes look_up(const Cell *table, Lanes indices) {
    if constexpr (Size <= 8) {
        return __builtin_shuffle(load(table), indices);
    } else if constexpr (Size <= 32) {
        constexpr uint32_t half = Size > 16 ? 16 : 8;
        return choose(indices & half, look_up<Size - half>(table + half, indices),
                      look_up<half>(table, indices));
    } else {
        return look_up<Size>(table, Lanes{}, indices);
    }
}

WEFT_INLINE Lanes up(Lanes bits, Lanes count) {
    return bits << count;
}
WEFT_INLINE Lanes down(Lanes bits, Lanes count) {
    return bits >> count;
}
#define WEFT_COMPARISON(name, sign)            \
    WEFT_INLINE Lanes name(Lanes a, Lanes b) { \
        return Lanes(a sign b) & 1;            \
    }
WEFT_COMPARISON(equal, ==)
WEFT_COMPARISON(unequal, !=)
WEFT_COMPARISON(below, <)
WEFT_COMPARISON(above, >)
WEFT_COMPARISON(at_most, <=)
WEFT_COMPARISON(at_least, >=)

WEFT_INLINE Lanes lanes_VL_COUNTONES_I(Lanes bits) {
    constexpr LaneBytes ones = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
                                0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const Lanes counts = Lanes(__builtin_ia32_pshufb256(ones, LaneBytes(bits & 0x0f0f0f0f))) +
                         Lanes(__builtin_ia32_pshufb256(ones, LaneBytes(bits >> 4 & 0x0f0f0f0f)));
    return counts * 0x01010101 >> 24;
}
WEFT_INLINE Lanes lanes_VL_EXTENDS_II(int, int width, Lanes bits) {
    return Lanes(SignedLanes(bits << (32 - width)) >> (32 - width));
}
WEFT_INLINE Lanes lanes_VL_SHIFTL_III(int, int, int, Lanes bits, Lanes count) {
    return Lanes(__builtin_ia32_psllv8si(SignedLanes(bits), SignedLanes(count))); // 0 from 32 on
}
WEFT_INLINE Lanes lanes_VL_SHIFTR_III(int, int, int, Lanes bits, Lanes count) {
    return Lanes(__builtin_ia32_psrlv8si(SignedLanes(bits), SignedLanes(count)));
}
WEFT_INLINE Lanes lanes_VL_MULS_III(int width, Lanes a, Lanes b) {
    return lanes_VL_EXTENDS_II(32, width, a) * lanes_VL_EXTENDS_II(32, width, b);
}

#endif
