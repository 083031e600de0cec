/* OpenGL contexts without a display. EGL is opened at run time, so that Billow starts without it. */
#ifndef BW_GL_EGL_H
#define BW_GL_EGL_H

#include <glad/egl.h>
#include <glad/gl.h>

#include "billow.h"

enum { BW_MAX_GL_DEVICES = 32 };

typedef struct bw_egl {
    PFNEGLGETPROCADDRESSPROC find;
    int count, hardware; /* the real GPUs come first */
    EGLDeviceEXT devices[BW_MAX_GL_DEVICES];
    EGLDisplay display;
    EGLContext context;
} bw_egl;

/* Lists the devices; fails if there are none. */
bw_status bw_egl_open(bw_egl *egl, bw_error *error);

/* Makes an OpenGL 4.3 context current on this thread. Leave it even if this fails. */
bw_status bw_egl_enter(bw_egl *egl, int index, GladGLContext *gl, bw_error *error);
void bw_egl_leave(bw_egl *egl);

#endif
