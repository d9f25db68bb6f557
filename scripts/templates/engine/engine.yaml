# What Weft must know of this engine; docs/engines.md has the contract.
top: my_engine
skips: true        # in `skip` it may leave out products that have a zero
wide-drain: false  # it gives the drain one filter a step
