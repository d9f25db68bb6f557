// How the parts that sim/roll/sleep.c writes find out whether they have changed a variable.
#ifndef WEFT_SIM_MODEL_CHANGES_H
#define WEFT_SIM_MODEL_CHANGES_H

#include <cstdint>
#include <cstring>
#include <type_traits>

typedef uint64_t FourWords __attribute__((vector_size(32)));

template <int Bytes>
using WidestWithin = std::conditional_t<
    (Bytes >= 32), FourWords,
    std::conditional_t<(Bytes >= 8), uint64_t,
                       std::conditional_t<(Bytes >= 4), uint32_t,
                                          std::conditional_t<(Bytes >= 2), uint16_t, uint8_t>>>>;

// The last piece may overlap the one before.
template <int Bytes> struct Copy {
    using Piece = WidestWithin<Bytes>;
    static constexpr int count = (Bytes + sizeof(Piece) - 1) / sizeof(Piece);
    Piece pieces[count];
};

template <int Bytes>
[[gnu::always_inline]] inline Copy<Bytes> copy_of(const void *store, int offset) {
    Copy<Bytes> copy;
    constexpr int size = sizeof *copy.pieces;
    const char *first = static_cast<const char *>(store) + offset;
#pragma GCC unroll 64
    for (int i = 0; i < copy.count; i++) {
        typename Copy<Bytes>::Piece piece;
        memcpy(&piece, first + (i < copy.count - 1 ? i * size : Bytes - size), size);
        copy.pieces[i] = piece;
    }
    return copy;
}

// Counted from the least significant.
[[gnu::always_inline]] inline uint8_t byte_of(const uint64_t *words, int index) {
    constexpr int turn = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 : 0;
    return reinterpret_cast<const uint8_t *>(words)[index ^ turn];
}

struct Changes {
    uint64_t bits = 0;

    [[gnu::always_inline]] void add(uint64_t more) {
        bits |= more;
    }
    template <int Bytes>
    [[gnu::always_inline]] void add(const Copy<Bytes> &before, const Copy<Bytes> &after) {
        if (Bytes > 64 && bits != 0)
            return;
        typename Copy<Bytes>::Piece flipped = {};
#pragma GCC unroll 64
        for (int i = 0; i < before.count; i++)
            flipped |= before.pieces[i] ^ after.pieces[i];
        if constexpr (Bytes < 32) {
            bits |= flipped;
        } else {
#ifdef __AVX2__
            typedef long long Words __attribute__((vector_size(32)));
            bits |= !__builtin_ia32_ptestz256(Words(flipped), Words(flipped));
#else
            bits |= flipped[0] | flipped[1] | flipped[2] | flipped[3];
#endif
        }
    }
    [[gnu::always_inline]] uint64_t mask() const {
        return -uint64_t(bits != 0);
    }
};

#endif
