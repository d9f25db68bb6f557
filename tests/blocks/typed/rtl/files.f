// As a simulator would take it, with paths from here and from the block's folder.
-sv -timescale 1ns/1ps
+incdir+../include +define+PAYLOAD_BITS=12
types.sv     # packages first
rtl/typed.sv
