// What the modules of this engine share. rules.c has the same latency.
package my_pkg;
  localparam int StepCycles = weft_pkg::LockstepStepCycles;  // from a step's issue to the PEs
endpackage
