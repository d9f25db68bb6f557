// Where the files that models are built from lie, and where the models go.
#ifndef WEFT_SIM_HOME_H
#define WEFT_SIM_HOME_H

#define WEFT_MODEL_FOLDER "harness/sim/model"
#define WEFT_PROBE_FOLDER "harness/sim/probes"
#define WEFT_ENGINE_FOLDER "harness/engine" // each one's own probes are in NAME/probes

typedef enum {
    WEFT_HOME_RTL,
    WEFT_HOME_MODEL,
    WEFT_HOME_PROBES,
    WEFT_HOME_ENGINES,
    WEFT_HOME_BLOCK_MODEL,
    WEFT_HOME_TEMPLATES,
    WEFT_HOME_ROOT,    // which holds those above
    WEFT_HOME_HEADERS, // which holds golden/
    WEFT_HOME_FOLDERS
} weft_home_folder;

// In the source tree, or in share/weft of an installation.
const char *weft_home(weft_home_folder folder);
// For when WEFT_CACHE is not set.
const char *weft_default_cache(void);

#endif
