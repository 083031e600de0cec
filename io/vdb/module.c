/* OpenVDB is 57 MB and takes ten times as long to start as the rest, so it is loaded only for a scene that needs it. */
#include "io/vdb/vdb.h"
#include "sim/error.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const bw_vdb_module *bw_vdb_load(bw_error *error) {
    char self[PATH_MAX] = "", path[PATH_MAX + 16];
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        *self = '\0';
    snprintf(path, sizeof path, "%.*sbillow-vdb.so", (int)(basename(self) - self), self);
    /* Never closed: OpenVDB's threads would outlive their code. */
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the path is the kernel's */
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library) /* where it is installed, by the run path */
        library = dlopen("billow-vdb.so", RTLD_LAZY | RTLD_LOCAL);
    const bw_vdb_module *module = library ? dlsym(library, "bw_vdb") : nullptr;
    if (!module)
        bw_fail(error, BW_ERROR_INPUT,
                "VDB files need billow-vdb.so beside this program; g++, libopenvdb-dev and libboost-dev bring it (%s)",
                dlerror());
    return module;
}
