/* One slab's OpenGL context. It stays on a thread of its own, and only that thread calls these functions. */
#ifndef BW_GL_CONTEXT_H
#define BW_GL_CONTEXT_H

#include "gl/egl.h"
#include "gl/source.h"

enum { BW_GL_ARG_WORDS = BW_MAX_ARGS / sizeof(int) };

typedef struct bw_gl_program {
    GLuint name; /* 0 until it is first needed */
    struct {
        int count; /* of the words from this one on that one uniform takes; 0 if the shader does not use it */
        bool is_int;
    } args[BW_GL_ARG_WORDS];
} bw_gl_program;

typedef struct bw_gl_context {
    int index;
    bw_error error; /* the first */
    bw_egl egl;
    GladGLContext gl;
    int threads, most_groups[3];
    GLint64 largest_buffer;
    GLuint tally, readback, bound[1 + 2 * BW_MAX_FIELDS];
    bw_gl_program programs[BW_SET_COUNT][BW_MAX_ENTRIES];
} bw_gl_context;

/* Close it even if it fails. */
void bw_gl_open(bw_gl_context *context);
void bw_gl_close(bw_gl_context *context);
void bw_gl_describe(bw_gl_context *context, bw_device_info *info);

/* Notes OpenGL's error, if it has one. */
void bw_gl_check(bw_gl_context *context);

/* An address's `buffer` is an OpenGL name. */
static inline GLuint bw_gl_name(const void *buffer) { return (GLuint)(uintptr_t)buffer; }

GLuint bw_gl_allocate(bw_gl_context *context, size_t bytes, GLenum usage);
void bw_gl_release(bw_gl_context *context, GLuint buffer);
void bw_gl_copy(bw_gl_context *context, GLuint to, size_t to_offset, GLuint from, size_t from_offset, size_t bytes);
void bw_gl_upload(bw_gl_context *context, GLuint to, size_t offset, const void *from, size_t bytes);
void bw_gl_download(bw_gl_context *context, void *to, GLuint from, size_t offset, size_t bytes);
void bw_gl_collect(bw_gl_context *context, bw_tally *tally);

/* dispatch.c */
void bw_gl_dispatch(bw_gl_context *context, const bw_launch *launch);

#endif
