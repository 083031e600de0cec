/* The input is a scene file. One that loads has its functions called. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bw_error error = {0};
    bw_script *script = nullptr;
    write_file("scene.lua", data, size);
    if (!succeeds(bw_script_load("scene.lua", nullptr, 0, &script, &error), &error))
        return 0;
    bw_scene *scene = (bw_scene *)bw_script_scene(script);
    require(bw_scene_check(scene, &error) == BW_OK);
    float values[4];
    for (bw_field field = 0; field <= BW_FIELD_W; field++)
        if (scene->initial.varying >> field & 1)
            succeeds(scene->sample(scene->user, field, (double[]){0, 0.5, 0}, 0.1, 4, values, &error), &error);
    if (scene->animate)
        succeeds(scene->animate(scene->user, 0.7, scene, &error), &error);
    bw_script_destroy(script);
    return 0;
}
