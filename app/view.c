/* billow view. The window is a program of its own, so that this one starts on machines without its libraries. */
#include "app.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bw_status become_viewer(char **arguments, bw_error *error) {
    char self[PATH_MAX] = "", path[PATH_MAX + 16];
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return fail(error, BW_ERROR_INPUT, "cannot find this program's folder: %s", strerror(errno));
    snprintf(path, sizeof path, "%.*sbillow-view", (int)(basename(self) - self), self);
    char *command = arguments[0];
    arguments[0] = path;
    execv(path, arguments); /* NOLINT(clang-analyzer-optin.taint.GenericTaint): the path is the kernel's */
    arguments[0] = command;
    return errno == ENOENT ? BW_OK : fail(error, BW_ERROR_INPUT, "cannot start %s: %s", path, strerror(errno));
}

bw_status command_view_absent(const Options *, bw_error *error) {
    return fail(error, BW_ERROR_INPUT,
                "built without the viewer, which is billow-view beside this program; " VIEWER_PACKAGES " bring it");
}
