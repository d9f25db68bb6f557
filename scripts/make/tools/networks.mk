# Trained networks as whole programs; docs/networks.md has the figures.
.PHONY: bench-networks test-programs

bench-networks: $(WEFT) import ## Set four whole networks' cycles beside Ethos-U55's, with DATA=folder [ARGS='--model both']
	$(if $(DATA),DATA=$(call quote,$(DATA))) WEFT_IMPORT=$(abspath $(BUILD)/weft-import) \
	    $(BUILD)/venv/import/bin/python scripts/bench_networks.py $(WEFT) $(or $(ARGS),--model golden)

test-programs: $(WEFT) import $(BUILD)/venv/import/with-tests ## Check those on the RTL against LiteRT, on other inputs, with DATA=folder
	$(IMPORT_PYTEST) tests/import/whole $(ARGS)
