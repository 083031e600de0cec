#include "gl/source.h"

#include <stdio.h>
#include <string.h>

#include "sim/error.h"

static_assert(offsetof(Range, grid) == 15 * sizeof(int) && sizeof(Layout) == 7 * sizeof(int),
              "main.glsl reads a range by its words");

static const char memory_text[] = {
#embed "memory.glsl" suffix(, 0)
};
static const char primitives_text[] = {
#embed "../glsl/primitives.glsl" suffix(, 0)
};
static const char sim_text[] = {
#embed "glsl/sim.glsl" suffix(, 0)
};
static const char render_text[] = {
#embed "glsl/render.glsl" suffix(, 0)
};
static const char main_text[] = {
#embed "main.glsl" suffix(, 0)
};

int bw_gl_blocks(const bw_shader *kernel) { return 1 + kernel->fields + __builtin_popcount(kernel->gathered); }

void bw_gl_compose(bw_kernel_set set, int entry, int threads, bw_gl_source *source) {
    const bw_shader *kernel = bw_shader_at(set, entry);
    const struct {
        const char *name;
        int value;
    } constants[] = {{"VARIANT", kernel->variant},
                     {"SHAPE", kernel->shape},
                     {"TALLIES", kernel->tallies},
                     {"FIELD_COUNT", kernel->fields},
                     {"THREADS", threads},
                     {"GATHERED", (int)kernel->gathered},
                     {"WORD_BLOCKS", bw_gl_blocks(kernel) - 1 - kernel->fields},
                     {"FIRST_WORD_BLOCK", 1 + kernel->fields},
                     {"RUNS", RUNS},
                     {"START_WORD", BW_GL_START_WORD},
                     {"LAUNCH_QUADS", BW_GL_LAUNCH_QUADS}};
    char *text = source->definitions, *end = text + sizeof source->definitions;
    text += snprintf(text, end - text, "#version 430\n");
    for (int k = 0; k < BW_COUNT(constants); k++)
        text += snprintf(text, end - text, "#define %s %d\n", constants[k].name, constants[k].value);
    text += snprintf(text, end - text,
                     "#define KERNEL_BODY %s_body\n#define KERNEL_ARGS %s_Args\n#define KERNEL_FIELDS %s_Fields",
                     kernel->name, kernel->name, kernel->name);
    for (int k = 0; k < kernel->fields; k++)
        text += snprintf(text, end - text, "%s%d", k ? ", " : " (", k);
    snprintf(text, end - text, ")\n");
    const char *parts[] = {source->definitions, memory_text, primitives_text,
                           set == BW_SET_sim ? sim_text : render_text, main_text};
    memcpy(source->parts, parts, sizeof parts);
}
