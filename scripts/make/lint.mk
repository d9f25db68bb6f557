# Static checks. Each lint-* target also runs alone.
LINT_PACKAGES := clang-format clang-tidy shellcheck
LINT_PYTHON := $(BUILD)/venv/lint/bin
LINT_ARRAYS := 1x1 2x4 3x5 8x8 16x16
LINT_SIZES := '-GIntersectWindow=4 -GIntersectDepth=1 -GBufferBytes=4096 -GBusBytes=4' \
              '-GIntersectWindow=128 -GIntersectDepth=3 -GBufferBytes=65536 -GBusBytes=64'
# For the shell: the values of weft_top's Dataflow.
LINT_DATAFLOWS := $$($(LINT_PYTHON)/python scripts/dataflows.py)

files_under = $(sort $(shell find $(1) -name '$(2)'))
RTL_SOURCES = rtl/weft_pkg.sv $(filter-out rtl/weft_pkg.sv,$(call files_under,rtl,*.sv))
SIM_RTL_SOURCES = $(call files_under,harness,*.sv)
FORMATTED_SOURCES = $(foreach pattern,*.c *.h *.cpp,$(call files_under,golden harness scripts tests docs,$(pattern)))
TIDY_TARGETS := $(addprefix lint-tidy/,$(GOLDEN_SOURCES) $(call sources,harness) $(call sources,tests) \
                    $(call sources,scripts) $(call sources,docs))
VERILATOR_TARGETS := $(addprefix lint-verilator/,$(LINT_ARRAYS))
LINT_TARGETS := lint-registers lint-file-lists lint-format lint-python lint-shell lint-yosys \
                lint-verilator lint-tidy lint-layers

.PHONY: lint lint-deps $(LINT_TARGETS) $(TIDY_TARGETS) $(VERILATOR_TARGETS)
lint: $(LINT_TARGETS) ## Check the RTL, the C and the scripts; lint-verilator, lint-format and so on do a part

lint-deps: $(BUILD)/venv/lint/ready ## Only install the tools of `make lint`
	@scripts/install_packages.sh $(LINT_PACKAGES)
$(LINT_TARGETS) $(TIDY_TARGETS) $(VERILATOR_TARGETS): lint-deps

lint-registers:
	$(LINT_PYTHON)/python scripts/generate_registers.py --check

lint-file-lists:
	@for list in f core; do scripts/list_rtl.sh $$list $(VERSION) | cmp -s - rtl/weft.$$list || \
	    { echo "rtl/weft.$$list is stale: run \`make file-lists\`" >&2; exit 1; }; done

lint-format:
	@echo clang-format
	@clang-format --dry-run --Werror $(FORMATTED_SOURCES)

lint-python:
	$(LINT_PYTHON)/ruff check --quiet --no-cache scripts tests
	$(LINT_PYTHON)/ruff format --quiet --no-cache --diff scripts tests
	$(LINT_PYTHON)/mypy --strict --config-file scripts/mypy.ini --cache-dir $(BUILD)/mypy scripts

lint-shell:
	shellcheck .ci/run $(call files_under,scripts tests,*.sh)

# The states that the analyser explores in each function. Clang's own 225000 takes seven times as long.
TIDY_STATES ?= 25000
lint-tidy: $(TIDY_TARGETS)
$(TIDY_TARGETS): lint-tidy/%:
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(call flags_for,$*) -Iharness -Iharness/block/model -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STATES)

VERILATOR_LINT := verilator --lint-only -Wall --assert -Irtl
each_dataflow = dataflows=$(LINT_DATAFLOWS) && for dataflow in $$dataflows; do { $(1); } || exit; done
lint-verilator: $(VERILATOR_TARGETS)
	@echo verilator weft_top, least and greatest sizes
	@for sizes in $(LINT_SIZES); do $(VERILATOR_LINT) --top-module weft_top -GRows=1 -GColumns=2 \
	    $$sizes $(RTL_SOURCES) || exit; done
	@echo verilator weft_sim_top
	@$(call each_dataflow,$(VERILATOR_LINT) --top-module weft_sim_top -GDataflow=$$dataflow \
	    $(RTL_SOURCES) $(SIM_RTL_SOURCES))
$(VERILATOR_TARGETS): lint-verilator/%:
	@echo verilator weft_top $*
	@$(call each_dataflow,$(VERILATOR_LINT) --top-module weft_top -GDataflow=$$dataflow \
	    $(join -GRows= -GColumns=,$(subst x, ,$*)) $(RTL_SOURCES))

lint-yosys: yosys-deps
	tests/lint/test_check_storage.sh $(LINT_PYTHON)/python
	@echo yosys weft_top
	@$(LINT_PYTHON)/python -B scripts/check_storage.py --set Dataflow=$$(echo $(LINT_DATAFLOWS) | tr ' ' ,)

# docs/contributing.md explains the layers.
lint-layers:
	tests/lint/test_check_layers.sh $(LINT_PYTHON)/python
	$(LINT_PYTHON)/python scripts/check_layers.py
