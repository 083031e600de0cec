/* The input is a checkpoint of stored.lua. Checksums would stop most changes, so one that starts with a brace is only
 * the index, which is then compressed onto the fields of stored.checkpoint. */
#include <zstd.h>

#include "fuzz.h"

static void write_with_index(const uint8_t *text, size_t size) {
    enum { INDEX_START = 2, INDEX_SIZE };
    static uint64_t words[1 << 16];
    FILE *file = fopen("stored.checkpoint", "rbe");
    require(file && fread(words, 1, sizeof words, file) > 0 && fclose(file) == 0);
    uint64_t start = words[INDEX_START];
    words[INDEX_SIZE] = ZSTD_compress((char *)words + start, sizeof words - start, text, size, 1);
    write_file("input.checkpoint", words, start + words[INDEX_SIZE]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bw_script *script;
    bw_error error = {0};
    require(script || bw_script_load("stored.lua", nullptr, 0, &script, &error) == BW_OK);
    if (size > 0 && *data == '{')
        write_with_index(data, size);
    else
        write_file("input.checkpoint", data, size);
    bw_sim *sim = nullptr;
    const bw_sim_options options = {.devices = "cpu", .threads = 1};
    if (succeeds(bw_sim_restore(bw_script_scene(script), &options, "input.checkpoint", &sim, &error), &error))
        succeeds(bw_sim_step(sim, &(bool){false}, &error), &error);
    bw_sim_destroy(sim);
    return 0;
}
