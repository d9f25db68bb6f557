`include "widths.svh"
package types;
  typedef enum logic {Element, End} kind_e;
  typedef struct packed {
    logic [`COORDINATE_BITS-1:0] coordinate;
    logic [`PAYLOAD_BITS-1:0]    payload;
  } element_t;
  typedef struct packed {
    logic           valid;
    element_t [1:0] lanes;  // only lane 1 is used
    kind_e          kind;
  } stream_t;
endpackage
