// Generated from rtl/registers.toml by `make registers`. Do not edit.

localparam int DescriptorVersion = 2;  // What the register `version` reads
localparam int DescriptorBytes = 256;  // From one descriptor of a list to the next
localparam int BaseAlignment = 1024;  // A list's two bases are multiples of this, so they move no burst's bounds
localparam int Window = 32;  // The coordinates of a slot of a buffer, and of a slice; the default `IntersectWindow`
localparam int WindowDepth = 8;  // The default `IntersectDepth`: windows that a PE may run ahead of the slowest
localparam int MinWindow = 4;  // The least `IntersectWindow`
localparam int MaxWindow = 128;  // The greatest `IntersectWindow`
localparam int BusBytes = 16;  // The default `BusBytes`: bytes in an AXI beat
localparam int MinBusBytes = 4;  // The least `BusBytes`
localparam int MaxBusBytes = 64;  // The greatest `BusBytes`
localparam int BurstBeats = 16;  // A burst never crosses a multiple of this many beats
localparam int BufferBytes = 32768;  // The default `BufferBytes`: bytes in one half of the input buffer, and of the weight buffer
localparam int MinBufferBytes = 4096;  // The least `BufferBytes`
localparam int MaxBufferBytes = 65536;  // The greatest `BufferBytes`
localparam int MaxBoxBytes = 64512;  // No box ends later: coordinates have 16 bits, and a run is decoded with up to a segment on each side
localparam int MaxLineBytes = 128;  // The loader writes an operand in lines of 4 beats, but at least a slice and at most this
localparam int ShortLineBytes = 16;  // It writes constants, masks and scores in lines of this many bytes
localparam int BlockFilters = 128;  // Filters whose constants one half of the constant buffer holds
localparam int StripBytes = 256;  // Result bytes for one pixel in the output buffer; a strip with more than half of them takes both halves
localparam int Chunk = 128;  // Coordinates behind one pointer of the bitmask format
localparam int Segment = 512;  // Coordinates behind one pointer of the csr and rle formats
localparam int Entries = 6;  // Entries in a group of the rle format
localparam int BlockQueue = 4;  // Blocks that the block walker may run ahead of any consumer
localparam int RunQueue = 8;  // Runs in each of the loader's two queues; twice as many on a bus of 512 bits
localparam int ReadQueue = 64;  // Beats requested and not yet decoded
localparam int DecodeRing = 4;  // Beats that the decoder sees at once, at the least
localparam int DecodeBytes = 64;  // Bytes that the decoder sees at once, at the least
localparam int WriteQueue = 16;  // Beats opened and not yet sent
localparam int WriteBurstBeats = 8;  // A write burst never crosses a multiple of this many beats, so one is gathered while another is sent
localparam int EncoderQueue = 4;  // Beats opened and not yet taken by the encoder
localparam int FinisherQueue = 4;  // Beats opened and not yet finished, at the least
localparam int FinisherBytes = 64;  // Their bytes, at the least
localparam int FinisherLanes = 2;  // Results in a step of the finisher
localparam int TableEntries = 256;  // Bytes in the finisher's table
localparam int WriteBursts = 32;  // Write bursts that may await their response
localparam int BlockStrips = 8;  // Strips of queries in a block of attention
localparam int FactorStrips = 4;  // Strips whose factors softmax keeps for the drain
localparam int SkipAheadSlices = 31;  // Slices after the one being fetched that the feeder can tell to be empty
localparam int WsSlices = 5;  // `ws`: slices of 32 coordinates in a window
localparam int WsStrips = 4;  // `ws`: strips in a band, and so the cycles for which a weight stays
localparam int WsFilters = 32;  // `ws`: filters in a block
localparam int Accumulators = 2048;  // `cartesian`: sums that the banks hold together
localparam int MaxBanks = 1024;  // `cartesian`: the most accumulator banks of a build
localparam int PatchFetches = 16;  // `cartesian`: fetches in a patch
localparam int PatchChannels = 8;  // `cartesian`: channels in a patch
localparam int StepDepth = 8;  // `cartesian`: steps that may be issued and not finished

localparam int ClearingCycles = 3;  // The core's clock runs on for these after a job, a reset or a write to a register
localparam int DescriptorTakeCycles = 1;  // A list: from the take of a descriptor until the registers hold it
localparam int JobGapCycles = 4;  // A list: from that take to the job's first cycle
localparam int RamQueueCycles = 2;  // A queue in a RAM: from an item's entry to its head
localparam int GeometryCycles = 39;  // The block walker: from one block of a conv to the next
localparam int AttentionStepCycles = 4;  // The attention walker: from one step to the next
localparam int BoxSetupCycles = 4;  // The box walker: before a box's first run
localparam int DecoderCycles = 1;  // From a piece's decoding to its mask and values
localparam int ExpanderCycles = 1;  // From there to the write of its line
localparam int BufferWriteCycles = 1;  // From that write until the word can be read
localparam int BufferReadCycles = 2;  // An operand buffer: from the end of a fetch to its words
localparam int FillCycles = 3;  // From a piece's decoding until it can be read
localparam int MacCycles = 1;  // From the clock edge that takes two operands to their product or sum
localparam int DrainCycles = 1;  // From the drain's step to the sums
localparam int MergeCycles = 1;  // From those to their totals, with the bias and the partial sums
localparam int RequantiserCycles = 2;  // From those to the results
localparam int OutputBufferCycles = 2;  // From a strip's last result to the packer
localparam int EncoderOfferCycles = 2;  // From a beat that the packer has completed to the encoder
localparam int TableStartCycles = 4;  // Before the finisher asks for its table, so that a list's next descriptor goes first
localparam int FinisherQueueCycles = 2;  // From a beat that the packer has completed to the finisher's first step
localparam int FinisherCycles = 4;  // From its last step until it is complete again
localparam int WriteQueueCycles = 1;  // From a complete beat or burst to the head of the write port's queue
localparam int ResultCycles = 4;  // From the drain's step to the results
localparam int StripCycles = 6;  // From a strip's last step to the packer
localparam int ScoreWriteCycles = 2;  // From a strip's last drained score until softmax can start on it
localparam int ScoreCycles = 3;  // The same from the drain's step
localparam int SoftmaxQueryCycles = 8;  // Softmax: from one query of a job to the next
localparam int SoftmaxTailCycles = 15;  // What a softmax job takes besides
localparam int SoftmaxProbabilityCycles = 21;  // From a softmax job's start to its first query's probabilities
localparam int WriteBackCycles = 3;  // From the drain's step until its partial sums can be read
localparam int SkipAheadLag = 2;  // The feeder: slices that enter before one's look-ahead takes effect
localparam int OsQueueCycles = 1;  // `os`: from a buffer's words to the window queues' outputs
localparam int OsSelectCycles = 0;  // `os`: registers between a PE's operand selection and its MAC
localparam int OsWindowCycles = 3;  // `os`: from the end of a fetch to the PEs
localparam int WsSplitCycles = 2;  // `ws`: from a part's cut until it can be dealt
localparam int WsTurnCycles = 2;  // `ws`: from the stepper to the PEs
localparam int WsAddCycles = 1;  // `ws`: from a column's products to its accumulator
localparam int WsSumCycles = 2;  // `ws`: from a turn to its accumulator
localparam int CartesianPatchCycles = 2;  // `cartesian`: from the end of a gather to its first step
localparam int CartesianElementCycles = 3;  // `cartesian`: from a step's issue to its elements
localparam int CartesianQueueCycles = 1;  // `cartesian`: from those to the head of a PE's queue
localparam int CartesianAddCycles = 1;  // `cartesian`: from a product to its accumulator
localparam int CartesianUnloadCycles = 2;  // `cartesian`: from the unloader's read of a bank to the sum
localparam int CartesianStepCycles = 4;  // `cartesian`: from a step's issue to the PEs
localparam int CartesianSumCycles = 2;  // `cartesian`: from a grant to its accumulator
localparam int LockstepStepCycles = 1;  // `lockstep`: from a step's issue to the PEs

localparam int OpCount = 2;
typedef enum logic [1:0] {
  OpConv,
  OpAttention
} op_e;

localparam int DataflowCount = 4;
typedef enum logic [7:0] {
  DataflowOs,
  DataflowWs,
  DataflowCartesian,
  DataflowLockstep
} dataflow_e;

localparam int MaskCount = 3;
typedef enum logic [1:0] {
  MaskNone,
  MaskCausal,
  MaskTensor
} mask_e;

localparam int ModeCount = 3;
typedef enum logic [1:0] {
  ModeDense,
  ModeGate,
  ModeSkip
} mode_e;

localparam int FormatCount = 5;
typedef enum logic [2:0] {
  FormatDense,
  FormatBitmask,
  FormatCsr,
  FormatRle,
  FormatTwoOfFour
} format_e;

localparam int SplitCount = 2;
typedef enum logic [0:0] {
  SplitEqual,
  SplitUniform
} split_e;

localparam int ReducerCount = 2;
typedef enum logic [0:0] {
  ReducerSum,
  ReducerMax
} reducer_e;

localparam int OutcomeCount = 5;
typedef enum logic [2:0] {
  OutcomeOk,
  OutcomeBadDescriptor,
  OutcomeBusError,
  OutcomeBadData,
  OutcomeAborted
} outcome_e;

localparam int PeStateCount = 9;
typedef enum logic [3:0] {
  PeStateUseful,
  PeStateWasted,
  PeStateGated,
  PeStateStarved,
  PeStateBlocked,
  PeStateImbalance,
  PeStateConflict,
  PeStateTail,
  PeStateControl
} pe_state_e;

localparam logic [11:0] RegIdentity = 12'h000;
localparam logic [11:0] RegArray = 12'h004;
localparam logic [11:0] RegStart = 12'h008;
localparam logic [11:0] RegStatus = 12'h00c;
localparam logic [11:0] RegInterruptEnable = 12'h010;
localparam logic [11:0] RegVersion = 12'h014;
localparam logic [11:0] RegBufferBytes = 12'h018;
localparam logic [11:0] RegBusBytes = 12'h01c;
localparam logic [11:0] RegEngineSizes = 12'h020;
localparam logic [11:0] RegAbort = 12'h024;
localparam logic [11:0] RegPosition = 12'h028;
localparam logic [11:0] RegStartList = 12'h02c;
localparam logic [11:0] RegListAddress = 12'h030;
localparam logic [11:0] RegListLength = 12'h034;
localparam logic [11:0] RegConstantBase = 12'h038;
localparam logic [11:0] RegArenaBase = 12'h03c;

localparam logic [11:0] DescriptorBase = 12'h100;
localparam logic [11:0] CounterBase = 12'h800;
localparam int CounterCount = 20;
localparam int CounterCycles = 0;
localparam int CounterPeCyclesUseful = 1;
localparam int CounterPeCyclesWasted = 2;
localparam int CounterPeCyclesGated = 3;
localparam int CounterPeCyclesStarved = 4;
localparam int CounterPeCyclesBlocked = 5;
localparam int CounterPeCyclesImbalance = 6;
localparam int CounterPeCyclesConflict = 7;
localparam int CounterPeCyclesTail = 8;
localparam int CounterPeCyclesControl = 9;
localparam int CounterBytesRead = 10;
localparam int CounterBytesWritten = 11;
localparam int CounterBytesMetadata = 12;
localparam int CounterBytesPartial = 13;
localparam int CounterBufferBytesRead = 14;
localparam int CounterBufferBytesWritten = 15;
localparam int CounterIntersections = 16;
localparam int CounterBusyCyclesDrain = 17;
localparam int CounterBusyCyclesPacker = 18;
localparam int CounterBusyCyclesDecoder = 19;

// As a list holds it, with the first field at bit 0.
typedef struct packed {
  logic [7:0] final_zero_point;
  logic [31:0] table_address;
  logic has_table;
  logic [7:0] total_clamp_high;
  logic [7:0] total_clamp_low;
  logic [7:0] total_zero_point;
  logic [4:0] total_shift;
  logic [30:0] total_multiplier;
  logic [4:0] residual_shift;
  logic [30:0] residual_multiplier;
  logic [7:0] residual_zero_point;
  logic [4:0] own_shift;
  logic [30:0] own_multiplier;
  logic [7:0] own_zero_point;
  logic [31:0] residual_address;
  logic adds_residual;
  reducer_e reduction;
  logic [7:0] block_heads;
  logic mask_has_one_query;
  logic [23:0] heads_per_mask;
  logic [31:0] mask_bytes;
  logic [31:0] mask_stride;
  logic [11:0] sum_pitch;
  logic [15:0] reach_width;
  logic [15:0] reach_height;
  logic [15:0] phases_width;
  logic [15:0] phases_height;
  logic stage_results;
  logic [31:0] result_count;
  logic [31:0] image_address;
  format_e output_format;
  split_e split;
  logic [2:0] gain_shift;
  logic [7:0] gain_fraction;
  logic [4:0] cutoff;
  logic [5:0] logit_shift;
  logic [23:0] logit_multiplier;
  logic [7:0] block_queries;
  logic spill_scores;
  logic three_passes;
  logic [23:0] window;
  mask_e mask;
  logic [8:0] value_size;
  logic [8:0] key_size;
  logic [23:0] keys;
  logic [23:0] queries;
  logic [23:0] heads_per_key_head;
  logic [23:0] key_heads;
  logic [31:0] score_address;
  logic [31:0] mask_address;
  logic value_unsigned;
  logic [7:0] value_zero_point;
  format_e value_format;
  logic [31:0] value_address;
  logic [3:0] weight_bank_shift;
  logic [3:0] input_bank_shift;
  logic [15:0] weight_pitch_2;
  logic [15:0] weight_pitch_1;
  logic [15:0] weight_pitch_0;
  logic [15:0] input_pitch_2;
  logic [15:0] input_pitch_1;
  logic [15:0] input_pitch_0;
  logic weights_outer;
  logic [15:0] block_channels;
  logic [15:0] block_filter_width;
  logic [15:0] block_filter_height;
  logic [15:0] block_filters;
  logic [15:0] block_groups;
  logic [15:0] block_width;
  logic [15:0] block_height;
  logic [15:0] block_batch;
  logic [31:0] output_stride_2;
  logic [31:0] output_stride_1;
  logic [31:0] output_stride_0;
  logic [31:0] weight_stride_2;
  logic [31:0] weight_stride_1;
  logic [31:0] weight_stride_0;
  logic [31:0] input_stride_2;
  logic [31:0] input_stride_1;
  logic [31:0] input_stride_0;
  logic [15:0] pad_left;
  logic [15:0] pad_top;
  logic [15:0] dilation_width;
  logic [15:0] dilation_height;
  logic [15:0] stride_width;
  logic [15:0] stride_height;
  logic [23:0] output_width;
  logic [23:0] output_height;
  logic [23:0] filter_width;
  logic [23:0] filter_height;
  logic [23:0] filters;
  logic [23:0] channels;
  logic [23:0] groups;
  logic [23:0] width;
  logic [23:0] height;
  logic [23:0] batch;
  logic [7:0] clamp_high;
  logic [7:0] clamp_low;
  logic [7:0] output_zero_point;
  logic requantise;
  logic has_bias;
  logic weight_unsigned;
  logic input_unsigned;
  logic [7:0] weight_zero_point;
  logic [7:0] input_zero_point;
  format_e weight_format;
  format_e input_format;
  logic [31:0] output_address;
  logic [31:0] shift_address;
  logic [31:0] multiplier_address;
  logic [31:0] bias_address;
  logic [31:0] weight_address;
  logic [31:0] input_address;
  mode_e mode;
  op_e op;
} descriptor_t;
