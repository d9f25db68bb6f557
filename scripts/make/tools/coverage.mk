# What the tests reach, and the tests under sanitizers; docs/verification.md explains them.
RTL_COVERAGE := $(BUILD)/coverage/rtl
C_COVERAGE := $(BUILD)/coverage/c
CHECK_COVERAGE = python3 -B scripts/check_coverage.py $(1) $(2) tests/coverage/exclusions.toml
COVERED_ENGINES := $(addprefix coverage-rtl/,$(ENGINES))

.PHONY: coverage coverage-rtl $(COVERED_ENGINES) coverage-c coverage-deps forget-hits test-sanitized
coverage: coverage-rtl coverage-c ## Measure lines and toggles of the RTL, and lines of the C; fails if short

coverage-deps:
	@scripts/install_packages.sh $(PACKAGES) python3
	@python3 -B -m unittest --quiet tests/coverage/test_coverage.py

# A dataflow's build, its random cases and its files of tests/workloads. tests/coverage/engine/NAME.mk
# may set COVER_BUILD_NAME, COVER_CASES_NAME or COVER_FILES_NAME.
COVER_BUILD := --array 2x4
COVER_CASES := 70
COVER_FILES := limits limits-blocks limits-sums
include $(wildcard tests/coverage/engine/*.mk)
cover_setting = $(or $(COVER_$(1)_$*),$(COVER_$(1)))
cover_files = $(patsubst %,tests/workloads/%.yaml,$(call cover_setting,FILES))
# The largest buffers use every bit of an address. Pinning the banks spares a second, probed model.
covered = WEFT_COVERAGE=$(RTL_COVERAGE) $(WEFT) $(1) --dataflow $* $(call cover_setting,BUILD) \
          --buffer-size 64KiB --banks 16 --no-search $(ARGS) >/dev/null
covered_cases = $(call covered,regress $(1) --shrink 0 --out $(RTL_COVERAGE))

forget-hits:
	@rm -rf $(RTL_COVERAGE) && mkdir -p $(RTL_COVERAGE)

$(COVERED_ENGINES): coverage-rtl/%: $(WEFT) coverage-deps forget-hits
	$(call covered_cases,--count $(call cover_setting,CASES))
	$(call covered_cases,--count 12 --op network --disturbance read-error)
	$(call covered,run $(cover_files))
	$(call covered,run tests/workloads/limits-network.yaml --out $(RTL_COVERAGE)/$*)

coverage-rtl: $(COVERED_ENGINES) ## Only the RTL's coverage
	@$(call CHECK_COVERAGE,rtl,$(RTL_COVERAGE))

# One build has both gcov and the sanitizers. The models have neither, so they are those of `make test`.
WATCHED_FLAGS := -O1 -g1 --coverage -DWEFT_GCOV \
                 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# Linked statically, or UBSan would ignore `log_path`. ASan wants libstdc++ before a model throws.
WATCHED_LINKING := -static-libasan -static-libubsan -Wl,--no-as-needed -lstdc++
# Findings go to files, because a test that expects a failure would take one for that failure.
FINDINGS := $(abspath $(C_COVERAGE))/findings

# Makes the targets $(1) with that build, and sets `status` to 0 if they pass with no finding.
watched = rm -rf $(FINDINGS) && mkdir -p $(FINDINGS) $(BUILD)/venv && ln -sfn ../../venv $(C_COVERAGE)/venv && \
    find $(C_COVERAGE) -name '*.gcda' -delete && \
    ASAN_OPTIONS=log_path=$(FINDINGS)/asan:allocator_may_return_null=1:handle_segv=0 \
    UBSAN_OPTIONS=log_path=$(FINDINGS)/ubsan:print_stacktrace=1 CK_TIMEOUT_MULTIPLIER=10 \
    WEFT_CACHE=$${WEFT_CACHE:-$(abspath $(BUILD))/models} LDFLAGS='$(WATCHED_LINKING)' \
    $(MAKE) --no-print-directory --keep-going BUILD=$(C_COVERAGE) CFLAGS='$(WATCHED_FLAGS)' $(1); \
    status=$$?; grep -r -A12 'ERROR\|runtime error' $(FINDINGS) && status=1; \
    echo "sanitizers: $$(grep -rl 'ERROR\|runtime error' $(FINDINGS) | wc -l) findings"

test-sanitized: ## Run `make test` under ASan and UBSan [SUITE=golden]
	@+$(call watched,test); exit $$status

coverage-c: coverage-deps activity ## Only the coverage of the C, by the tests under the sanitizers [DATA=folder]
	@+$(call watched,test test-activity); $(call CHECK_COVERAGE,c,$(C_COVERAGE)) && exit $$status
