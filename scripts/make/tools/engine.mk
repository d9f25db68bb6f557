# Engines from outside the tree, and the loop from an edit to its divergence; docs/engines.md.
.PHONY: test-engine bench-loop
test-engine: $(WEFT) ## Run the tests of --engine and of the fast loop that build models
	PATH=$(call quote,$(abspath $(BUILD))):$$PATH tests/engine/test_engine.sh

bench-loop: $(WEFT) ## Time an edit's way to its first divergence, beside BASE=a built tree of the first release
	@test -x $(call quote,$(BASE))/build/weft || { echo 'BASE must name a built tree of the first release' >&2; exit 2; }
	@scripts/install_packages.sh python3
	python3 scripts/bench_loop.py $(WEFT) $(call quote,$(BASE))
