// A list of descriptors in memory, as the registers describe it.

localparam int DescriptorBits = $clog2(DescriptorBytes), BaseBits = $clog2(BaseAlignment);

typedef logic [15:0] list_index_t;  // of a job in a list

typedef struct packed {logic [31:BaseBits] constants, arena;} bases_t;

typedef struct packed {
  logic [31:DescriptorBits] address;
  list_index_t length;
  bases_t bases;
} list_t;

typedef struct packed {
  logic id;
  logic [31:0] address;
  logic [7:0] length;  // beats, less one
} read_request_t;

// Where an address of a list's job lies on the bus. Its top bit chooses the base.
function automatic logic [31:0] relocated(bases_t bases, logic [31:0] address);
  return {(address[31] ? bases.arena : bases.constants) + {1'b0, address[30:BaseBits]},
          address[BaseBits-1:0]};
endfunction
