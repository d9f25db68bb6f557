# Synthesis to a cell library; docs/synthesis.md explains it.
SYNTH_PYTHON = PYTHONPATH=scripts $(BUILD)/venv/synth/bin/python -B
SYNTH_OPTIONS = --weft $(WEFT) --out $(BUILD)/synth $(if $(ARRAY),--array $(ARRAY)) \
    $(if $(LIBERTY),--liberty $(call quote,$(LIBERTY))) $(if $(DATAFLOW),--dataflow $(DATAFLOW)) \
    $(if $(ENGINE),--engine $(call quote,$(ENGINE)))
SYNTH_TESTS = $(if $(DATA),DATA=$(call quote,$(DATA))) $(SYNTH_PYTHON) -m unittest discover --quiet -s

.PHONY: synth modules test-synth synth-deps
synth-deps: yosys-deps $(BUILD)/venv/synth/ready
	@scripts/install_packages.sh opensta qflow-tech-osu018

synth: $(WEFT) synth-deps ## Map each dataflow to cells: area, critical path, post-synthesis simulation [LIBERTY=file] [ARRAY=2x2] [DATAFLOW=name] [ENGINE=folder]
	@$(SYNTH_PYTHON) -m synth $(SYNTH_OPTIONS) $(ARGS)

modules: $(WEFT) synth-deps ## List each module's area, flip-flops and RAMs [LIBERTY=file] [ARRAY=8x8] [DATAFLOW=name] [ENGINE=folder] [ARGS='--only weft_loader']
	@$(SYNTH_PYTHON) -m synth.modules $(SYNTH_OPTIONS) $(ARGS)

test-synth: synth-deps ## Test the flow of `make synth` on small designs
	$(SYNTH_TESTS) tests/synth

.PHONY: area area-table
area: $(WEFT) synth-deps ## Judge the reports' area estimate against synthesis; needs LIBERTY=sg13g2's file [DATAFLOW=name]
	@$(SYNTH_PYTHON) -m synth.area_estimate $(SYNTH_OPTIONS) $(ARGS)

area-table: $(WEFT) synth-deps ## Fit that estimate anew, and then judge it
	@$(SYNTH_PYTHON) -m synth.area_estimate $(SYNTH_OPTIONS) $(ARGS) --write
