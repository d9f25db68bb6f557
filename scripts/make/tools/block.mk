# `weft block`; docs/blocks.md explains it.
.PHONY: test-units bench-block
test-units: $(WEFT) ## Test single units of the RTL with `weft block` [ARGS='--count 5000']
	@for unit in tests/blocks/units/*.yaml; do \
	    $(WEFT) block $$unit --out $(BUILD)/units/$$(basename $$unit .yaml) $(ARGS) || exit; done

bench-block: $(WEFT) ## Time `weft block` on the example beside the build of a 2x4 model
	@scripts/install_packages.sh python3
	python3 scripts/bench_block.py $(WEFT) tests/blocks/dot.yaml
