// Items leave in order, one in each cycle, and a cycle after they enter.
#include <weft_block.h>

void weft_reference(weft_round *round) {
    round->put(round, "out", "data", round->get(round, "in", "data", 0));
    round->send(round, "out");
    round->cycles(round, 1 + (round->index == 0));
}
