# Each kind of word
-f decoder.f -F rtl/files.f
-v dot.sv -y rtl +libext+.sv+.v -Iinclude -I rtl -DA=1 -D "B=\"b c\"" \
+incdir+include+rtl +define+C=${WEFT_FUZZ_READER}+D=$(WEFT_FUZZ_READER) /* comment */
--top-module dot "dot.sv" // another
