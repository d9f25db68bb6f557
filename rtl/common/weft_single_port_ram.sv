// A synchronous RAM that is either read or written in a cycle, at half the area of weft_ram. Data
// follows a read by one cycle and stays until the next read. Replace the body with your macro.
module weft_single_port_ram #(
    parameter int Width = 8,
    parameter int Depth = 2
) (
    input  logic                     clk_i,
    input  logic                     write_i,
    input  logic                     read_i,
    input  logic [$clog2(Depth)-1:0] address_i,
    input  logic [Width-1:0]         write_data_i,
    output logic [Width-1:0]         read_data_o
);
  logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words[address_i] <= write_data_i;
    else if (read_i) read_data_o <= words[address_i];
  end
endmodule
