// The registers that describe a list. Other offsets read 0.
module weft_list_file
  import weft_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        write_i,
    input  logic [11:0] write_offset_i,
    input  logic [31:0] write_data_i,
    input  logic [3:0]  write_strobes_i,
    input  logic [11:0] read_offset_i,
    output logic [31:0] read_data_o,
    output list_t       list_o
);
  // A reset writes 0 to every byte, as in the descriptor.
  logic [31:0] given;
  assign given = rst_ni ? write_data_i : '0;

  function automatic logic takes(logic [11:0] offset, logic [1:0] lane);
    return !rst_ni || (write_i && write_offset_i == offset && write_strobes_i[lane]);
  endfunction

  always_comb begin
    case (read_offset_i)
      RegListAddress: read_data_o = {list_o.address, DescriptorBits'(0)};
      RegListLength: read_data_o = 32'(list_o.length);
      RegConstantBase: read_data_o = {list_o.bases.constants, BaseBits'(0)};
      RegArenaBase: read_data_o = {list_o.bases.arena, BaseBits'(0)};
      default: read_data_o = '0;
    endcase
  end

  always_ff @(posedge clk_i) begin
    for (int i = DescriptorBits; i < 32; i++) begin
      if (takes(RegListAddress, 2'(i / 8))) list_o.address[i] <= given[i];
    end
    for (int i = 0; i < $bits(list_index_t); i++) begin
      if (takes(RegListLength, 2'(i / 8))) list_o.length[i] <= given[i];
    end
    for (int i = BaseBits; i < 32; i++) begin
      if (takes(RegConstantBase, 2'(i / 8))) list_o.bases.constants[i] <= given[i];
      if (takes(RegArenaBase, 2'(i / 8))) list_o.bases.arena[i] <= given[i];
    end
  end
endmodule
