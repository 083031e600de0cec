/* One slab's OpenGL context. */
#ifndef BW_GL_CONTEXT_H
#define BW_GL_CONTEXT_H

#include "gl/egl.h"
#include "gl/source.h"
#include "glsl/device.h"

enum { BW_GL_ARG_WORDS = BW_MAX_ARGS / sizeof(int) };

typedef struct bw_gl_program {
    GLuint name; /* 0 until it is first needed */
    struct {
        int count; /* of the words from this one on that one uniform takes; 0 if the shader does not use it */
        bool is_int;
    } args[BW_GL_ARG_WORDS];
} bw_gl_program;

struct bw_context {
    int index;
    bw_error *error;
    bw_egl egl;
    GladGLContext gl;
    bw_shader_limits limits;
    GLint64 largest_buffer;
    GLuint tally, readback, bound[1 + 2 * BW_MAX_FIELDS];
    bw_gl_program programs[BW_SET_COUNT][BW_MAX_ENTRIES];
};

/* An address's `buffer` is an OpenGL name. */
static inline GLuint bw_gl_name(const void *buffer) { return (GLuint)(uintptr_t)buffer; }

/* dispatch.c */
void bw_gl_dispatch(bw_context *context, const bw_launch *launch);

#endif
