# `weft block`; docs/blocks.md explains it.
.PHONY: bench-block
bench-block: $(WEFT) ## Time `weft block` on the example beside the build of a 2x4 model
	@scripts/install_packages.sh python3
	python3 scripts/bench_block.py $(WEFT) tests/blocks/dot.yaml
