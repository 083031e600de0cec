/* Light that spreads in the lens: the sum of ever wider blurs of the picture. */
#include <math.h>

#include "render/renderer.h"

/* The widest blurs weigh alike and finer ones ever less. The finest takes what is left, at any size of picture. */
enum { EVEN_LEVELS = 3 };

void bw_spread_bloom(bw_renderer *r, Lens lens) {
    bw_team *team = &r->sim->team;
    bw_sheet *levels = r->bloom;
    int top = r->bloom_levels - 1;
    bw_flatten(team, 0, bw_box_cells(&levels[0].layout), (flatten_Args){lens, team->count, 0, 1},
               (flatten_Fields){&levels[0].array, &r->bands.array});
    for (int k = 1; k <= top; k++)
        bw_halve_sheet(team, &levels[k], &levels[k - 1]);
    double total = 1;
    for (int k = top - 1; k > 0; k--) {
        double weight = k == 1 ? EVEN_LEVELS + 1 - total : fmin(ldexp(1, k - top + EVEN_LEVELS - 1), 1);
        total += weight;
        bw_spill(team, 0, bw_box_with(bw_box_cells(&levels[k].layout), &levels[k + 1].layout),
                 (spill_Args){(float)(weight / total)}, (spill_Fields){&levels[k].array, &levels[k + 1].array});
    }
}
