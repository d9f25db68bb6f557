# weft-import, and its tests. PyTorch takes gigabytes, so it is an addition to the environment.
IMPORT_VENV := $(BUILD)/venv/import
IMPORTER := $(BUILD)/weft-import
NETWORK_EVALUATOR := $(BUILD)/tests/evaluate-network
IMPORT_PYTEST = WEFT=$(abspath $(WEFT)) WEFT_IMPORT=$(abspath $(IMPORTER)) \
    WEFT_EVALUATE=$(abspath $(NETWORK_EVALUATOR)) \
    $(if $(DATA),DATA=$(call quote,$(DATA))) $(IMPORT_VENV)/bin/pytest -q -rs -p no:cacheprovider

.PHONY: import import-transformers install-import test-import test-import-hub test-programs

import: $(IMPORTER) ## Set up build/weft-import for .tflite and .onnx files

import-transformers: $(IMPORTER) $(IMPORT_VENV)/with-transformers ## Add PyTorch to weft-import, for Hugging Face transformers

# Writes the program $(1), which runs import_model.py in the folder $(3) with the environment $(2).
import_launcher = printf '\#!/bin/sh\nexec "%s/bin/python" "%s/import_model.py" "$$@"\n' \
    $(call quote,$(2)) $(call quote,$(3)) >$(call quote,$(1)) && chmod +x $(call quote,$(1))

$(IMPORTER): $(IMPORT_VENV)/ready $(BUILD)/flags.txt
	@$(call import_launcher,$@,$(abspath $(IMPORT_VENV)),$(CURDIR)/scripts)

IMPORT_HOME = $(abspath $(PREFIX))/lib/weft-import
install-import: ## Add weft-import to an installation [PREFIX=folder] [TRANSFORMERS=1]
	@scripts/install_packages.sh python3 python3-venv
	python3 -m venv $(IMPORT_HOME)/venv
	$(IMPORT_HOME)/venv/bin/pip install --quiet --disable-pip-version-check \
	    --requirement scripts/requirements/import.txt \
	    $(if $(filter-out 0,$(TRANSFORMERS)),--requirement scripts/requirements/import-transformers.txt)
	install -D -m 644 -t $(IMPORT_HOME) scripts/import_model.py
	install -D -m 644 -t $(IMPORT_HOME)/importer scripts/importer/*.py
	@mkdir -p $(PREFIX)/bin
	@$(call import_launcher,$(PREFIX)/bin/weft-import,$(IMPORT_HOME)/venv,$(IMPORT_HOME))

$(IMPORT_VENV)/with-%: scripts/requirements/import-%.txt $(IMPORT_VENV)/ready
	flock $(IMPORT_VENV)/ready $(IMPORT_VENV)/bin/pip install --quiet --disable-pip-version-check \
	    --requirement $<
	@touch $@

$(NETWORK_EVALUATOR): $(call objects,tests/import/evaluate_network.c) $(HARNESS_LIBRARY) $(GOLDEN_LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

test-import: $(WEFT) $(NETWORK_EVALUATOR) import $(IMPORT_VENV)/with-tests ## Test weft-import [DATA=folder]
	$(IMPORT_PYTEST) --ignore tests/import/hub --ignore tests/import/whole tests/import $(ARGS)

$(IMPORT_VENV)/with-hub-tests: $(IMPORT_VENV)/with-transformers
test-import-hub: $(WEFT) $(NETWORK_EVALUATOR) import $(addprefix $(IMPORT_VENV)/with-,tests hub-tests) ## Download, import and co-simulate ResNet-18, distilgpt2 and BERT
	$(IMPORT_PYTEST) tests/import/hub $(ARGS)

test-programs: $(WEFT) import $(BUILD)/venv/import/with-tests ## Run four whole networks on the RTL against LiteRT; needs DATA=folder
	$(IMPORT_PYTEST) tests/import/whole $(ARGS)
