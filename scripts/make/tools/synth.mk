# Synthesis to a cell library, and the energy of its netlist; see docs/synthesis.md and docs/energy.md.
SYNTH_PYTHON = PYTHONPATH=scripts $(BUILD)/venv/synth/bin/python -B
SYNTH_OPTIONS = --weft $(WEFT) --out $(BUILD)/synth $(if $(ARRAY),--array $(ARRAY)) \
    $(if $(LIBERTY),--liberty $(call quote,$(LIBERTY))) $(if $(DATAFLOW),--dataflow $(DATAFLOW)) \
    $(if $(ENGINE),--engine $(call quote,$(ENGINE)))
SYNTH_TESTS = $(if $(DATA),DATA=$(call quote,$(DATA))) $(SYNTH_PYTHON) -m unittest discover --quiet -s

.PHONY: synth modules test-synth synth-deps
synth-deps: yosys-deps $(BUILD)/venv/synth/ready
	@scripts/install_packages.sh $$(command -v sta >/dev/null || echo opensta) $(if $(LIBERTY),,qflow-tech-osu018)

synth: $(WEFT) synth-deps ## Map to cells, time, and simulate the netlist [LIBERTY=file] [ARRAY=2x2] [DATAFLOW=name] [ENGINE=folder]
	@$(SYNTH_PYTHON) -m synth $(SYNTH_OPTIONS) $(ARGS)

modules: $(WEFT) synth-deps ## List each module's area, flip-flops and RAMs [LIBERTY=file] [ARRAY=8x8] [DATAFLOW=name] [ENGINE=folder] [ARGS='--only weft_loader']
	@$(SYNTH_PYTHON) -m synth.modules $(SYNTH_OPTIONS) $(ARGS)

test-synth: synth-deps ## Test the flow of `make synth` on small designs
	$(SYNTH_TESTS) tests/synth

.PHONY: area area-table
area: $(WEFT) synth-deps ## Judge the reports' area estimate; needs LIBERTY=sg13g2's file [DATAFLOW=name]
	@$(SYNTH_PYTHON) -m synth.area_estimate $(SYNTH_OPTIONS) $(ARGS)

area-table: $(WEFT) synth-deps ## Fit the reports' area estimate anew; needs LIBERTY=sg13g2's file
	@$(SYNTH_PYTHON) -m synth.area_estimate $(SYNTH_OPTIONS) $(ARGS) --write

POWER_WORKLOAD = $(if $(filter command line,$(origin WORKLOAD)),--workload $(WORKLOAD))

.PHONY: power power-table test-power
power: $(WEFT) synth-deps ## Measure the netlist's energy and clock edges [LIBERTY=file] [ARRAY=8x8] [DATAFLOW=name] [WORKLOAD=file]
	@$(SYNTH_PYTHON) -m power $(SYNTH_OPTIONS) $(POWER_WORKLOAD) $(ARGS)

power-table: $(WEFT) synth-deps ## Fit the reports' energy estimate anew; needs LIBERTY=sg13g2's file
	@$(SYNTH_PYTHON) -m power $(SYNTH_OPTIONS) $(ARGS) --write

test-power: synth-deps ## Test the instruments of `make power` on small designs
	$(SYNTH_TESTS) tests/power
