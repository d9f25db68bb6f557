// What dot.sv should take for one pair of fibers. Weft checks both figures exactly.
#include <weft_block.h>

void weft_reference(weft_round *round) {
    const int64_t a = round->length(round, "a"), b = round->length(round, "b");
    int64_t matches = 0;
    for (int64_t i = 0, j = 0; i < a && j < b;) {
        const int64_t lead =
            round->get(round, "a", "coordinate", i) - round->get(round, "b", "coordinate", j);
        matches += lead == 0;
        i += lead <= 0;
        j += lead >= 0;
    }
    // A cycle takes one element, or two that match. One more takes both ends.
    round->cycles(round, a + b - matches + 1);
    // The sum's clock rises to add a product, and to clear the sum.
    round->edges_always(round, "clk_sum", matches + 1);
}
