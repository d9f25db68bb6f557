NETLIST_FIGURES = $(if $(LIBERTY),$(BUILD)/synth/targets.json)

.PHONY: bench-shapes
bench-shapes: $(WEFT) $(if $(LIBERTY),synth-deps) ## Measure real networks' shapes, and with LIBERTY area, path and energy, against targets [DATA=folder] [LIBERTY=file] [ARGS='--model both']
	@scripts/install_packages.sh python3
	$(if $(LIBERTY),$(SYNTH_PYTHON) -m power.targets --weft $(WEFT) --out $(BUILD)/synth \
	    --liberty $(call quote,$(LIBERTY)) --json $(NETLIST_FIGURES))
	$(if $(DATA),DATA=$(call quote,$(DATA))) NETLIST_FIGURES=$(NETLIST_FIGURES) \
	    python3 scripts/bench_shapes.py $(WEFT) $(or $(ARGS),--model golden)
