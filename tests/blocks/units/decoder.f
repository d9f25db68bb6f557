+incdir+../../../rtl
../../../rtl/weft_pkg.sv
-y ../../../rtl/load
decoder_stream.sv
