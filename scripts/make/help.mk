# `make help`. A target's text stands after the `##` of its rule, with its variables in brackets.
# It is listed in the first group that names it, or has a pattern for it.
HELP_GROUPS := \
    'Every day: all sim test regress lint check-baseline baseline report waves clean help' \
    'Setting up and installing: deps import.* activity install.* uninstall dist golden .*-deps' \
    'Generated files: registers file-lists plain-verilog' \
    'Area, timing and energy: synth modules power.* area.*' \
    'Sign-off: sign-off coverage.* test-sanitized mutate formal.* cross-check.* fuzz' \
    'Further tests: check-.* test-.*' \
    'Benchmarks: bench.*' \
    'Other: .*'

.PHONY: help
help: ## List the targets
	@printf '%s\n' $(HELP_GROUPS) | awk -f scripts/make/help.awk $(filter-out %.d,$(MAKEFILE_LIST)) -
