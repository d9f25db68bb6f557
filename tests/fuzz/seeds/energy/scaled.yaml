name: 28 nm
base: sg13g2
scale: 0.1
bus_byte_read: 40
useful_mac: 1.5
ws: {useful_mac: 0.9, bus_byte_written: 2e1}
