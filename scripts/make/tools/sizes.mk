# Builds with other windows, buffers and buses than the default.
.PHONY: check-sizes
check-sizes: $(WEFT) ## Co-simulate the least and the greatest sizes of each dataflow; builds two models of each
	for dataflow in $(ENGINES); do \
	    least='--intersect-window 4 --intersect-depth 32 --buffer-size 4KiB --bus-width 32'; \
	    greatest='--intersect-window 128 --intersect-depth 3 --buffer-size 64KiB --bus-width 512'; \
	    for sizes in "$$least" "$$greatest"; do \
	        flags="--dataflow $$dataflow --array 3x2 $$sizes $(ARGS)"; \
	        $(WEFT) run tests/workloads/buffers.yaml --blocking random $$flags && \
	        $(WEFT) regress --count 200 --out $(BUILD)/regress $$flags || exit; \
	    done; \
	done
