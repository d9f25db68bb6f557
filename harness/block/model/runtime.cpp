// All of interface.h that is the same for every design, with the smaller parts of Verilator's
// runtime.
#include "hooks.h"

#include <cstdarg>
#include <cstring>
#include <utility>

// NOLINTBEGIN(bugprone-suspicious-include): in one unit, the headers are read once
#include "verilated_threads.cpp"
#include "verilated_vcd_c.cpp"
// NOLINTEND(bugprone-suspicious-include)

namespace {

// Thrown, because Verilator's loops rely on a fatal error not returning.
struct Stop {};

struct Trace final : VerilatedVcdFile {
    explicit Trace(weft_trace_sink to) : sink(to) {}
    bool open(const std::string &) override {
        return true;
    }
    void close() override {}
    ssize_t write(const char *bytes, ssize_t count) override {
        sink.write(sink.context, bytes, count);
        return count;
    }

    weft_trace_sink sink;
    VerilatedVcdC vcd{this};
};

struct Instance {
    VerilatedContext context;
    std::unique_ptr<Trace> trace;
    std::string why; // $error and $fatal print their message, and then call $stop
    bool echoes = false, has_started = false, is_strict = false;
};

Instance *running;

[[noreturn]] void stop(const char *file, int line, const char *what) {
    if (running->why.empty())
        running->why = std::string(file) + ":" + std::to_string(line) + ": " + what;
    throw Stop{};
}

weft_block_pins open_design(uint64_t seed, weft_trace_sink sink, bool echoes) {
    running = new Instance;
    running->echoes = echoes;
    VerilatedContext &context = running->context;
    context.threads(1);
    context.timeunit(-9);
    context.timeprecision(-9);
    context.commandArgs(0, static_cast<const char **>(nullptr)); // for $test$plusargs
    context.randReset(2);
    context.randSeed(static_cast<int>(seed % INT32_MAX) + 1); // 0 would not repeat
    context.traceEverOn(sink.write);
    if (sink.write)
        running->trace = std::make_unique<Trace>(sink);
    const weft_block_pins pins =
        weft_create_design(&context, sink.write ? &running->trace->vcd : nullptr);
    if (sink.write)
        running->trace->vcd.open("");
    return pins;
}

// The first eval() runs the `initial` blocks together with logic that still has random inputs. So
// they run once before, alone and in silence, where a $fatal can only be meant.
void try_initial_blocks() {
    const bool echoes = std::exchange(running->echoes, false);
    running->has_started = running->is_strict = true;
    weft_run_initial_blocks();
    running->echoes = echoes;
}

const char *settle(uint64_t time, bool is_reset_done) try {
    running->context.time(time);
    if (!running->has_started)
        try_initial_blocks();
    running->is_strict = is_reset_done;
    weft_settle_design();
    return nullptr;
} catch (const Stop &) {
    return running->why.c_str();
}

void dump() {
    if (running->trace)
        running->trace->vcd.dump(running->context.time());
}

void close_design() {
    running->trace.reset();
    weft_delete_design();
    delete std::exchange(running, nullptr);
}

} // namespace

extern "C" __attribute__((visibility("default")))
const weft_block_model weft_block_model_exports = {open_design, settle, dump, close_design};

int weft_rtl_print(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (const char *mark : {"] %Error: ", "] %Fatal: "}) {
        if (const char *found = strstr(text, mark)) {
            found += strlen(mark);
            running->why.assign(found, strcspn(found, "\n"));
            return length;
        }
    }
    if (strstr(text, "$readmem file not found")) {
        running->why.assign(text, strcspn(text, "\n"));
        throw Stop{};
    }
    if (running && running->echoes)
        fputs(text, stderr);
    return length;
}

void vl_stop(const char *file, int line, const char *) {
    if (running->is_strict)
        stop(file, line, "$stop");
    running->why.clear();
}

void vl_finish(const char *file, int line, const char *) {
    if (running->is_strict)
        stop(file, line, "$finish");
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
    if (strstr(message, "did not converge"))
        running->why = "the design does not settle: it has a combinational loop";
    stop(file, line, message);
}
