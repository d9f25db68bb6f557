# Every long target on one commit; docs/verification.md explains it.
ONLY_TABLE = $(filter-out 0,$(TABLE))

.PHONY: sign-off test-sign-off
sign-off: ## Run the long checks on this commit, and print one table; resumes [DATA=folder] [LIBERTY=file] [STEP='formal fuzz'] [JOBS=n] [FUZZ_SECONDS=n] [TABLE=1]
	@scripts/install_packages.sh git python3
	@+$(if $(ONLY_TABLE),,$(MAKE) --no-print-directory deps $(WEFT) >&2)
	@exec env PYTHONPATH=scripts python3 -B -m sign_off --build $(BUILD) $(STEP) \
	    $(if $(DATA),--data $(call quote,$(DATA))) $(if $(LIBERTY),--liberty $(call quote,$(LIBERTY))) \
	    --fuzz-seconds $(FUZZ_SECONDS) $(if $(JOBS),--jobs $(JOBS)) $(if $(ONLY_TABLE),--table)

test-sign-off: ## Test how `make sign-off` runs, judges and resumes, on made-up steps
	@scripts/install_packages.sh git python3
	PYTHONPATH=scripts python3 -B -m unittest discover --quiet -s tests/sign_off
