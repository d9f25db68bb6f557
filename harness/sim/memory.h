// The AXI4 slave, cycle by cycle.
//
// Bursts are served in the order of their address handshakes, a read before a write of the same
// cycle. Each cycle brings `bandwidth` units of work, and a beat costs its bytes. Work may go to a
// burst from `latency` cycles after its handshake, and to a write beat from the cycle after its
// data's. What a beat leaves over goes to the next if that may have it, and is otherwise lost. A
// read beat is offered in the cycle in which it completes, a write's response with its last beat.
#ifndef WEFT_SIM_MEMORY_H
#define WEFT_SIM_MEMORY_H

#include "harness/sim/address_map.h"
#include "harness/sim/model/pins.h"
#include "harness/sim/simulate.h"
#include "harness/sim/stall.h"

// Of reads, of writes, and of write beats ahead of their address. More is taken for a runaway.
enum { WEFT_MAX_OUTSTANDING = 4096 };

typedef struct {
    int64_t handshake; // the cycle
    uint32_t address;
    uint8_t id, response;
    uint16_t beats;
    uint16_t moved; // over R or W
    uint16_t completed;
} weft_burst;

// A ring. Each burst is accepted, then served, then answered.
typedef struct {
    weft_burst ring[WEFT_MAX_OUTSTANDING];
    int64_t accepted, served, answered;
} weft_bursts;

typedef struct {
    weft_address_map *map;
    weft_run_settings settings;
    weft_stalls stalls;

    int64_t cycle;
    int64_t work; // spent so far on the beat in service
    bool serving; // in this cycle it spends work, or waits out the latency
    weft_bursts reads, writes;
    int64_t writes_filled; // those that have all their data
    weft_axi_channel early_data[WEFT_MAX_OUTSTANDING];
    int64_t data_accepted, data_placed;
    weft_axi_request waiting;
    weft_axi_response response; // what it drives in this cycle

    // For the bench to read.
    int64_t beats_read, beats_written; // since power-up
    bool has_failed;                   // it has taken the failing burst
    uint32_t failed_address;
    bool moved;   // the last cycle had a handshake
    bool delayed; // in the last cycle the master had to wait for the memory
} weft_memory;

// `memory` must be all zeros; it is too large for a stack.
void weft_memory_init(weft_memory *memory, weft_address_map *map,
                      const weft_run_settings *settings);
// Ends a cycle of reset.
void weft_memory_reset(weft_memory *memory);
// Ends a cycle in which the master drove `request`, and makes `response` that of the next. Returns
// false if the master broke a rule.
bool weft_memory_cycle(weft_memory *memory, const weft_axi_request *request, weft_error *error);

bool weft_memory_is_idle(const weft_memory *memory);
// Says what is outstanding, and what the oldest bursts wait for.
void weft_memory_describe(const weft_memory *memory, char *text, size_t capacity);

#endif
