# The benchmarks; docs/benchmarks.md has their method and figures.
BENCH = -m benchmarks.speed $(WEFT) tests/workloads/bench.yaml $(if $(BASE),--base $(call quote,$(BASE))) \
        $(if $(STONNE),--stonne $(call quote,$(STONNE))) $(ARGS)

.PHONY: bench bench-weft bench-jobs
bench: $(WEFT) $(BUILD)/venv/bench/ready ## Time the simulators beside SCALE-Sim, which it installs [BASE=a built tree of version 0.1] [STONNE=program]
	@scripts/install_packages.sh time
	PYTHONPATH=scripts $(BUILD)/venv/bench/bin/python $(BENCH)

bench-weft: $(WEFT) ## Time only Weft's simulators, on one core [BASE=a built tree of version 0.1]
bench-jobs: $(WEFT) ## Time only a regression, with one job and with two; needs idle cores
bench-weft bench-jobs: bench-%:
	@scripts/install_packages.sh python3 time
	PYTHONPATH=scripts python3 $(BENCH) --part $*
