/* Sheets for game engines, from each frame's cell. Lighting and motion are packed as Unity's VFX Graph takes them. */
#include "io/output/formats.h"
#include "io/output/json.h"
#include "sim/error.h"
#include "sim/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { COLOR, MOTION, POSITIVE, NEGATIVE, SHEETS };

static int power_of_two(double least) {
    int power = 1;
    while (power < least)
        power *= 2;
    return power;
}

bw_status bw_book_lay_out(const bw_flipbook_output *options, int frames, bw_book *book, bw_error *error) {
    if (frames < 2 * options->loop || frames < 1)
        return bw_fail(error, BW_ERROR_INPUT,
                       "output.flipbook.loop is %d, and needs twice as many frames; there are %d", options->loop,
                       frames);
    book->cells = frames - options->loop;
    book->columns = options->columns ? options->columns : power_of_two(sqrt(book->cells));
    book->rows = power_of_two((double)book->cells / book->columns);
    book->side = options->size / book->columns;
    if (book->side < 4 * (options->border + 1) || (int64_t)book->side * book->rows > BW_MAX_PICTURE)
        return bw_fail(
            error, BW_ERROR_INPUT,
            "%d x %d cells of %d pixels make no flipbook: a cell needs %d, and a sheet has at most %d; change "
            "output.flipbook or the frames",
            book->columns, book->rows, book->side, 4 * (options->border + 1), BW_MAX_PICTURE);
    return BW_OK;
}

/* Three values times a weight, and that weight. */
typedef struct Texel {
    float values[3], weight;
} Texel;

typedef struct Binder {
    const bw_reel *reel;
    const bw_book *book;
    int border;
    size_t pixels; /* in a cell */
    void *data;
    Texel *texels[SHEETS]; /* each with room for its coarser versions */
    float *emission;
    uint8_t *sheets[SHEETS];
    double fastest, brightest; /* pixels a frame, and luminance */
} Binder;

static bw_status load(const Binder *b, int k, bw_error *error) {
    const bw_reel *reel = b->reel;
    bw_file_name name = bw_name_of(reel->folder->run, BW_FILE_CELL, 0, reel->numbers[k]);
    return bw_blob_read(reel->folder, name.text, b->data, reel->series->bytes, error);
}

/* Adds a share of frame k to the cell. */
static bw_status add_frame(const Binder *b, int k, float share, bw_error *error) {
    const bw_reel *reel = b->reel;
    BW_TRY(load(b, k, error));
    int next = k + 1 < reel->count ? k + 1 : k;
    float gap = next > 0 ? (float)(reel->numbers[next] - reel->numbers[next - 1]) : 1;
    const uint8_t *picture = b->data;
    const float *fire = bw_pass_in(reel->series, b->data, BW_PASS_EMISSION);
    const float *passes[SHEETS] = {nullptr, bw_pass_in(reel->series, b->data, BW_PASS_MOTION),
                                   bw_pass_in(reel->series, b->data, BW_PASS_POSITIVE),
                                   bw_pass_in(reel->series, b->data, BW_PASS_NEGATIVE)};
    for (size_t i = 0; i < b->pixels; i++) {
        const float weights[SHEETS] = {(float)picture[4 * i + 3] / 255, fminf(passes[MOTION][4 * i + 2], 1),
                                       passes[POSITIVE][4 * i + 3], passes[NEGATIVE][4 * i + 3]};
        for (int sheet = 0; sheet < SHEETS; sheet++) {
            Texel *t = &b->texels[sheet][i];
            t->weight += share * weights[sheet];
            for (int c = 0; c < (sheet == MOTION ? 2 : 3); c++)
                t->values[c] += share * (sheet == COLOR    ? weights[sheet] * (float)picture[4 * i + c] / 255
                                         : sheet == MOTION ? weights[sheet] * gap * passes[sheet][4 * i + c]
                                                           : passes[sheet][4 * i + c]);
        }
        if (fire)
            b->emission[i] += share * (0.2126f * fire[4 * i] + 0.7152f * fire[4 * i + 1] + 0.0722f * fire[4 * i + 2]);
    }
    return BW_OK;
}

/* Divides by the weights. Clear texels take the values of what is near, or filtering would make dark fringes. */
static void spread(Texel *texels, size_t side) {
    const float faint = 1e-3f;
    size_t half = side / 2;
    Texel *coarse = texels + side * side;
    for (size_t i = 0; i < side * side && half > 0; i++) {
        Texel *parent = &coarse[i / side / 2 * half + i % side / 2];
        parent->weight += texels[i].weight;
        for (int c = 0; c < 3; c++)
            parent->values[c] += texels[i].values[c];
    }
    if (half > 0)
        spread(coarse, half);
    for (size_t i = 0; i < side * side; i++)
        for (int c = 0; c < 3; c++) {
            float near = half > 0 ? coarse[i / side / 2 * half + i % side / 2].values[c] : 0;
            texels[i].values[c] = (texels[i].values[c] + faint * near) / (texels[i].weight + faint);
        }
}

static bw_status mix_cell(const Binder *b, int cell, bw_error *error) {
    int loop = b->reel->count - b->book->cells;
    float own = cell < loop ? (float)(cell + 1) / (float)(loop + 1) : 1;
    memset(b->emission, 0, b->pixels * sizeof *b->emission);
    for (int sheet = 0; sheet < SHEETS; sheet++)
        memset(b->texels[sheet], 0, 2 * b->pixels * sizeof(Texel));
    BW_TRY(add_frame(b, cell, own, error));
    if (cell < loop)
        BW_TRY(add_frame(b, b->book->cells + cell, 1 - own, error));
    for (int sheet = 0; sheet < SHEETS; sheet++)
        spread(b->texels[sheet], b->book->side);
    return BW_OK;
}

static uint8_t to_byte(double value) { return (uint8_t)(255 * bw_clamped(value, 0, 1) + 0.5); }

/* Smoke that reaches a border fades out before it. */
static double fade_at(const Binder *b, int c) {
    int side = b->book->side, inside = (c < side - 1 - c ? c : side - 1 - c) + 1 - b->border;
    return b->border > 0 ? bw_clamped(inside / (1 + side / 32.0), 0, 1) : 1;
}

static void paste_cell(const Binder *b, int cell) {
    size_t side = b->book->side, columns = b->book->columns;
    for (size_t i = 0; i < b->pixels; i++) {
        size_t x = i % side, y = i / side,
               at = (cell / columns * side + y) * columns * side + cell % columns * side + x;
        double fade = fade_at(b, (int)x) * fade_at(b, (int)y);
        for (int sheet = 0; sheet < SHEETS; sheet++) {
            const Texel *t = &b->texels[sheet][i];
            uint8_t *pixel = b->sheets[sheet] + 4 * at;
            for (int c = 0; c < 3; c++)
                pixel[c] = to_byte(sheet == MOTION && c < 2 ? 0.5 + 0.5 * t->values[c] / b->fastest : t->values[c]);
            pixel[3] =
                to_byte(sheet == MOTION ? 1 : fade * (sheet == NEGATIVE ? b->emission[i] / b->brightest : t->weight));
        }
    }
}

static bw_status find_scales(Binder *b, bw_error *error) {
    const float visible = 0.02f;
    b->fastest = b->brightest = 1e-3;
    for (int cell = 0; cell < b->book->cells; cell++) {
        BW_TRY(mix_cell(b, cell, error));
        for (size_t i = 0; i < b->pixels; i++) {
            const Texel *t = &b->texels[MOTION][i];
            if (t->weight > visible)
                b->fastest = fmax(b->fastest, fmaxf(fabsf(t->values[0]), fabsf(t->values[1])));
            b->brightest = fmax(b->brightest, b->emission[i]);
        }
    }
    return BW_OK;
}

static bw_status bind(Binder *b, bw_error *error) {
    const bw_book *book = b->book;
    const bw_folder *folder = b->reel->folder;
    BW_TRY(find_scales(b, error));
    for (int cell = 0; cell < book->cells; cell++) {
        BW_TRY(mix_cell(b, cell, error));
        paste_cell(b, cell);
    }
    for (int sheet = 0; sheet < SHEETS; sheet++)
        BW_TRY(bw_png_write(folder, bw_name_of(folder->run, BW_FILE_SHEET + sheet, 0, 0).text,
                            (int[]){book->columns * book->side, book->rows * book->side}, b->sheets[sheet], error));
    int gap = b->reel->count > 1 ? b->reel->numbers[1] - b->reel->numbers[0] : 1;
    return bw_json_write(folder, bw_name_of(folder->run, BW_FILE_BOOK, 0, 0).text,
                         json_pack("{si si si sf sf sf}", "columns", book->columns, "rows", book->rows, "frames",
                                   book->cells, "fps", b->reel->fps / gap, "motion_scale", b->fastest / book->side,
                                   "emission_scale", b->brightest),
                         error);
}

bw_status bw_book_make(const bw_reel *reel, const bw_book *book, int border, bw_error *error) {
    Binder b = {reel, book, border, (size_t)book->side * book->side, .data = malloc(reel->series->bytes)};
    b.emission = calloc(b.pixels, sizeof *b.emission);
    bool fits = b.data && b.emission;
    for (int sheet = 0; sheet < SHEETS; sheet++) {
        b.texels[sheet] = calloc(2 * b.pixels, sizeof(Texel));
        b.sheets[sheet] = calloc(b.pixels * book->columns * book->rows, 4);
        fits = fits && b.texels[sheet] && b.sheets[sheet];
    }
    bw_status status = fits ? bind(&b, error) : bw_out_of_memory(error);
    for (int sheet = 0; sheet < SHEETS; sheet++) {
        free(b.texels[sheet]);
        free(b.sheets[sheet]);
    }
    free(b.emission);
    free(b.data);
    return status;
}
