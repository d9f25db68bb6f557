// Each common bit, lowest first and one in each cycle; or a single 0, if there is none.
#include <weft_block.h>

void weft_reference(weft_round *round) {
    uint64_t common = (uint64_t)(round->get(round, "in", "a", 0) & round->get(round, "in", "b", 0));
    do {
        round->put(round, "out", "match", (int64_t)(common & -common));
        round->send(round, "out");
        round->cycles(round, 1);
        common &= common - 1;
    } while (common);
    round->end(round, "out");
}
