/* Each kernel as the text of a GLSL 4.30 compute shader. */
#ifndef BW_GL_SOURCE_H
#define BW_GL_SOURCE_H

#include "glsl/kernels.h"

/* The uniform at location 0 holds a Range and then each field's start; the arguments' locations follow it. Block 0
 * is the tally, and the fields' follow; then those of the gathered fields again, to be read in single words. */
enum {
    BW_GL_START_WORD = sizeof(Range) / sizeof(int),
    BW_GL_LAUNCH_QUADS = (BW_GL_START_WORD + BW_MAX_FIELDS + 3) / 4
};

/* The storage blocks that its shader has. */
int bw_gl_blocks(const bw_shader *kernel);

typedef struct bw_gl_source {
    char definitions[1024];
    const char *parts[5]; /* the first is `definitions` */
} bw_gl_source;

/* `threads` in a work group is a power of two, and at least 128. */
void bw_gl_compose(bw_kernel_set set, int entry, int threads, bw_gl_source *source);

#endif
