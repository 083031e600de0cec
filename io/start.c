/* The entry points that need both the solver and the renderer: a plan counts the memory of the scene's output. */
#include "render/renderer.h"

static bw_reserve_fn *output_of(const bw_scene *scene) {
    return scene->output.formats & BW_FORMAT_PICTURES ? bw_renderer_reserve : nullptr;
}

bw_status bw_plan_make(const bw_scene *scene, const bw_sim_options *options, bw_plan *plan, bw_error *error) {
    bw_device_choice choices[BW_MAX_SLABS];
    return bw_cluster_agree(options->cluster, bw_plan_with(scene, options, output_of(scene), plan, choices, error),
                            error);
}

bw_status bw_sim_create(const bw_scene *scene, const bw_sim_options *options, bw_sim **sim, bw_error *error) {
    return bw_sim_create_with(scene, options, output_of(scene), sim, error);
}
