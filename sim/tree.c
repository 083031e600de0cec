/* A tree of boxes over triangles or points, split along a Morton curve (Lauterbach and others 2009). */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/bake.h"

enum { AXIS_BITS = 10, CODE_SHIFT = 32 };

typedef struct Node {
    float low[3], high[3];
    int skip, items;
} Node;
static_assert(sizeof(Node) == NODE_WORDS * sizeof(float), "kernels read nodes as words");

typedef struct Builder {
    const uint64_t *keys; /* an item's code above its number */
    const float *corners, *moves;
    int floats; /* in an item */
    Node *nodes;
    int count;
} Builder;

static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

static void make_keys(const bw_model *file, int corners, uint64_t *keys) {
    double longest = 1e-30;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, file->high[axis] - file->low[axis]);
    const float *item = file->positions;
    for (int k = 0; k < file->count; k++, item += (size_t)3 * corners) {
        keys[k] = k;
        for (int axis = 0; axis < 3; axis++) {
            double sum = 0;
            for (int corner = 0; corner < corners; corner++)
                sum += item[3 * corner + axis] - file->low[axis];
            keys[k] |= spread_bits((uint64_t)(sum / corners / longest * ((1 << AXIS_BITS) - 1))) << (CODE_SHIFT + axis);
        }
    }
}

/* By radix, in a tenth of qsort's time. The result is in `to`, after an odd number of passes. */
static void sort_keys(uint64_t *from, uint64_t *to, int count) {
    const uint64_t digit = (1 << AXIS_BITS) - 1;
    for (int shift = CODE_SHIFT; shift < CODE_SHIFT + 3 * AXIS_BITS; shift += AXIS_BITS) {
        int starts[(1 << AXIS_BITS) + 1] = {0};
        for (int k = 0; k < count; k++)
            starts[(from[k] >> shift & digit) + 1]++;
        for (int k = 1; k < 1 << AXIS_BITS; k++)
            starts[k] += starts[k - 1];
        for (int k = 0; k < count; k++)
            to[starts[from[k] >> shift & digit]++] = from[k];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
}

/* Where the highest bit that differs changes, or the middle if the codes are all alike. */
static int split_of(const uint64_t *keys, int first, int end) {
    uint64_t differ = keys[first] ^ keys[end - 1];
    if (differ >> CODE_SHIFT == 0)
        return (first + end) / 2;
    int bit = 63 - __builtin_clzll(differ), low = first, high = end - 1;
    while (high - low > 1)
        *(keys[(low + high) / 2] >> bit & 1 ? &high : &low) = (low + high) / 2;
    return high;
}

static void enclose(Node *node, int axis, float value) {
    node->low[axis] = value < node->low[axis] ? value : node->low[axis];
    node->high[axis] = value > node->high[axis] ? value : node->high[axis];
}

static Node build(Builder *b, int first, int end) {
    int own = b->count++;
    Node node = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    if (end - first <= LEAF_ITEMS) {
        node.items = 8 * first + (end - first);
        for (int i = first * b->floats; i < end * b->floats; i++) {
            enclose(&node, i % 3, b->corners[i]);
            if (b->moves)
                enclose(&node, i % 3, b->corners[i] + b->moves[i]);
        }
    } else {
        int split = split_of(b->keys, first, end);
        node = build(b, first, split);
        Node second = build(b, split, end);
        node.items = 0;
        for (int axis = 0; axis < 3; axis++) {
            enclose(&node, axis, second.low[axis]);
            enclose(&node, axis, second.high[axis]);
        }
    }
    node.skip = b->count;
    return b->nodes[own] = node;
}

static int packed_normal(const float *normal) {
    int word = 0;
    for (int axis = 0; axis < 3; axis++)
        word |= (int)((normal[axis] + 1) * NORMAL_ZERO + 0.5f) << 10 * axis;
    return word;
}

static void copy_items(bw_baked *baked, const bw_model *file, const bw_model *next, int corners, const uint64_t *keys) {
    const Model *m = &baked->model;
    double centre[3] = {bw_centre_of(file, 0), bw_centre_of(file, 1), bw_centre_of(file, 2)}, longest = 0;
    for (int corner = 0; corner < file->count * corners; corner++) {
        int from = 3 * ((int)(uint32_t)keys[corner / corners] * corners + corner % corners);
        double move = 0;
        for (int axis = 0, to = 3 * corner - 1; axis < 3; axis++, to++) {
            baked->words[m->corners + to] = (float)(file->positions[from + axis] - centre[axis]);
            if (next) {
                double along = baked->words[m->moves + to] =
                    next->positions[from + axis] - file->positions[from + axis];
                move += along * along;
            }
        }
        longest = move > longest ? move : longest;
        if (m->normals)
            memcpy(&baked->words[m->normals - 1 + corner], &(int){packed_normal(file->normals + from)}, sizeof(int));
    }
    baked->longest_move = sqrt(longest);
}

bw_baked bw_bake_tree(const bw_model *file, const bw_model *next, int corners) {
    int floats = 3 * corners * file->count, normals = file->normals && corners == 3 ? floats / 3 : 0;
    size_t items = (size_t)floats * (next ? 2 : 1) + normals;
    bw_baked baked = {.model = {.nodes = 1 + (int)items,
                                .corners = 1,
                                .moves = next ? 1 + floats : 0,
                                .normals = normals ? 1 + (int)items - normals : 0}};
    uint64_t *keys = calloc(2 * (size_t)file->count, sizeof *keys);
    baked.words = keys ? calloc(items + 2 * (size_t)file->count * NODE_WORDS, sizeof(float)) : nullptr;
    if (baked.words) {
        make_keys(file, corners, keys + file->count);
        sort_keys(keys + file->count, keys, file->count);
        copy_items(&baked, file, next, corners, keys);
        Builder b = {
            keys, baked.words, next ? baked.words + floats : nullptr, 3 * corners, (Node *)(baked.words + items), 0};
        Node root = build(&b, 0, file->count);
        for (int axis = 0; axis < 3; axis++)
            baked.half[axis] = fmaxf(-root.low[axis], root.high[axis]);
        baked.model.node_count = b.count;
        baked.count = items + (size_t)b.count * NODE_WORDS;
    }
    free(keys);
    return baked;
}
