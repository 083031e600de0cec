#include "io/output/formats.h"
#include "sim/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <zstd.h>

void *bw_compress(const void *data, size_t size, size_t *compressed) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    void *result = context ? malloc(ZSTD_compressBound(size)) : nullptr;
    if (result) {
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
        *compressed = ZSTD_compress2(context, result, ZSTD_compressBound(size), data, size);
    }
    ZSTD_freeCCtx(context);
    if (!result || !ZSTD_isError(*compressed))
        return result;
    free(result);
    return nullptr;
}

bw_status bw_blob_write(const bw_folder *folder, const char *name, const void *data, size_t size, bw_error *error) {
    bw_bytes packed = {0};
    void *memory = bw_compress(data, size, &packed.size);
    packed.data = memory;
    bw_status status = memory ? bw_folder_write(folder, name, &packed, 1, error)
                              : bw_folder_fail(folder, "write", name, ENOMEM, error);
    free(memory);
    return status;
}

bw_status bw_blob_read(const bw_folder *folder, const char *name, void *data, size_t size, bw_error *error) {
    FILE *file = bw_folder_stream(folder, name, O_RDONLY, "r");
    if (!file)
        return bw_folder_fail(folder, "read", name, errno, error);
    void *packed = malloc(ZSTD_compressBound(size));
    int cause = !packed ? ENOMEM
                : ZSTD_decompress(data, size, packed, fread(packed, 1, ZSTD_compressBound(size), file)) != size
                    ? EBADMSG
                    : 0;
    free(packed);
    fclose(file);
    return cause ? bw_folder_fail(folder, "read", name, cause, error) : BW_OK;
}
