// Prints the design's digest in each cycle. Inputs often stay, so that parts fall asleep.
#include <cstdio>
#include <random>

#include "Vweft.h"

int main() {
    VerilatedContext context;
    context.randReset(2);
    context.randSeed(1);
    Vweft top(&context);
    std::mt19937 random(1);
    for (int cycle = 0; cycle < 20000; cycle++) {
        top.clear_i = cycle % 1000 < 3;
        if (random() % 4 == 0)
            top.data_i = random();
        if (random() % 8 == 0)
            top.mode_i = random() % 3 == 0 ? 0 : random();
        for (const bool level : {false, true}) {
            top.clk_i = level;
            top.eval();
        }
        printf("%08x\n", top.digest_o);
    }
}
