#include "gl/egl.h"

#include <dlfcn.h>
#include <string.h>

#include "sim/error.h"

/* glad's own EGL loader keeps its functions in globals. */
#define EGL(Type, name) ((Type)egl->find(#name))

static bool is_software(const bw_egl *egl, EGLDeviceEXT device) {
    const char *extensions = EGL(PFNEGLQUERYDEVICESTRINGEXTPROC, eglQueryDeviceStringEXT)(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

bw_status bw_egl_open(bw_egl *egl, bw_error *error) {
    *egl = (bw_egl){0};
    /* Never closed: drivers do not survive being unloaded. */
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return bw_fail(error, BW_ERROR_DEVICE, "there is no EGL library; the package libegl1 brings it");
    egl->find = (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress");
    PFNEGLQUERYDEVICESEXTPROC query = EGL(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT);
    EGLDeviceEXT found[BW_MAX_GL_DEVICES];
    EGLint count = 0;
    if (!query || !query(BW_MAX_GL_DEVICES, found, &count) || count == 0)
        return bw_fail(error, BW_ERROR_DEVICE, "EGL has no devices; a GPU's driver or libegl-mesa0 brings some");
    for (int software = 0; software < 2; software++) {
        egl->hardware = egl->count;
        for (int k = 0; k < count; k++)
            if (is_software(egl, found[k]) == software)
                egl->devices[egl->count++] = found[k];
    }
    return BW_OK;
}

bw_status bw_egl_enter(bw_egl *egl, int index, GladGLContext *gl, bw_error *error) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    egl->display = EGL(PFNEGLGETPLATFORMDISPLAYEXTPROC, eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT,
                                                                                  egl->devices[index], nullptr);
    if (egl->display && EGL(PFNEGLINITIALIZEPROC, eglInitialize)(egl->display, nullptr, nullptr) &&
        EGL(PFNEGLBINDAPIPROC, eglBindAPI)(EGL_OPENGL_API))
        egl->context =
            EGL(PFNEGLCREATECONTEXTPROC, eglCreateContext)(egl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (egl->context &&
        EGL(PFNEGLMAKECURRENTPROC, eglMakeCurrent)(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context) &&
        gladLoadGLContext(gl, egl->find))
        return BW_OK;
    return bw_fail(error, BW_ERROR_DEVICE, "gl:%d gives no OpenGL 4.3 context (EGL error 0x%x)", index,
                   (unsigned)EGL(PFNEGLGETERRORPROC, eglGetError)());
}

/* The display stays open, since the whole process shares it. */
void bw_egl_leave(bw_egl *egl) {
    if (egl->context) {
        EGL(PFNEGLMAKECURRENTPROC, eglMakeCurrent)(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        EGL(PFNEGLDESTROYCONTEXTPROC, eglDestroyContext)(egl->display, egl->context);
    }
    if (egl->find)
        EGL(PFNEGLRELEASETHREADPROC, eglReleaseThread)();
}
