# The proofs; docs/verification.md explains them. PROOF='fifo axi_read' picks some.
FORMAL = python3 -B scripts/formal.py $(1) $(PROOF) --out $(BUILD)/formal $(ARGS)

.PHONY: formal formal-faults lint-formal
formal: yosys-deps ## Prove the clock gate, PEs, intersection, queues and AXI ports [PROOF=name]
	$(call FORMAL,prove)

formal-faults: yosys-deps ## Show that each proof fails on broken RTL [PROOF=name]
	$(call FORMAL,refute)

lint: lint-formal
lint-formal: lint-deps
	@echo verilator tests/formal
	@python3 -B scripts/formal.py lint --out $(BUILD)/formal >/dev/null
