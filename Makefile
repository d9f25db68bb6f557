# `make help` lists the targets; docs/commands.md explains them.
BUILD ?= build
WEFT := $(BUILD)/weft
ENGINES := $(notdir $(patsubst %/,%,$(wildcard rtl/engine/*/)))
SEED ?= 1

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

include scripts/make/deps.mk
include scripts/make/build.mk
include scripts/make/test.mk
include scripts/make/lint.mk
include scripts/make/help.mk
include $(sort $(wildcard scripts/make/tools/*.mk))

.PHONY: all registers clean

all: $(WEFT) ## Build build/weft and the default model
	@$(WEFT) build

registers: ## Regenerate the RTL, C and docs from rtl/registers.toml
	python3 scripts/generate_registers.py

clean: ## Remove everything that was built, cached models included
	rm -rf $(BUILD)
