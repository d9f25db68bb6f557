# Packages. None need be there when make starts, so no makefile may ask a tool while it is read.
PACKAGES := build-essential verilator check libsubunit-dev libyaml-dev libjansson-dev libzip-dev \
            zlib1g-dev libcsv-dev libexpat1-dev gtkwave

# An order-only prerequisite of whatever needs a package, so that `make -j deps sim` installs first.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: deps
deps: ## Install the packages for building, simulating and testing (Debian 12, Ubuntu 24.04)
	@scripts/install_packages.sh $(PACKAGES)

# $(BUILD)/venv/NAME is a Python environment with scripts/requirements/NAME.txt installed.
$(BUILD)/venv/%/ready: scripts/requirements/%.txt | deps
	@scripts/install_packages.sh python3 python3-venv
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

# Where scripts/yosys.py finds Yosys.
export WEFT_YOSYS := $(abspath $(BUILD))/venv/yosys

.PHONY: yosys-deps
yosys-deps: $(BUILD)/venv/yosys/ready
