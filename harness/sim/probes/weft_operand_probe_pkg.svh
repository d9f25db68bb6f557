// For the probes that tell operands. It is apart because it knows the RTL's records.
`ifndef WEFT_OPERAND_PROBE_PKG_SVH
`define WEFT_OPERAND_PROBE_PKG_SVH
`include "harness/sim/probes/weft_probe_pkg.svh"

package weft_operand_probe_pkg;
  import weft_pkg::*, weft_probe_pkg::*;

  // What a payload stands for.
  function automatic longint value_of(payload_t payload, logic [7:0] zero_point);
    return operand_of(payload, zero_point);
  endfunction

  function automatic logic [7:0] zero_point_of(descriptor_t job, target_e target);
    case (target)
      TargetInput: return unsigned_zero_point(job.input_zero_point, job.input_unsigned);
      TargetWeight: return unsigned_zero_point(job.weight_zero_point, job.weight_unsigned);
      TargetValue: return unsigned_zero_point(job.value_zero_point, job.value_unsigned);
      default: return '0;
    endcase
  endfunction

  // Tells each lane that is not zero.
  function automatic void tell_word(event_kind_e kind, int place, coordinate_t first, word_t word,
                                    logic [7:0] zero_point);
    // A loop that Verilator cannot unroll, which keeps the model's build short.
    for (int lane = 0; word >> 8 * lane != '0; lane++) begin
      if (word[8*lane+:8] != '0)
          tell(kind, place, 16'(first + lane), value_of(word[8*lane+:8], zero_point));
    end
  endfunction

  // Tells a fetch by its first lane, if it has one.
  function automatic void tell_fetch(event_kind_e kind, int reader, fetch_t fetch);
    if (fetch.span.any)
        tell(kind, reader, 16'(fetch.address + fetch.span.first), lanes_of(fetch.span));
  endfunction
endpackage
`endif
