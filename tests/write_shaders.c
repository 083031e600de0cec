/* Writes every variant of every kernel as a compute shader, into the current folder. */
#include <stdio.h>

#include "gl/source.h"

int main(void) {
    const bw_gl_kernel *kernel;
    for (bw_kernel_set set = 0; set < BW_SET_COUNT; set++)
        for (int entry = 0; (kernel = bw_gl_kernel_at(set, entry)); entry++) {
            char name[64];
            snprintf(name, sizeof name, "%s_%d.comp", kernel->name, kernel->variant);
            FILE *file = fopen(name, "we");
            if (!file)
                return 1;
            bw_gl_source source;
            bw_gl_compose(set, entry, 256, &source);
            for (size_t part = 0; part < sizeof source.parts / sizeof *source.parts; part++)
                fputs(source.parts[part], file);
            if (fclose(file) != 0)
                return 1;
        }
    return 0;
}
