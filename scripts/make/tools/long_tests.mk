# The tests that build too many models for `make test`.
.PHONY: test-long test-faults test-engine test-units check-sizes test-networks

test-long: ## Run the tests with more array sizes and wave layouts [DATA=folder] [SUITE=...]
	@WEFT_LONG_TESTS=1 $(MAKE) --no-print-directory test

# `make test` puts all faults into one copy of the RTL; docs/debugging.md lists them.
test-faults: $(BUILD)/tests/e2e/divergence $(WEFT) ## Find twelve faults, each in its own copy of the RTL
	WEFT_FAULTS_ALONE=1 scripts/run_tests.sh $<

test-engine: $(WEFT) ## Test outside engines, and the loop from an edit to its divergence
	PATH=$(call quote,$(abspath $(BUILD))):$$PATH tests/engine/test_engine.sh

test-units: $(WEFT) ## Test single units of the RTL with `weft block` [ARGS='--count 5000']
	@for unit in tests/blocks/units/*.yaml; do \
	    $(WEFT) block $$unit --out $(BUILD)/units/$$(basename $$unit .yaml) $(ARGS) || exit; done

check-sizes: $(WEFT) ## Co-simulate each dataflow with the least and greatest window, buffer and bus
	$(WEFT) run tests/workloads/narrow-window.yaml $(ARGS)
	for dataflow in $(ENGINES); do \
	    least='--array 9x2 --intersect-window 4 --intersect-depth 32 --buffer-size 4KiB --bus-width 32'; \
	    greatest='--array 3x2 --intersect-window 128 --intersect-depth 3 --buffer-size 64KiB --bus-width 512'; \
	    for sizes in "$$least" "$$greatest"; do \
	        flags="--dataflow $$dataflow $$sizes $(ARGS)"; \
	        $(WEFT) run tests/workloads/buffers.yaml --blocking random $$flags && \
	        $(WEFT) regress --count 200 --out $(BUILD)/regress $$flags || exit; \
	    done; \
	done

NETWORKS = $(foreach name,resnet8 kws vww person_detect,$(DATA)/workloads/outside/$(name).yaml)
test-networks: $(WEFT) ## Run four networks' layers in each dataflow, format and mode; needs DATA=folder
	@$(if $(DATA),,$(error DATA must name the folder of the outside cases))
	@for dataflow in $(ENGINES); do for format in dense bitmask csr rle; do \
	    for mode in dense gate skip; do \
	        printf '%-10s %-8s %-6s' $$dataflow $$format $$mode; \
	        $(WEFT) run tests/workloads/edges.yaml $(NETWORKS) --dataflow $$dataflow \
	            --format $$format --mode $$mode $(ARGS) >$(BUILD)/networks.log 2>&1 || \
	            { cat $(BUILD)/networks.log; exit 1; }; \
	        tail -n 1 $(BUILD)/networks.log; \
	    done; done; done
