// The variables of every instance in a design, and the logic without a clock that drives each.
#ifndef WEFT_BLOCK_DESIGN_NETS_H
#define WEFT_BLOCK_DESIGN_NETS_H

#include "harness/block/design/netlist.h"

// An instance, or a generate block or named block in one.
typedef struct weft_net_scope weft_net_scope;
struct weft_net_scope {
    const weft_net_scope *outer; // NULL for an instance
    weft_net_scope *older;       // links all, for freeing them
    char path[];                 // from the top, with a dot after each name
};

// An expression, and where its names are looked up.
typedef struct {
    const weft_xml *node;
    const weft_net_scope *scope;
} weft_term;

typedef struct {
    weft_term source;
    int64_t first;         // of the source's bits
    int64_t offset, width; // the bits that it sets
    bool is_conditional;   // in a procedure, or at an index that varies
} weft_net_driver;

typedef struct {
    char *path;
    const weft_xml *var;
    weft_vector drivers; // weft_net_driver
    int visit;           // for searches
} weft_net;

typedef struct {
    const weft_netlist *netlist;
    void *tree; // of weft_net, for tsearch()
    weft_net_scope *scopes;
    weft_vector edges; // weft_term: all that follows a posedge or a negedge
    bool lacks_memory;
} weft_design_nets;

// Returns false without memory. Free the nets in either case.
bool weft_design_nets_read(weft_design_nets *nets, const weft_netlist *netlist);
void weft_design_nets_free(weft_design_nets *nets);

// The variable that a term names, or NULL.
weft_net *weft_net_named(const weft_design_nets *nets, weft_term term);
int64_t weft_term_width(const weft_design_nets *nets, const weft_xml *node);
// Where a <sel> or an <arraysel> starts in its first child; -1 if that varies.
int64_t weft_select_offset(const weft_design_nets *nets, const weft_xml *select);

#endif
