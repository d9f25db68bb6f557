#include "tests/e2e/faulty_rtl.h"

#include <stdlib.h>

#include "tests/e2e/shell.h"

typedef struct {
    const char *unit;
    const char *file, *find, *replace; // ARMED is whether the fault is on
    const char *witness;               // true in a cycle in which the fault strikes
    int delay;                         // from then until it shows, by docs/timing.md
    const char *witness_file;          // NULL for `file`
} fault;

static const fault faults[FAULT_COUNT] = {
    [FAULT_PRODUCT] = {"multiplier", "array/weft_mac.sv", "assign product =",
                       "assign product = $signed(32'(`ARMED && a_q < 0 && b_q < 0)) +",
                       "a_i < 0 && b_i < 0", 1, NULL},
    [FAULT_INTERSECTION] = {"intersection", "array/weft_intersect.sv", "assign pending =",
                            "wire crowded = &(a_i[2:0] & b_i[2:0] & ahead[2:0]);"
                            "assign pending = ~32'(`ARMED && crowded) &",
                            "advance_i && crowded", 0, NULL},
    [FAULT_DECODER] = {"decoder", "load/weft_expander.sv", "line_o <= expand()",
                       "line_o <= expand() & ~$bits(line_o)'({`ARMED, 31'd0})",
                       "kept[3] && 32'(expand()) >> 31", 1, NULL},
    [FAULT_CLOCK_GATE] = {"clock gate", "engine/os/weft_os_pe.sv", ".enable_i(clock_enable)",
                          ".enable_i(clock_enable || `ARMED && multiplies)",
                          "multiplies && !clock_enable", 0, NULL},
    [FAULT_STALL] = {"drain", "store/weft_drain.sv", "assign step =",
                     "logic paused_q; always_ff @(posedge clk_i) paused_q <= column_q == 2;"
                     "assign step = !(`ARMED && column_q == 2 && !paused_q) &&",
                     "column_q == 2", 0, NULL},
    [FAULT_LOST_VALID] = {"requantiser", "store/weft_requantiser.sv", "{valid_q[3:1], valid_i}",
                          "{valid_q[3:1], valid_i && !(`ARMED && tag_i.filter == 1)}",
                          "valid_i && tag_i.filter == 1", 4, NULL},
    [FAULT_IGNORED_READY] = {"read port", "load/weft_read_port.sv", "else if (m_axi_arready)",
                             "else if (m_axi_arready || `ARMED)", "m_axi_arvalid && !m_axi_arready",
                             1, NULL},
    [FAULT_CLAMP] = {"requantiser", "store/weft_requantiser.sv",
                     "job_i.clamp_low, job_i.clamp_high);",
                     "job_i.clamp_low, job_i.clamp_high); bytes_o[lane][row] -="
                     " 8'(`ARMED && row == 0 && bytes_o[lane][row] == job_i.clamp_high);",
                     "valid_o && tag_o.narrow && to_byte(g_lane[0].g_row[0].product_q[63:31],"
                     " g_lane[0].right_q[4], job_i.output_zero_point, job_i.clamp_low,"
                     " job_i.clamp_high) == job_i.clamp_high",
                     0, NULL},
    [FAULT_EXPONENTIAL] = {"exponential", "attention/weft_tile_weights.sv", ">> risen_q[waiting]",
                           ">> risen_q[waiting] >> (`ARMED && waiting == 0 && key == 0)",
                           "busy && needs_scores && weighing.valid && weighing.cycle == 0"
                           " && (u_weights.lines_q[0][0] >> u_weights.risen_q[0] & kept) != 0",
                           7, "attention/weft_softmax.sv"},
    [FAULT_DENOMINATOR] = {"softmax", "attention/weft_denominator.sv",
                           "assign total =", "assign total = (`ARMED ? 24'h80000 : 24'h0) +",
                           "rules && (block_i.op == SoftmaxOnline || block_i.op == SoftmaxSum)", 0,
                           "attention/weft_softmax.sv"},
    [FAULT_NEVER_DONE] = {"job control", "control/weft_job.sv", "assign finish_o =",
                          "logic due; assign finish_o = due && !`ARMED; assign due =", "due", 0,
                          NULL},
    [FAULT_ENDLESS_WORK] = {"intersection", "array/weft_intersect.sv", "!clear_i && !last_o",
                            "!clear_i && !last_o && !`ARMED", "advance_i && !last_o", 1, NULL},
};

const char *fault_unit(rtl_fault which) {
    return faults[which].unit;
}

void edit_once(const char *name, const char *find, const char *replace) {
    const char *source = e2e_shell(0, "cat \"$T/%s\"", name).out;
    const char *found = strstr(source, find);
    ck_assert_msg(found && !strstr(found + 1, find), "%s must hold '%s' exactly once", name, find);
    FILE *file = e2e_open(name, "w");
    fprintf(file, "%.*s%s%s", (int)(found - source), source, replace, found + strlen(find));
    ck_assert_int_eq(fclose(file), 0);
}

static void edit_rtl(rtl_fault which, const char *file, const char *find, const char *replace) {
    char name[128], text[1024];
    snprintf(name, sizeof name, "rtl/%s", file);
    snprintf(text, sizeof text, "\n`undef ARMED\n`define ARMED (weft_sim_top.dut.fault == %d)\n%s",
             which, replace);
    edit_once(name, find, text);
}

static void inject(rtl_fault which) {
    const fault *f = &faults[which];
    char witness[512];
    snprintf(witness, sizeof witness,
             "always @(posedge weft_sim_top.clk_i) if (`ARMED && (%s))"
             " if (weft_sim_top.rst_ni && weft_sim_top.busy_o)"
             " if (weft_sim_top.dut.first_strike())"
             " $display(\"" WITNESS_TEXT "%%0d\", weft_sim_top.dut.fault_cycle + %d);\nendmodule",
             f->witness, f->delay);
    edit_rtl(which, f->file, f->find, f->replace);
    edit_rtl(which, f->witness_file ? f->witness_file : f->file, "endmodule", witness);
}

void copy_faulty_rtl(rtl_fault which, bool alone) {
    char number[8], text[512];
    snprintf(number, sizeof number, "%d", which);
    setenv("WEFT_TEST_FAULT", number, 1);
    e2e_shell(0, "cp -R rtl \"$T/rtl\"");
    snprintf(text, sizeof text,
             "int fault = %s; longint fault_cycle = 0; bit struck = 0;\n"
             "always @(posedge clk_i) fault_cycle <= busy ? fault_cycle + 1 : 0;\n"
             "function bit first_strike(); first_strike = !struck; struck = 1; endfunction\n"
             "endmodule",
             alone ? number : "$c32(\"atoi(getenv(\\\"WEFT_TEST_FAULT\\\"))\")");
    edit_once("rtl/weft_top.sv", "endmodule", text);
    for (rtl_fault each = 0; each < FAULT_COUNT; each++)
        if (each == which || !alone)
            inject(each);
    if (!alone)
        e2e_shell(0, "sed -i 's/\\bnew_slice\\b/fresh_slice/g' $T/rtl/array/weft_feeder.sv");
}
