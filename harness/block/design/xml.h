// An XML file as a tree of elements. Text between them is dropped.
#ifndef WEFT_BLOCK_DESIGN_XML_H
#define WEFT_BLOCK_DESIGN_XML_H

#include "harness/base/error.h"
#include "harness/base/list.h"

typedef struct weft_xml weft_xml;
struct weft_xml {
    weft_xml *parent, *first, *last, *next;
    weft_list words; // the tag, and then each attribute's name and value
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `child`
#define WEFT_EACH_CHILD(child, node) \
    for (const weft_xml *child = weft_xml_child(node, 0); (child); (child) = (child)->next)
// NOLINTEND(bugprone-macro-parentheses)

// Returns the root element, or NULL.
weft_xml *weft_xml_read(const char *path, weft_error *error);
void weft_xml_free(weft_xml *node);

// These take NULL for a node too. `tags` is such as "sel" or "and or xor".
bool weft_xml_is(const weft_xml *node, const char *tags);
// "" if there is no such attribute.
const char *weft_xml_get(const weft_xml *node, const char *attribute);
// These two give NULL if there is no such child.
const weft_xml *weft_xml_child(const weft_xml *node, int index);
const weft_xml *weft_xml_find(const weft_xml *node, const char *tags);

#endif
