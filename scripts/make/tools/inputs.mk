# The readers under hostile input, and the whole program under large input.
FUZZ_SECONDS ?= 12
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow \
              -fno-sanitize-recover=all
# tests/fuzz has a stand-in for each of these.
FUZZ_WRAPPED := weft_shape_check weft_design_elaborate weft_elaborate weft_add_outside_engine
# Only the readers that need a Python environment install it.
fuzz_needs = $(if $(if $(FUZZ),$(filter $(2),$(FUZZ)),all),$(BUILD)/venv/$(1)/ready)

.PHONY: fuzz bench-scaling
fuzz: $(WEFT) $(call fuzz_needs,activity,vcd report diff merge) $(call fuzz_needs,import,tflite onnx) ## Fuzz each reader, and print a table [FUZZ_SECONDS=12] [FUZZ='mtx csv']; installs clang
	@scripts/install_packages.sh $(PACKAGES) clang libclang-rt-dev
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang WARNINGS= CFLAGS='$(FUZZ_FLAGS)' \
	    $(BUILD)/fuzz/fuzz_readers
	@scripts/fuzz.sh $(BUILD) $(FUZZ_SECONDS) $(FUZZ)

$(BUILD)/fuzz_readers: $(call objects,$(call sources,tests/fuzz) $(HARNESS_SOURCES) $(GOLDEN_SOURCES))
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $^ $(FUZZ_WRAPPED:%=-Wl,--wrap=%) $(LIBRARIES) -o $@

bench-scaling: $(WEFT) ## Measure how time and memory grow when a layer or a file is ten times as large
	@scripts/install_packages.sh python3 time
	PYTHONPATH=scripts python3 -m benchmarks.scaling $(WEFT) $(ARGS)
