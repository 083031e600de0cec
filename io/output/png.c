#include "io/output/formats.h"
#include "sim/error.h"

#include <errno.h>
#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

/* On smoke over a gradient, Sub is both the fastest filter and the one that compresses best. */
enum { CHANNELS = 4, FILTER_SUB = 1, DEFLATE_LEVEL = 4 };

/* stb loses these if it then runs out of memory. */
static thread_local unsigned char *compressed;

/* Several times as fast as stb's own deflate, with smaller output. */
static unsigned char *compress_rows(const unsigned char *rows, int size, int *compressed_size) {
    *compressed_size = 0;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor)
        return nullptr;
    size_t capacity = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    compressed = malloc(capacity);
    if (compressed)
        *compressed_size = (int)libdeflate_zlib_compress(compressor, rows, (size_t)size, compressed, capacity);
    libdeflate_free_compressor(compressor);
    return compressed;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS(rows, size, compressed_size, level) compress_rows(rows, size, compressed_size)
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#include <stb_image_write.h>

/* Left alone, stb tries all five filters on every row. It takes the choice only through this variable. */
static void fix_filter(void) { stbi_write_force_png_filter = FILTER_SUB; }

bw_status bw_png_write(const bw_folder *folder, const char *name, const int size[2], const void *pixels,
                       bw_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fix_filter);

    int bytes = 0;
    compressed = nullptr;
    unsigned char *encoded = stbi_write_png_to_mem(pixels, 0, size[0], size[1], CHANNELS, &bytes);
    if (!encoded) {
        free(compressed);
        return bw_folder_fail(folder, "encode", name, ENOMEM, error);
    }
    bw_status status = bw_folder_write(folder, name, &(bw_bytes){encoded, (size_t)bytes}, 1, error);
    free(encoded);
    return status;
}

bw_status bw_picture_save(const char *folder, const char *name, const int size[2], const uint8_t *pixels,
                          bw_error *error) {
    if (size[0] < 1 || size[1] < 1 || size[0] > BW_MAX_PICTURE || size[1] > BW_MAX_PICTURE)
        return bw_fail(error, BW_ERROR_INPUT, "a picture cannot be %d x %d pixels", size[0], size[1]);
    bw_folder opened;
    bw_status status = bw_folder_open(&opened, folder, name, error);
    if (status == BW_OK)
        status = bw_png_write(&opened, name, size, pixels, error);
    bw_folder_close(&opened);
    return status;
}
