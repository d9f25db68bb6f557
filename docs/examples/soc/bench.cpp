// Clocks the system, and is the terminal at the other end of its UART.
#include <cstdio>

#include "Vsoc.h"

namespace {

constexpr int reset_cycles = 4;
constexpr long most_cycles = 200'000'000;

class Terminal {
  public:
    // It looks at the middle of each bit.
    void listen(bool line) {
        if (cycle_ == 0 && line)
            return;
        const int bit = cycle_ / UART_BIT_CYCLES;
        if (cycle_++ % UART_BIT_CYCLES != UART_BIT_CYCLES / 2 || bit == 0)
            return;
        if (bit <= 8) {
            byte_ |= line << (bit - 1);
            return;
        }
        putchar(byte_);
        fflush(stdout);
        cycle_ = byte_ = 0;
    }

  private:
    int cycle_ = 0, byte_ = 0;
};

} // namespace

int main(int argc, char **argv) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    context.assertOn(false); // they promise nothing before the first reset
    Vsoc soc(&context);
    Terminal terminal;
    for (long cycle = 0; cycle < most_cycles; cycle++) {
        soc.rst_ni = cycle >= reset_cycles;
        for (const int level : {0, 1}) {
            soc.clk_i = level;
            soc.eval();
        }
        if (!soc.rst_ni)
            continue;
        context.assertOn(true);
        terminal.listen(soc.uart_o);
        if (soc.exited_o)
            return soc.exit_status_o;
        if (soc.trapped_o) {
            fprintf(stderr, "the core has trapped in cycle %ld\n", cycle);
            return 1;
        }
    }
    fprintf(stderr, "the firmware has not ended in %ld cycles\n", most_cycles);
    return 1;
}
