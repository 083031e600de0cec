/* A sweep's index and contact sheet. */
#include "io/output/formats.h"
#include "io/output/json.h"
#include "sim/error.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stb_easy_font.h>

enum { WIDEST_SHEET = 8192, GAP = 4, LINE = 11, BACKDROP = 28, INK = 230, LONGEST_LABEL = 80 };

static json_t *describe_variant(const bw_sweep *sweep, const bw_variant *variant) {
    json_t *settings = json_object(), *command = json_array();
    bool failed = false;
    for (int k = 0; k < sweep->setting_count; k++) {
        const char *setting = variant->settings[k], *value = strchrnul(setting, '=');
        char *name = strndup(setting, (size_t)(value - setting));
        failed |= !name || !bw_json_set(settings, name, bw_json_text(value + (*value != '\0')));
        free(name);
    }
    for (const char *const *word = variant->command; *word; word++)
        failed |= json_array_append_new(command, bw_json_text(*word)) != 0;
    const char *status = variant->is_finished ? "finished" : variant->failure ? "failed" : "unfinished";
    return json_pack("{so so ss so* so}", "folder", bw_json_text(variant->folder), "settings", settings, "status",
                     status, "error", variant->failure ? bw_json_text(variant->failure) : nullptr, "command",
                     bw_json_unless(failed, command));
}

static bw_status write_index(const bw_folder *folder, const bw_sweep *sweep, const char *sheet, bw_error *error) {
    bw_file_name name = bw_file_name_make("%s.sweep.json", folder->run);
    json_t *old = nullptr;
    bool exists = false;
    BW_TRY(bw_json_read(folder, name.text, &exists, &old, error));
    bool is_own = json_is_array(json_object_get(old, "variants"));
    json_decref(old);
    if (!is_own && (exists || bw_folder_has(folder, sheet)))
        return bw_fail(error, BW_ERROR_INPUT,
                       "%s in %s is not a sweep's and would be lost; move it, or choose another folder",
                       exists ? name.text : sheet, folder->path);
    json_t *variants = json_array();
    bool failed = false;
    for (int k = 0; k < sweep->variant_count; k++)
        failed |= json_array_append_new(variants, describe_variant(sweep, &sweep->variants[k])) != 0;
    return bw_json_write(folder, name.text,
                         json_pack("{ss so}", "version", bw_version(), "variants", bw_json_unless(failed, variants)),
                         error);
}

typedef struct Sheet {
    int size[2];
    uint8_t *pixels;
    int shrink, picture[2], lettering; /* a thumbnail is shown so many times smaller, and text so many times larger */
} Sheet;

static uint8_t *pixel_at(const Sheet *sheet, int x, int y) {
    return sheet->pixels + 4 * ((size_t)y * sheet->size[0] + x);
}

/* The font has only ASCII. */
static void write_text(const Sheet *sheet, int left, int top, const char *text) {
    char plain[LONGEST_LABEL + 1] = "";
    for (int length = 0; *text && length < LONGEST_LABEL; text++)
        if ((*text & 0xc0) != 0x80)
            plain[length++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
    float quads[LONGEST_LABEL * 16][4][4];
    int count = stb_easy_font_print(0, 0, plain, nullptr, quads, sizeof quads), scale = sheet->lettering;
    for (int k = 0; k < count; k++)
        for (int y = (int)quads[k][0][1] * scale; y < (int)quads[k][2][1] * scale; y++)
            for (int x = (int)quads[k][0][0] * scale; x < (int)quads[k][2][0] * scale && x < sheet->picture[0]; x++)
                memset(pixel_at(sheet, left + x, top + y), INK, 3);
}

static void paste(const Sheet *sheet, int left, int top, const bw_thumbnail *thumbnail) {
    int n = sheet->shrink;
    for (int y = 0; y < thumbnail->size[1] / n; y++)
        for (int x = 0; x < thumbnail->size[0] / n; x++)
            for (int c = 0; c < 3; c++) {
                int sum = 0;
                for (int k = 0; k < n * n; k++) {
                    const uint8_t *p =
                        thumbnail->pixels + 4 * (size_t)((n * y + k / n) * thumbnail->size[0] + n * x + k % n);
                    sum += p[c] * p[3] + 2 * BACKDROP * (255 - p[3]);
                }
                pixel_at(sheet, left + x, top + y)[c] = (uint8_t)(sum / (255 * n * n));
            }
}

/* An unfinished variant's has no size. */
static bw_status load_thumbnail(const bw_sweep *sweep, const bw_variant *variant, bw_thumbnail *thumbnail,
                                bw_error *error) {
    thumbnail->size[0] = thumbnail->size[1] = 0;
    if (!variant->is_finished)
        return BW_OK;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", sweep->folder, variant->folder);
    bw_folder folder;
    BW_TRY(bw_folder_open(&folder, path, sweep->name, error));
    bw_file_name name = bw_name_of(sweep->name, BW_FILE_THUMBNAIL, 0, 0);
    bw_status status = bw_blob_read(&folder, name.text, thumbnail, sizeof *thumbnail, error);
    if (status == BW_OK &&
        ((unsigned)thumbnail->size[0] > BW_THUMBNAIL_SIDE || (unsigned)thumbnail->size[1] > BW_THUMBNAIL_SIDE))
        status = bw_folder_fail(&folder, "read", name.text, EBADMSG, error);
    bw_folder_close(&folder);
    return status;
}

static bw_status write_sheet(const bw_folder *folder, const bw_sweep *sweep, const char *name, bw_thumbnail *thumbnail,
                             bw_error *error) {
    int count = sweep->variant_count, columns = sweep->columns > 0 ? sweep->columns : (int)ceil(sqrt(count));
    int rows = (count + columns - 1) / columns;
    Sheet sheet = {.shrink = (int)ceil(fmax(columns, rows) * BW_THUMBNAIL_SIDE / WIDEST_SHEET)};
    sheet.lettering = sheet.shrink == 1 ? 2 : 1;
    sheet.picture[0] = BW_THUMBNAIL_SIDE / sheet.shrink;
    sheet.picture[1] = (LINE + 1) * sheet.lettering;
    for (int k = 0; k < count; k++) {
        BW_TRY(load_thumbnail(sweep, &sweep->variants[k], thumbnail, error));
        if (thumbnail->size[1] / sheet.shrink > sheet.picture[1])
            sheet.picture[1] = thumbnail->size[1] / sheet.shrink;
    }
    int width = sheet.picture[0] + GAP,
        height = sheet.picture[1] + sweep->setting_count * LINE * sheet.lettering + 3 * GAP;
    sheet.size[0] = columns * width + GAP;
    sheet.size[1] = rows * height + GAP;
    size_t bytes = 4 * (size_t)sheet.size[0] * sheet.size[1];
    sheet.pixels = malloc(bytes);
    if (!sheet.pixels)
        return bw_out_of_memory(error);
    for (size_t i = 0; i < bytes; i++)
        sheet.pixels[i] = i % 4 == 3 ? 255 : BACKDROP;
    bw_status status = BW_OK;
    for (int k = 0; k < count && status == BW_OK; k++) {
        const bw_variant *variant = &sweep->variants[k];
        int left = GAP + k % columns * width, top = GAP + k / columns * height;
        status = load_thumbnail(sweep, variant, thumbnail, error);
        if (status == BW_OK && variant->is_finished)
            paste(&sheet, left, top, thumbnail);
        else
            write_text(&sheet, left, top, variant->failure ? "FAILED" : "UNFINISHED");
        for (int line = 0; line < sweep->setting_count; line++)
            write_text(&sheet, left, top + sheet.picture[1] + GAP + line * LINE * sheet.lettering,
                       variant->settings[line]);
    }
    if (status == BW_OK)
        status = bw_png_write(folder, name, sheet.size, sheet.pixels, error);
    free(sheet.pixels);
    return status;
}

bw_status bw_sweep_save(const bw_sweep *sweep, bool sheet, bw_error *error) {
    bw_folder folder;
    bw_status status = bw_folder_open(&folder, sweep->folder, sweep->name, error);
    bw_file_name name = bw_file_name_make("%s.sweep.png", sweep->name);
    if (status == BW_OK)
        status = write_index(&folder, sweep, name.text, error);
    if (status == BW_OK && sheet && sweep->variant_count > 0) {
        bw_thumbnail *thumbnail = malloc(sizeof *thumbnail);
        status = thumbnail ? write_sheet(&folder, sweep, name.text, thumbnail, error) : bw_out_of_memory(error);
        free(thumbnail);
    }
    bw_folder_close(&folder);
    return status;
}
