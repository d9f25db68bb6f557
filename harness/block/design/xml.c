#include "harness/block/design/xml.h"

#include <errno.h>
#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    weft_xml *root, *open;
    bool lacks_memory;
} reading;

static void open_element(void *context, const char *tag, const char **attributes) {
    reading *tree = context;
    weft_xml *node = tree->lacks_memory ? NULL : calloc(1, sizeof *node);
    tree->lacks_memory = !node;
    if (!node)
        return;
    weft_xml *parent = node->parent = tree->open;
    *(!parent ? &tree->root : parent->last ? &parent->last->next : &parent->first) = node;
    if (parent)
        parent->last = node;
    tree->open = node;
    weft_list_add(&node->words, "%s", tag);
    for (; *attributes; attributes++)
        weft_list_add(&node->words, "%s", *attributes);
    tree->lacks_memory = node->words.lacks_memory;
}

static void close_element(void *context, const char *tag) {
    reading *tree = context;
    (void)tag;
    if (!tree->lacks_memory)
        tree->open = tree->open->parent;
}

// Verilator writes each byte of a name or a string as it is, or as a reference such as "&#1;" or
// "&#195;". XML forbids some of both, so those become '?'.
static void make_plain(char *line) {
    for (char *at = line; *at; at++)
        if ((*at == '&' && at[1] == '#') || (*at != '\n' && (*at < ' ' || *at > '~')))
            *at = '?';
}

weft_xml *weft_xml_read(const char *path, weft_error *error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", path, strerror(errno));
        return NULL;
    }
    XML_Parser parser = XML_ParserCreate(NULL);
    reading tree = {.lacks_memory = !parser};
    bool ok = parser != NULL;
    if (ok) {
        XML_SetUserData(parser, &tree);
        XML_SetElementHandler(parser, open_element, close_element);
    }
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t bytes; ok && (bytes = getline(&line, &capacity, file)) > 0;) {
        make_plain(line);
        ok = XML_Parse(parser, line, (int)bytes, false) == XML_STATUS_OK;
    }
    ok = ok && XML_Parse(parser, "", 0, true) == XML_STATUS_OK;
    if (tree.lacks_memory)
        ok = weft_fail_no_memory(error);
    else if (!ok)
        weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s:%lu: %s", path,
                  XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser)));
    free(line);
    XML_ParserFree(parser);
    fclose(file);
    if (!ok)
        weft_xml_free(tree.root);
    return ok ? tree.root : NULL;
}

void weft_xml_free(weft_xml *node) {
    for (weft_xml *next; node; node = next) {
        next = node->next;
        weft_xml_free(node->first);
        weft_list_free(&node->words);
        free(node);
    }
}

bool weft_xml_is(const weft_xml *node, const char *tags) {
    for (size_t length; node && *tags; tags += length + (tags[length] == ' ')) {
        length = strcspn(tags, " ");
        if (strncmp(node->words.at[0], tags, length) == 0 && !node->words.at[0][length])
            return true;
    }
    return false;
}

const char *weft_xml_get(const weft_xml *node, const char *attribute) {
    for (size_t index = 1; node && index < node->words.count; index += 2)
        if (strcmp(node->words.at[index], attribute) == 0)
            return node->words.at[index + 1];
    return "";
}

const weft_xml *weft_xml_child(const weft_xml *node, int index) {
    const weft_xml *child = node ? node->first : NULL;
    while (child && index-- > 0)
        child = child->next;
    return child;
}

const weft_xml *weft_xml_find(const weft_xml *node, const char *tags) {
    const weft_xml *child = node ? node->first : NULL;
    while (child && !weft_xml_is(child, tags))
        child = child->next;
    return child;
}
