// The product at each coordinate that both fibers have.
#include <weft_block.h>

void weft_reference(weft_round *round) {
    const int64_t a = round->length(round, "a"), b = round->length(round, "b");
    int64_t matches = 0;
    for (int64_t i = 0, j = 0; i < a && j < b;) {
        const int64_t at = round->get(round, "a", "coordinate", i);
        const int64_t lead = at - round->get(round, "b", "coordinate", j);
        if (lead == 0) {
            round->put(round, "out", "coordinate", at);
            round->put(round, "out", "product",
                       round->get(round, "a", "payload", i) * round->get(round, "b", "payload", j));
            round->send(round, "out");
            matches++;
        }
        i += lead <= 0;
        j += lead >= 0;
    }
    round->end(round, "out");

    // The output's register adds one cycle to the whole case.
    round->cycles(round, a + b - matches + 1 + (round->index == 0));
    round->edges_always(round, "clk_out", matches + 1);
}
