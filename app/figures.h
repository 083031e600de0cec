/* What a benchmark found, and how it is printed. */
#ifndef BILLOW_FIGURES_H
#define BILLOW_FIGURES_H

#include "app.h"

enum { MAX_FIGURES = 12 };

typedef struct Figures {
    int count;
    struct {
        const char *name;
        double value;
    } list[MAX_FIGURES];
    double stage_ms[BW_STAGE_COUNT], stage_bytes[BW_STAGE_COUNT]; /* for each step */
    double copy_speed;                                            /* bytes a second */
} Figures;

void add_figure(Figures *figures, const char *name, double value);

/* With the simulation's profile, if it has one. */
void print_figures(const Figures *figures, const char *name, const bw_sim *sim, bool json);

#endif
