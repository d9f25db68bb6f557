// Every package of the design. Compile this file first, with its folder on the include path.
package weft_pkg;
  // Integrators may use names that the design does not, and a module's parameter may have the name
  // of its default. A function reads only its own fields of a record.
  /* verilator lint_off UNUSEDPARAM */
  /* verilator lint_off UNUSEDSIGNAL */
  /* verilator lint_off VARHIDDEN */
  `include "pkg/weft_registers.svh"
  `include "pkg/weft_lanes.svh"
  `include "pkg/weft_arithmetic.svh"
  `include "pkg/weft_buffers.svh"
  `include "pkg/weft_parts.svh"
  `include "pkg/weft_blocks.svh"
  `include "pkg/weft_tiles.svh"
  `include "pkg/weft_memory.svh"
  `include "pkg/weft_lists.svh"
  `include "pkg/weft_contract.svh"
  /* verilator lint_on VARHIDDEN */
  /* verilator lint_on UNUSEDSIGNAL */
  /* verilator lint_on UNUSEDPARAM */
endpackage

`include "attention/weft_attention_pkg.svh"
`include "engine/weft_engine_pkg.svh"
