#include "gl/source.h"

#include <stdio.h>

#include "render/kernels/all.h"
#include "sim/error.h"
#include "sim/kernels/all.h"

_Static_assert(offsetof(Range, grid) == 15 * sizeof(int) && sizeof(Layout) == 7 * sizeof(int),
               "main.glsl reads a range by its words");

extern const char bw_glsl_primitives[], bw_glsl_sim[], bw_glsl_render[], bw_glsl_main[];

enum { IS_GATHERED_READ = 0, IS_GATHERED_WRITE = 0, IS_GATHERED_GATHER = 1 };
#define IS_GATHERED(access, name, reach) IS_GATHERED_##access,
#define ENTRY(name, variant) \
    {#name, variant, name##_SHAPE, name##_TALLIES, sizeof(name##_Fields) / sizeof(Field), {name##_FIELDS(IS_GATHERED)}},
#define ENTRIES(name, variants) VARIANTS_##variants(ENTRY, name)
static const bw_gl_kernel sim_kernels[] = {sim_KERNELS(ENTRIES)}, render_kernels[] = {render_KERNELS(ENTRIES)};

const bw_gl_kernel *bw_gl_kernel_at(bw_kernel_set set, int entry) {
    if (set == BW_SET_sim)
        return entry < BW_COUNT(sim_kernels) ? &sim_kernels[entry] : NULL;
    return entry < BW_COUNT(render_kernels) ? &render_kernels[entry] : NULL;
}

static unsigned gathered_bits(const bw_gl_kernel *kernel) {
    unsigned bits = 0;
    for (int k = 0; k < kernel->fields; k++)
        bits |= (unsigned)kernel->gathers[k] << k;
    return bits;
}

int bw_gl_blocks(const bw_gl_kernel *kernel) { return 1 + kernel->fields + __builtin_popcount(gathered_bits(kernel)); }

void bw_gl_compose(bw_kernel_set set, int entry, int threads, bw_gl_source *source) {
    const bw_gl_kernel *kernel = bw_gl_kernel_at(set, entry);
    const struct {
        const char *name;
        int value;
    } constants[] = {{"VARIANT", kernel->variant},
                     {"SHAPE", kernel->shape},
                     {"TALLIES", kernel->tallies},
                     {"FIELD_COUNT", kernel->fields},
                     {"THREADS", threads},
                     {"GATHERED", (int)gathered_bits(kernel)},
                     {"WORD_BLOCKS", bw_gl_blocks(kernel) - 1 - kernel->fields},
                     {"FIRST_WORD_BLOCK", 1 + kernel->fields},
                     {"RUNS", RUNS},
                     {"TALLY_SLOTS", TALLY_SLOTS},
                     {"PEAK_A", PEAK_A},
                     {"BINS", BW_BINS},
                     {"BIN_EXPONENTS", BW_BIN_EXPONENTS},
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
    source->parts[0] = source->definitions;
    source->parts[1] = bw_glsl_primitives;
    source->parts[2] = set == BW_SET_sim ? bw_glsl_sim : bw_glsl_render;
    source->parts[3] = bw_glsl_main;
}
