/* The input is a command line, a word to a line, and also the settings file s.txt. */
#include <getopt.h>

#include "app/options.h"
#include "app/variants.h"
#include "fuzz.h"
#include "sim/device.h"

static const char scene[] =
    "return { seed = param('n', 1), fluid = { fade = param('heat', 1, { min = 0, max = 9 }) },"
    "  emitters = { { position = param('at', {0, 0, 0}), density = keys{ {0, 1}, {1, 2} } } },"
    "  colliders = { { shape = box{1, 1, 1}, visible = param('on', true) } }, forces = { wind{} },"
    "  lights = { spot{} }, domain = { walls = { top = param('top', 'open') } } }";

static void use(const Options *options) {
    bw_error error = {0};
    bw_script *script = nullptr;
    Variants variants = {0};
    bw_device_choice choices[BW_MAX_SLABS];
    succeeds(bw_choose_devices(options->sim.devices, choices, &(int){0}, &error), &error);
    if (options->varied.count > 0 && succeeds(variants_parse(&options->varied, &variants, &error), &error))
        require(!strchr(variant_folder(&variants, variants.count - 1).text, '/'));
    variants_free(&variants);
    succeeds(settings_load_script(&options->settings, nullptr, "scene.lua", &script, &error), &error);
    bw_script_destroy(script);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A path could name a pipe, which would be waited for. */
    if (memmem(data, size, "dev", 3) && memchr(data, '/', size))
        return -1;
    write_file("scene.lua", scene, strlen(scene));
    write_file("s.txt", data, size);
    char *text = strndup((const char *)data, size), *rest = text, *words[65] = {"fuzz"};
    int count = 1;
    while (rest && count < 64)
        words[count++] = strsep(&rest, "\n");
    bw_error error = {0};
    Options options;
    optind = 0;
    const Command command = {"fuzz", "[SCENE]", "", ~0U, nullptr};
    if (succeeds(options_parse(&command, count, words, &options, &error), &error))
        use(&options);
    options_free(&options);
    free(text);
    return 0;
}
