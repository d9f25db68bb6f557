# `weft activity`; docs/activity.md explains it.
ACTIVITY_VENV := $(BUILD)/venv/activity
ACTIVITY_TESTS = WEFT=$(abspath $(WEFT)) PYTHONPATH=tests/activity python3 -B -m unittest

.PHONY: activity install-activity test-activity test-activity-weft test-activity-picorv32
activity: $(WEFT) $(ACTIVITY_VENV)/ready ## Install what `weft activity` and `weft run --activity` need

$(ACTIVITY_VENV)/ready: scripts/requirements/yosys.txt

ACTIVITY_HOME = $(call quote,$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))/lib/weft-activity)
install-activity: ## Add `weft activity`'s tools to an installation [PREFIX=folder]
	@scripts/install_packages.sh python3 python3-venv
	python3 -m venv --clear $(ACTIVITY_HOME)
	$(ACTIVITY_HOME)/bin/python -m pip install --quiet --disable-pip-version-check \
	    --requirement scripts/requirements/activity.txt

test-activity: activity ## Test `weft activity` on small designs
	@scripts/install_packages.sh iverilog
	$(ACTIVITY_TESTS) discover -s tests/activity $(ARGS)

test-activity-weft: activity ## Test `weft run --activity` on Weft itself
	$(ACTIVITY_TESTS) discover -s tests/activity/weft $(ARGS)

PICORV32_VENV := $(BUILD)/venv/picorv32
test-activity-picorv32: activity $(PICORV32_VENV)/ready ## Test `weft activity` on a RISC-V core, against another count
	@scripts/install_packages.sh iverilog gcc-riscv64-unknown-elf
	WEFT_YOSYS=$(abspath $(ACTIVITY_VENV)) PYTHONPATH=scripts $(PICORV32_VENV)/bin/python -B \
	    tests/activity/picorv32/check.py $(WEFT) $(BUILD)/picorv32
