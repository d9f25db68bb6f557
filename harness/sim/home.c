#include "harness/sim/home.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// A build for installing leaves both empty. It holds no path, so the installed tree may be moved.
static char home[PATH_MAX + 32] = WEFT_SOURCE_DIR, cache[PATH_MAX + 32] = WEFT_CACHE_DIR;
static char folders[WEFT_HOME_FOLDERS][sizeof home + 32];

// This code lies in PREFIX/bin/weft or in PREFIX/lib/libweft.so.
static void find_installation(void) {
    Dl_info symbol;
    struct link_map *object = NULL;
    dladdr1(home, &symbol, (void **)&object, RTLD_DL_LINKMAP);
    char path[PATH_MAX];
    const char *self = object && *object->l_name ? object->l_name : "/proc/self/exe";
    snprintf(home, sizeof home, "%s/share/weft",
             realpath(self, path) ? dirname(dirname(path)) : "/usr/local");
}

static void find_user_cache(void) {
    const char *caches = getenv("XDG_CACHE_HOME"), *user = getenv("HOME");
    if (caches && *caches == '/')
        snprintf(cache, sizeof cache, "%s/weft", caches);
    else if (user && *user)
        snprintf(cache, sizeof cache, "%s/.cache/weft", user);
    else
        snprintf(cache, sizeof cache, "/var/cache/weft");
}

static void find_all(void) {
    static const char *const names[] = {"rtl",
                                        WEFT_MODEL_FOLDER,
                                        WEFT_PROBE_FOLDER,
                                        WEFT_ENGINE_FOLDER,
                                        "harness/block/model",
                                        "scripts/templates",
                                        "."};
    const bool is_installed = !*home;
    if (is_installed) {
        find_installation();
        find_user_cache();
    }
    for (int folder = 0; folder < WEFT_HOME_HEADERS; folder++)
        snprintf(folders[folder], sizeof *folders, "%s/%s", home, names[folder]);
    snprintf(folders[WEFT_HOME_HEADERS], sizeof *folders, "%s%s", home,
             is_installed ? "/../../include/weft" : "");
}

static pthread_once_t found = PTHREAD_ONCE_INIT;

const char *weft_home(weft_home_folder folder) {
    pthread_once(&found, find_all);
    return folders[folder];
}

const char *weft_default_cache(void) {
    pthread_once(&found, find_all);
    return cache;
}
