// Puts the Verilated design behind interface.h.
#include "harness/sim/model/hooks.h"
#include "harness/sim/model/interface.h"

#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "Vweft.h"
#include "verilated_syms.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif
#ifdef WEFT_COVERED
#include "harness/sim/model/coverage.h"
#endif

namespace {

constexpr uint64_t cycle_ns = WEFT_CYCLE_NS;

// Thrown, because Verilator's loops rely on a fatal error not returning.
struct Stop {
    std::string why;
};

// $error and $fatal print their message, and then call $stop.
thread_local std::string assertion_text;
// The first clock edge still sees the random contents, about which assertions promise nothing.
thread_local bool at_first_edge;
thread_local const weft_instance *stepping;

[[noreturn]] void stop(const char *file, int line, const char *what) {
    std::string why = std::move(assertion_text);
    assertion_text.clear();
    throw Stop{why.empty() ? std::string(file) + ":" + std::to_string(line) + ": " + what : why};
}

#if VM_TRACE
struct Trace final : VerilatedVcdFile {
    explicit Trace(FILE *wave) : stream(wave) {}
    bool open(const std::string &) override {
        return true;
    }
    void close() override {}
    ssize_t write(const char *bytes, ssize_t count) override {
        fwrite(bytes, 1, count, stream);
        return count;
    }

    FILE *stream;
    VerilatedVcdC vcd{this};
};
#endif

// By the indices in an instance's path: its one index, or a PE's number from those of two loops,
// one directly within the other. -1 for any other path.
int place_of(const char *path, int wanted) {
    int outer = 0, inner = 0;
    if (std::count(path, path + strlen(path), '[') != wanted ||
        sscanf(path, "%*[^[][%d].%*[^.[][%d]", &outer, &inner) != wanted)
        return -1;
    if (wanted == 1)
        return outer;
    return outer < WEFT_ROWS && inner < WEFT_COLUMNS ? outer * WEFT_COLUMNS + inner : -1;
}

std::vector<weft_gate_monitor> find_gates(VerilatedContext &context) {
    std::vector<weft_gate_monitor> gates;
    for (const auto &[path, scope] : *context.scopeNameMap()) {
        if (strcmp(scope->identifier(), "u_edge_counter") != 0)
            continue;
        const VerilatedScope &counter = *scope;
        const auto half = [&counter](const char *name) {
            return static_cast<const uint32_t *>(counter.varFind(name)->datap());
        };
        gates.push_back({path,
                         place_of(path, 2),
                         {half("edges_low"), half("edges_high")},
                         {half("signature_low"), half("signature_high")}});
    }
    return gates;
}

void drive(Vweft &top, const weft_pins_in &in) {
    top.next_rst_ni = !in.reset;

    const weft_axi_request &control = in.control;
    top.next_s_axil_awvalid = control.aw.valid;
    top.next_s_axil_awaddr = control.aw.addr;
    top.next_s_axil_wvalid = control.w.valid;
    top.next_s_axil_wstrb = control.w.strb;
    memcpy(&top.next_s_axil_wdata, control.w.data, sizeof top.next_s_axil_wdata);
    top.next_s_axil_bready = control.bready;
    top.next_s_axil_arvalid = control.ar.valid;
    top.next_s_axil_araddr = control.ar.addr;
    top.next_s_axil_rready = control.rready;

    const weft_axi_response &memory = in.memory;
    top.next_m_axi_arready = memory.arready;
    top.next_m_axi_awready = memory.awready;
    top.next_m_axi_wready = memory.wready;
    top.next_m_axi_rvalid = memory.r.valid;
    top.next_m_axi_rid = memory.r.id;
    top.next_m_axi_rresp = memory.r.resp;
    top.next_m_axi_rlast = memory.r.last;
    if (memory.r.valid)
        memcpy(&top.next_m_axi_rdata, memory.r.data, sizeof top.next_m_axi_rdata);
    top.next_m_axi_bvalid = memory.b.valid;
    top.next_m_axi_bid = memory.b.id;
    top.next_m_axi_bresp = memory.b.resp;
}

void sample(const Vweft &top, weft_pins_out &out) {
    out.irq = top.irq_o;
    out.busy = top.busy_o;

    weft_axi_response &control = out.control;
    control.arready = top.s_axil_arready;
    control.awready = top.s_axil_awready;
    control.wready = top.s_axil_wready;
    control.b.valid = top.s_axil_bvalid;
    control.b.resp = top.s_axil_bresp;
    control.r.valid = top.s_axil_rvalid;
    control.r.resp = top.s_axil_rresp;
    memcpy(control.r.data, &top.s_axil_rdata, sizeof top.s_axil_rdata);

    weft_axi_request &memory = out.memory;
    memory.rready = top.m_axi_rready;
    memory.bready = top.m_axi_bready;
    if ((memory.ar.valid = top.m_axi_arvalid)) {
        memory.ar.id = top.m_axi_arid;
        memory.ar.addr = top.m_axi_araddr;
        memory.ar.len = top.m_axi_arlen;
        memory.ar.size = top.m_axi_arsize;
        memory.ar.burst = top.m_axi_arburst;
    }
    if ((memory.aw.valid = top.m_axi_awvalid)) {
        memory.aw.id = top.m_axi_awid;
        memory.aw.addr = top.m_axi_awaddr;
        memory.aw.len = top.m_axi_awlen;
        memory.aw.size = top.m_axi_awsize;
        memory.aw.burst = top.m_axi_awburst;
    }
    if ((memory.w.valid = top.m_axi_wvalid)) {
        memory.w.strb = top.m_axi_wstrb;
        memory.w.last = top.m_axi_wlast;
        memcpy(memory.w.data, &top.m_axi_wdata, sizeof top.m_axi_wdata);
    }
}

} // namespace

struct weft_instance {
    VerilatedContext context;
    std::unique_ptr<Vweft> top;
#if VM_TRACE
    std::unique_ptr<Trace> trace;
#endif
#ifdef WEFT_COVERED
    Coverage coverage;
#endif
    std::vector<weft_gate_monitor> gates;
    bool powered = false, dumping = false;
    uint64_t cycle = 0;
    int64_t job_cycle = -1; // the one that the present clock edge ends; -1 outside a job
    std::string failure;
    weft_probe_listener *listener = nullptr;
    const void *listener_context = nullptr;

    void dump() {
#if VM_TRACE
        if (dumping && trace)
            trace->vcd.dump(context.time());
#endif
    }

    void set_clock(bool level) {
        context.time(cycle * cycle_ns + (level ? 0 : cycle_ns / 2));
        top->clk_i = level;
        top->eval();
        dump();
    }

    void rise() {
        cycle++;
        job_cycle = powered && top->busy_o ? job_cycle + 1 : -1;
        set_clock(true);
    }

    void power_up() {
        at_first_edge = false;
        set_clock(false); // runs the `initial` blocks
        at_first_edge = true;
        rise();
        at_first_edge = false;
        assertion_text.clear();
        powered = true;
#ifdef WEFT_COVERED
        coverage.forget_toggles();
#endif
    }
};

namespace {

weft_instance *create(uint64_t seed, [[maybe_unused]] weft_dump dump) try {
    // Seeding one context restarts the random numbers of every thread.
    static std::mutex seeding;
    const std::lock_guard<std::mutex> lock(seeding);

    auto instance = std::make_unique<weft_instance>();
    instance->context.threads(1);
#ifdef WEFT_COVERED
    instance->context.randReset(0); // overwriting a random bit must not pass for a toggle
#else
    instance->context.randReset(2);
#endif
    instance->context.randSeed(static_cast<int>(seed % INT32_MAX) + 1); // 0 would not repeat
    instance->context.traceEverOn(VM_TRACE);
    instance->top = std::make_unique<Vweft>(&instance->context);
    instance->gates = find_gates(instance->context);
#if VM_TRACE
    if (dump.stream) {
        instance->trace = std::make_unique<Trace>(dump.stream);
        for (auto root = dump.roots; root && *root; root++)
            instance->trace->vcd.dumpvars(INT32_MAX, *root);
        instance->top->trace(&instance->trace->vcd, INT32_MAX);
        instance->trace->vcd.open("");
    }
#endif
    return instance.release();
} catch (const std::bad_alloc &) {
    return nullptr;
}

void destroy(weft_instance *instance) {
#ifdef WEFT_COVERED
    instance->coverage.save();
#endif
    delete instance;
}

const char *step(weft_instance *instance, const weft_pins_in *in, weft_pins_out *out) try {
    stepping = instance;
    drive(*instance->top, *in);
    if (!instance->powered)
        instance->power_up();
    else
        instance->rise();
    instance->set_clock(false);
    sample(*instance->top, *out);
    return nullptr;
} catch (Stop &stopped) {
    instance->failure = std::move(stopped.why);
    return instance->failure.c_str();
}

const weft_gate_monitor *gates(const weft_instance *instance, int *count) {
    *count = static_cast<int>(instance->gates.size());
    return instance->gates.data();
}

weft_list_monitor list(weft_instance *instance) {
    for (const auto &[path, scope] : *instance->context.scopeNameMap())
        if (strcmp(scope->identifier(), "u_list_monitor") == 0)
            return {static_cast<const uint8_t *>(scope->varFind("running")->datap()),
                    static_cast<const uint64_t *>(scope->varFind("counts")->datap())};
    return {};
}

void start_trace(weft_instance *instance, uint64_t cycle) {
    instance->cycle = cycle;
    instance->context.time(cycle * cycle_ns);
    instance->dumping = true;
    instance->dump();
}

void stop_trace(weft_instance *instance) {
    instance->dumping = false;
}

void listen(weft_instance *instance, weft_probe_listener *listener, const void *context) {
    instance->listener = listener;
    instance->listener_context = context;
}

} // namespace

extern "C" void weft_probe(int kind, int place, long long at, long long value) {
    if (stepping->listener && stepping->job_cycle >= 0)
        stepping->listener(stepping->listener_context, stepping->job_cycle, kind, place, at, value);
}

extern "C" int weft_place(const char *path, int indices) {
    return place_of(path, indices);
}

extern "C" __attribute__((visibility("default"))) const weft_model_interface weft_model_exports = {
    sizeof(weft_pins_in) + sizeof(weft_pins_out),
    create,
    destroy,
    step,
    gates,
    list,
    start_trace,
    stop_trace,
    listen,
};

// The RTL's $display goes to standard error, to stay out of the reports.
int weft_rtl_print(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (const char *mark : {"] %Error: ", "] %Fatal: "}) {
        if (const char *found = strstr(text, mark)) {
            found += strlen(mark);
            assertion_text.assign(found, strcspn(found, "\n"));
            return length;
        }
    }
    fputs(text, stderr);
    return length;
}

void vl_stop(const char *file, int line, const char *) {
    if (!at_first_edge)
        stop(file, line, "$stop");
}

void vl_finish(const char *file, int line, const char *) {
    stop(file, line, "$finish");
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
    stop(file, line, message);
}
