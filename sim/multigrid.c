#include "sim/multigrid.h"

#include <math.h>

#include "sim/error.h"
#include "sim/halo.h"

/* A level with this few cells, or this many times fewer than a slab has, costs less to repeat on every slab than to
 * exchange halos for. */
enum { SMALL_LEVEL = 64 * 64 * 64, SMALL_SHARE = 64, COARSEST_SIDE = 2 };

/* With black solved exactly after each pass, a red pass is a Jacobi step on the red cells' own equation, whose rough
 * modes have eigenvalues from 5/9 to 1. The rates are Chebyshev's, for a band that widens with their number. */
typedef struct Smoothing {
    int passes;
    float rates[4];
    double gain; /* that a cycle in open air can count on, with this on the finest level */
} Smoothing;

static const Smoothing smoothings[] = {
    {1, {1.5f}, 3}, {2, {1.1f, 2.1f}, 10}, {3, {1.03f, 1.3f, 2.1f}, 26}, {4, {1.03f, 1.25f, 1.8f, 2.6f}, 60}};
enum { BRIEF, USUAL, LONG };

int bw_split_levels(const int cells[3], int slabs) {
    int64_t all = (int64_t)cells[0] * cells[1] * cells[2];
    int levels = 1;
    while (all >> 3 * levels > SMALL_LEVEL && 1 << 3 * levels < SMALL_SHARE * slabs && slabs > 1 &&
           cells[2] >> (levels + 1) >= 2 * slabs)
        levels++;
    return levels;
}

bool bw_colours_clash(const bw_layout *layout) {
    for (int axis = 0; axis < 3; axis++)
        if (layout->periodic[axis] && layout->cells[axis] % 2 == 1 && layout->cells[axis] > 1)
            return true;
    return false;
}

void bw_board_pair(bw_board board) {
    if (bw_colours_clash(board.colour[RED]->layout)) {
        board.colour[RED]->twin = board.colour[BLACK];
        board.colour[BLACK]->twin = board.colour[RED];
    }
}

static bw_board board_of(bw_array colours[2]) { return (bw_board){{&colours[RED], &colours[BLACK]}}; }

static void create_colours(bw_team *team, bw_array colours[2], const bw_layout *layout, int element) {
    for (int colour = RED; colour <= BLACK; colour++) {
        bw_array_create(team, &colours[colour], layout, element);
        colours[colour].colour = colour;
    }
}

void bw_multigrid_create(bw_multigrid *grid, bw_team *team, const bw_layout *cells) {
    int split_levels = bw_split_levels(cells->cells, team->count);
    for (bool coarsest = false; !coarsest; grid->count++) {
        int depth = grid->count, sides[3];
        coarsest = true;
        for (int axis = 0; axis < 3; axis++) {
            sides[axis] = ((cells->cells[axis] - 1) >> depth) + 1;
            coarsest = coarsest && depth > 0 && sides[axis] <= COARSEST_SIDE;
        }
        bw_level *level = &grid->levels[depth];
        bw_split split = bw_split_coarsened(&cells->split, 1 << depth);
        level->layout = bw_layout_make(BW_BOARD, sides, cells->periodic, depth < split_levels ? &split : nullptr);
        create_colours(team, level->low, &level->layout, depth == 0 ? 1 : sizeof(int));
        if (depth == 0) {
            create_colours(team, grid->shares, &level->layout, 1);
        } else {
            create_colours(team, level->high, &level->layout, sizeof(int));
            create_colours(team, level->guess, &level->layout, sizeof(float));
            create_colours(team, level->source, &level->layout, sizeof(float));
            bw_board_pair(board_of(level->guess));
        }
    }
}

void bw_multigrid_destroy(bw_multigrid *grid, bw_team *team) {
    for (int colour = RED; colour <= BLACK; colour++)
        bw_array_destroy(team, &grid->shares[colour]);
    for (bw_level *level = grid->levels; level < grid->levels + grid->count; level++)
        for (int colour = RED; colour <= BLACK; colour++) {
            bw_array_destroy(team, &level->low[colour]);
            bw_array_destroy(team, &level->high[colour]);
            bw_array_destroy(team, &level->guess[colour]);
            bw_array_destroy(team, &level->source[colour]);
        }
}

/* The cells of the next coarser level, each on the slab that holds its children. */
static bw_box parents_of(const bw_level *fine, bw_split *shares) {
    bw_box box = bw_box_with(bw_box_cells(&fine[1].layout), &fine->layout);
    *shares = bw_split_coarsened(&fine->layout.split, 2);
    box.split = fine->layout.whole ? nullptr : shares;
    return box;
}

static bool is_last_split(const bw_level *level) { return !level->layout.whole && level[1].layout.whole; }

void bw_multigrid_prepare(bw_multigrid *grid, bw_team *team, bw_array *kinds, Walls walls, bw_box changed) {
    bw_level *finest = grid->levels;
    bw_mark_faces(
        team, 0, bw_box_with(changed, &finest->layout), (mark_faces_Args){0},
        (mark_faces_Fields){&finest->low[RED], &finest->low[BLACK], &grid->shares[RED], &grid->shares[BLACK], kinds});
    for (bw_level *fine = finest, *coarse = fine + 1; coarse < finest + grid->count; fine++, coarse++) {
        bw_split shares;
        bw_array *faces[] = {&coarse->low[RED], &coarse->low[BLACK], &coarse->high[RED], &coarse->high[BLACK]};
        bw_merge_faces(team, fine != finest, parents_of(fine, &shares), (merge_faces_Args){0},
                       (merge_faces_Fields){faces[0], faces[1], faces[2], faces[3], &fine->low[RED], &fine->low[BLACK],
                                            &fine->high[RED], &fine->high[BLACK]});
        if (is_last_split(fine))
            bw_share(team, faces, BW_COUNT(faces), &shares);
    }
    const int *cells = finest->layout.cells;
    for (int depth = 1; depth < grid->count; depth++) {
        bw_level *level = &grid->levels[depth];
        bw_weigh_faces(
            team, 0, bw_box_cells(&level->layout),
            (weigh_faces_Args){walls, {cells[0], cells[1], cells[2]}, 1 << depth},
            (weigh_faces_Fields){&level->low[RED], &level->low[BLACK], &level->high[RED], &level->high[BLACK]});
    }
}

static void relax(bw_multigrid *grid, bw_team *team, int depth, int inputs, bw_board values, bw_array *source,
                  relax_Args args) {
    bw_level *level = &grid->levels[depth];
    int own = args.colour;
    /* Only the finest level's arrays come from the pool, with something else in their padding. */
    bw_relax(team, (source ? inputs : FROM_OTHER) + (depth > 0),
             depth > 0 ? bw_box_runs(&level->layout) : bw_box_padded(&level->layout), args,
             (relax_Fields){values.colour[own], inputs == FROM_SOURCE && source ? nullptr : values.colour[1 - own],
                            source, &level->low[own], &level->high[own]});
}

void bw_multigrid_solve_black(bw_multigrid *grid, bw_team *team, bw_board values, bw_array *source) {
    relax(grid, team, 0, values.colour[RED] ? FROM_BOTH : FROM_SOURCE, values, source, (relax_Args){BLACK, 1});
}

typedef struct Cycle {
    bw_multigrid *grid;
    bw_team *team;
    bool symmetric;
} Cycle;

static void smooth(const Cycle *cycle, int depth, bw_board guess, bw_board source, bool from_zero) {
    bool clash = guess.colour[BLACK]->twin;
    const Smoothing *smoothing = &smoothings[from_zero && !cycle->symmetric && !clash ? BRIEF : USUAL];
    /* Starting with black as the cycle ends makes it symmetric. Where the colours clash, black reads black. */
    bool has_black = !from_zero || clash || (cycle->symmetric && source.colour[BLACK]);
    if (has_black)
        relax(cycle->grid, cycle->team, depth, from_zero ? FROM_SOURCE : FROM_BOTH, guess, source.colour[BLACK],
              (relax_Args){BLACK, 1});
    if (from_zero && clash)
        bw_fill(cycle->team, 0, bw_box_padded(guess.colour[RED]->layout), (fill_Args){0},
                (fill_Fields){guess.colour[RED]});
    for (int k = 0; k < smoothing->passes; k++) {
        int inputs = k > 0 || !from_zero ? FROM_BOTH_AND_OWN : has_black ? FROM_BOTH : FROM_SOURCE;
        relax(cycle->grid, cycle->team, depth, inputs, guess, source.colour[RED],
              (relax_Args){RED, clash ? 1 : smoothing->rates[k]});
        relax(cycle->grid, cycle->team, depth, FROM_BOTH, guess, source.colour[BLACK], (relax_Args){BLACK, 1});
    }
}

static bw_box parent_runs(const bw_level *fine, bw_split *shares) {
    bw_box parents = parents_of(fine, shares);
    parents.high[0] = bw_box_runs(&fine->layout).high[0];
    return parents;
}

static void refine(const Cycle *cycle, bw_level *fine, int variant, bw_array *guess) {
    bw_level *coarse = fine + 1;
    bw_split shares;
    bw_box parents = parent_runs(fine, &shares), children = bw_box_padded(&fine->layout);
    for (int axis = 0; axis < 3 && variant == ONTO_NOTHING; axis++) {
        parents.low[axis] = -(children.low[axis] < 0);
        parents.high[axis] = axis == 0 ? children.high[0] : (children.high[axis] + 1) / 2;
    }
    bw_refine(cycle->team, variant, parents, (refine_Args){guess->colour, cycle->symmetric ? 0 : 0.125f},
              (refine_Fields){guess, variant == 1 ? nullptr : &fine->low[guess->colour], &coarse->guess[RED],
                              &coarse->guess[BLACK], &coarse->low[RED], &coarse->low[BLACK], &coarse->high[RED],
                              &coarse->high[BLACK]});
}

static void cycle_from(const Cycle *cycle, int depth, bw_board guess, bw_board source);

/* From the next level's source to its guess. */
static void solve_coarser(const Cycle *cycle, int depth, const bw_split *shares) {
    bw_level *fine = &cycle->grid->levels[depth];
    bw_board source = board_of(fine[1].source);
    if (is_last_split(fine)) {
        bw_share(cycle->team, source.colour, 2, shares);
        bw_team_recurring(cycle->team, true);
    }
    cycle_from(cycle, depth + 1, board_of(fine[1].guess), source);
    if (is_last_split(fine))
        bw_team_recurring(cycle->team, false);
}

static void cycle_from(const Cycle *cycle, int depth, bw_board guess, bw_board source) {
    smooth(cycle, depth, guess, source, true);
    if (depth + 1 < cycle->grid->count) {
        bw_level *fine = &cycle->grid->levels[depth], *coarse = fine + 1;
        /* Black has no residual now and is solved next, so it takes part only where the colours clash. */
        int colours = guess.colour[BLACK]->twin ? 2 : 1;
        bw_split shares;
        for (int c = 0; c < colours; c++)
            bw_coarsen(cycle->team, depth > 0, parent_runs(fine, &shares), (coarsen_Args){c},
                       (coarsen_Fields){&coarse->source[RED], &coarse->source[BLACK], guess.colour[c],
                                        guess.colour[1 - c], source.colour[c], &fine->low[c], &fine->high[c]});
        solve_coarser(cycle, depth, &shares);
        for (int c = 0; c < colours; c++)
            refine(cycle, fine, depth > 0, guess.colour[c]);
    }
    smooth(cycle, depth, guess, source, false);
}

void bw_multigrid_begin(bw_multigrid *grid, bw_team *team, bw_array *residual) {
    bw_split shares;
    bw_condense(team, 0, parent_runs(grid->levels, &shares), (condense_Args){0},
                (condense_Fields){&grid->levels[1].source[RED], &grid->levels[1].source[BLACK], residual});
    solve_coarser(&(Cycle){grid, team, false}, 0, &shares);
}

/* Works on red cells alone, to and fro between the guess's two arrays. With no `sum`, the answer is left in red. */
void bw_multigrid_end(bw_multigrid *grid, bw_team *team, bw_array *sum, bw_array *residual, bw_board guess,
                      double gain) {
    const Smoothing *smoothing = &smoothings[LONG];
    for (int k = BW_COUNT(smoothings) - 1; k >= 0 && smoothings[k].gain >= gain; k--)
        smoothing = &smoothings[k];
    bw_array borrowed = *guess.colour[BLACK], *arrays[] = {guess.colour[RED], &borrowed};
    borrowed.colour = RED;
    refine(&(Cycle){grid, team, false}, grid->levels, ONTO_NOTHING, arrays[smoothing->passes % 2]);
    for (int left = smoothing->passes; left > 0; left--) {
        bool adds = sum && left == 1;
        bw_polish(team, adds, bw_box_padded(residual->layout), (polish_Args){smoothing->rates[left - 1]},
                  (polish_Fields){adds ? sum : arrays[1 - left % 2], arrays[left % 2], residual, &grid->shares[RED],
                                  &grid->shares[BLACK]});
    }
}

void bw_multigrid_cycle(bw_multigrid *grid, bw_team *team, bw_board guess, bw_board source, bool symmetric) {
    if (symmetric || source.colour[BLACK]) {
        cycle_from(&(Cycle){grid, team, symmetric}, 0, guess, source);
        return;
    }
    bw_multigrid_begin(grid, team, source.colour[RED]);
    bw_multigrid_end(grid, team, nullptr, source.colour[RED], guess, INFINITY);
    bw_multigrid_solve_black(grid, team, guess, nullptr);
}
