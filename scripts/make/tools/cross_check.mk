# The RTL under other simulators; docs/verification.md explains it.
CROSS_CHECK := $(BUILD)/cross-check
CROSS_CHECK_LAYERS ?= tests/workloads/cross-check.yaml
CONDA := $(abspath $(BUILD))/conda
# From conda-forge. 5.020 is the version of Ubuntu 24.04.
VERILATORS ?= 5.020 newest
VERILATOR_RUN = $(WEFT) run tests/workloads/suite.yaml $(CROSS_CHECK_LAYERS) $(ARGS)

.PHONY: cross-check cross-check-deps cross-check-verilator plain-verilog test-plain-verilog
cross-check-deps: $(BUILD)/venv/cross-check/ready yosys-deps
	@scripts/install_packages.sh iverilog libpython3-dev

cross-check: $(WEFT) cross-check-deps ## Run small layers under Icarus and cocotb
	@rm -rf $(CROSS_CHECK)/jobs
	$(WEFT) run $(CROSS_CHECK_LAYERS) --model golden --export $(CROSS_CHECK)/jobs >/dev/null
	$(BUILD)/venv/cross-check/bin/python -B scripts/cross_check.py --out $(CROSS_CHECK) $(ARGS) \
	    $(CROSS_CHECK)/jobs/*.job.json

# Every other variable on the command line is meant as a parameter, so a misspelt one is refused.
GIVEN = $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
plain-verilog: yosys-deps ## Convert the RTL for older tools [Rows=4] [Dataflow=ws] [OUT=file]
	@python3 -B scripts/plain_verilog.py --out $(call quote,$(or $(OUT),$(BUILD)/plain-verilog/weft_top.v)) \
	    -- $(foreach name,$(filter-out BUILD DATA OUT,$(GIVEN)),$(call quote,$(name)=$(value $(name))))

test-plain-verilog: $(WEFT) cross-check-deps ## Test plain-verilog, and that the cross-check sees planted faults
	WEFT=$(WEFT) PYTHONPATH=scripts $(BUILD)/venv/cross-check/bin/python -B -m unittest --quiet \
	    tests/lint/test_plain_verilog.py

$(CONDA)/verilator-%/bin/verilator:
	@command -v micromamba >/dev/null || { echo 'This target needs micromamba on PATH.' >&2; exit 3; }
	micromamba create --yes --quiet --override-channels --channel conda-forge \
	    --prefix $(CONDA)/verilator-$* verilator$(addprefix =,$(filter-out newest,$*))

# Models are cached by the Verilator that is on PATH, so each run builds its own. The networks use a
# model that the layers have built.
cross-check-verilator: $(WEFT) $(VERILATORS:%=$(CONDA)/verilator-%/bin/verilator) ## Run the built-in suite on other Verilators too [VERILATORS='5.020 newest']; needs micromamba
	@mkdir -p $(CROSS_CHECK)
	verilator --version && $(VERILATOR_RUN) --json $(CROSS_CHECK)/system.json
	@set -e; unset VERILATOR_ROOT; path=$$PATH; agreed=; for version in $(VERILATORS); do \
	    PATH="$(CONDA)/verilator-$$version/bin:$$path"; \
	    verilator --version; \
	    $(VERILATOR_RUN) --json $(CROSS_CHECK)/$$version.json; \
	    $(WEFT) diff $(CROSS_CHECK)/system.json $(CROSS_CHECK)/$$version.json; \
	    $(WEFT) regress --op network --count 10 --dataflow os --array 2x3 --out $(CROSS_CHECK); \
	    agreed="$${agreed:+$$agreed, }$$(verilator --version | cut -d ' ' -f 2)"; \
	done; echo "The system's Verilator agrees with $$agreed"
