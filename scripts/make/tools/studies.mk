# The figures of the manual's other pages; bench.mk has the simulators' speed.
.PHONY: bench-dataflows bench-attention bench-networks bench-shapes bench-loop bench-block

bench-dataflows: $(WEFT) ## Compare the dataflows and formats [ARGS='--model golden']
	@scripts/install_packages.sh python3
	PYTHONPATH=scripts python3 -m benchmarks.dataflows $(WEFT) $(ARGS)

bench-attention: $(WEFT) ## Compare the ways to run attention [ARGS='--model both']
	@scripts/install_packages.sh python3
	PYTHONPATH=scripts python3 -m benchmarks.attention $(WEFT) $(or $(ARGS),--model golden)

bench-networks: $(WEFT) import ## Set four networks' cycles beside Ethos-U55's; needs DATA=folder [ARGS='--model both']
	$(if $(DATA),DATA=$(call quote,$(DATA))) WEFT_IMPORT=$(abspath $(BUILD)/weft-import) \
	    PYTHONPATH=scripts $(BUILD)/venv/import/bin/python -m benchmarks.networks $(WEFT) $(or $(ARGS),--model golden)

NETLIST_FIGURES = $(if $(LIBERTY),$(BUILD)/synth/targets.json)
bench-shapes: $(WEFT) $(if $(LIBERTY),synth-deps) ## Hold real networks' shapes against their targets [DATA=folder] [LIBERTY=file] [ARGS='--model both']
	@scripts/install_packages.sh python3
	$(if $(LIBERTY),$(SYNTH_PYTHON) -m power.targets --weft $(WEFT) --out $(BUILD)/synth \
	    --liberty $(call quote,$(LIBERTY)) --json $(NETLIST_FIGURES))
	$(if $(DATA),DATA=$(call quote,$(DATA))) NETLIST_FIGURES=$(NETLIST_FIGURES) \
	    PYTHONPATH=scripts python3 -m benchmarks.shapes $(WEFT) $(or $(ARGS),--model golden)

bench-loop: $(WEFT) ## Time an edit's way to its divergence; needs BASE=a built tree of version 0.1
	@test -x $(call quote,$(BASE))/build/weft || { echo 'BASE must name a built tree of the first release' >&2; exit 2; }
	@scripts/install_packages.sh python3
	PYTHONPATH=scripts python3 -m benchmarks.loop $(WEFT) $(call quote,$(BASE))

bench-block: $(WEFT) ## Time `weft block` beside the build of a 2x4 model
	@scripts/install_packages.sh python3
	PYTHONPATH=scripts python3 -m benchmarks.block $(WEFT) tests/blocks/dot.yaml
