# The random regression; docs/regression.md explains it.
COUNT ?= 300

.PHONY: regress
regress: $(WEFT) ## Run random cases [SEED=n] [COUNT=n] [ARGS='--dataflow ws']
	@mkdir -p $(BUILD)/regress
	$(WEFT) regress --seed $(SEED) --count $(COUNT) --out $(BUILD)/regress \
	    --json $(BUILD)/regress/results.json --junit $(BUILD)/regress/junit.xml $(ARGS)

BASELINE := tests/baseline/counters.json
MODEL ?= both
BASELINE_RUN = $(WEFT) run tests/baseline/layers.yaml --model $(MODEL) --json $(BUILD)/baseline.json $(ARGS)

.PHONY: check-baseline baseline test-slurm
check-baseline: $(WEFT) ## Show which counters differ from the baseline [MODEL=golden]
	$(BASELINE_RUN) >/dev/null
	@$(WEFT) diff $(BASELINE) $(BUILD)/baseline.json || \
	    { echo 'If the change is meant, run `make baseline` and commit $(BASELINE).' >&2; exit 1; }

baseline: $(WEFT) ## Make today's counters the baseline [MODEL=golden]
	@scripts/install_packages.sh python3
	$(BASELINE_RUN) >/dev/null
	@$(WEFT) diff $(BASELINE) $(BUILD)/baseline.json || true
	python3 scripts/write_baseline.py $(BUILD)/baseline.json $(BASELINE)

test-slurm: $(WEFT) ## Test the cluster script on a one-node Slurm of its own
	@scripts/install_packages.sh slurmctld slurmd slurm-client iproute2
	tests/slurm/test_slurm.sh $(WEFT)
