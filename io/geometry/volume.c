/* OpenVDB is 57 MB and takes ten times as long to start as the rest, so it is loaded only for a scene that needs it. */
#include "io/geometry/readers.h"
#include "io/geometry/vdb.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bw_status bw_read_volume(const char *path, bw_model *model, bw_error *error) {
    char self[PATH_MAX] = "", module[PATH_MAX + 16];
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return bw_fail(error, BW_ERROR_INPUT, "cannot find this program's folder: %s", strerror(errno));
    snprintf(module, sizeof module, "%.*sbillow-vdb.so", (int)(basename(self) - self), self);
    /* Never closed: OpenVDB's threads would outlive their code. */
    void *library = dlopen(module, RTLD_LAZY | RTLD_LOCAL);
    bw_vdb_read_fn *read_vdb = library ? (bw_vdb_read_fn *)dlsym(library, "bw_vdb_read") : NULL;
    if (!read_vdb)
        return bw_fail(
            error, BW_ERROR_INPUT,
            "volumes need billow-vdb.so beside this program; g++, libopenvdb-dev and libboost-dev bring it (%s)",
            dlerror());
    return read_vdb(path, model, error);
}
