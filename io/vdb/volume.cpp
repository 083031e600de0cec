/* A VDB file's grid as a dense box. */
#include "io/vdb/guard.h"

#include <openvdb/tools/Interpolation.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace {

using openvdb::FloatGrid;
using openvdb::Vec3d;

FloatGrid::Ptr choose_grid(const char *path) {
    openvdb::GridPtrVecPtr grids = read_grids(path);
    FloatGrid::Ptr chosen;
    for (const openvdb::GridBase::Ptr &grid : *grids)
        if (grid->isType<FloatGrid>() && (!chosen || (grid->getName() == "density" && chosen->getName() != "density")))
            chosen = openvdb::gridPtrCast<FloatGrid>(grid);
    if (!chosen)
        throw std::domain_error("it has no grid of floats");
    return chosen;
}

bool is_upright(const openvdb::math::Transform &transform) {
    return transform.isLinear() && openvdb::math::isDiagonal(transform.baseMap()->getAffineMap()->getMat4().getMat3());
}

/* An upright grid keeps its own voxels. Any other is covered with cubes. */
Vec3d lay_out(const FloatGrid &grid, bw_model *model) {
    openvdb::CoordBBox active = grid.evalActiveVoxelBoundingBox();
    if (active.empty())
        active = openvdb::CoordBBox(openvdb::Coord(0), openvdb::Coord(0));
    const openvdb::math::Transform &transform = grid.transform();
    openvdb::BBoxd box =
        transform.indexToWorld(openvdb::BBoxd(active.min().asVec3d() - 0.5, active.max().asVec3d() + 0.5));
    Vec3d voxel = transform.voxelSize(active.getCenter()), size;
    if (!is_upright(transform)) {
        double least = std::min({voxel[0], voxel[1], voxel[2]});
        /* Interpolation reaches half a voxel further. */
        box.expand(least * std::round(0.49 * std::max({voxel[0], voxel[1], voxel[2]}) / least));
        voxel = Vec3d(least);
    }
    for (int axis = 0; axis < 3; axis++)
        size[axis] = std::max(std::ceil(box.extents()[axis] / voxel[axis] - 1e-3), 1.0);
    if (!(size.product() <= int{BW_MAX_VOXELS})) {
        char problem[160];
        std::snprintf(problem, sizeof problem,
                      "the box round its grid has %.0f x %.0f x %.0f voxels, and the most is %d in all", size[0],
                      size[1], size[2], BW_MAX_VOXELS);
        throw std::domain_error(problem);
    }
    for (int axis = 0; axis < 3; axis++) {
        model->size[axis] = static_cast<int>(size[axis]);
        model->low[axis] = box.min()[axis];
        model->high[axis] = box.min()[axis] + size[axis] * voxel[axis];
    }
    return voxel;
}

void fill(const FloatGrid &grid, const Vec3d &voxel, bw_model *model) {
    const int *size = model->size;
    float *next = model->values = static_cast<float *>(std::malloc(sizeof(float) * size[0] * size[1] * size[2]));
    if (!next)
        throw std::bad_alloc();
    FloatGrid::ConstUnsafeAccessor voxels = grid.getConstUnsafeAccessor();
    bool upright = is_upright(grid.transform()), level_set = grid.getGridClass() == openvdb::GRID_LEVEL_SET;
    for (int k = 0; k < size[2]; k++) {
        for (int j = 0; j < size[1]; j++) {
            for (int i = 0; i < size[0]; i++) {
                Vec3d at = grid.worldToIndex(Vec3d(model->low) + (Vec3d(i, j, k) + 0.5) * voxel);
                float value = upright ? voxels.getValue(openvdb::Coord::round(at))
                                      : openvdb::tools::BoxSampler::sample(voxels, at);
                if (!std::isfinite(value))
                    throw std::domain_error("its grid has a value that is not finite");
                *next++ =
                    std::max(level_set ? std::min(0.5f - value / static_cast<float>(voxel[0]), 1.0f) : value, 0.0f);
            }
        }
    }
}

} // namespace

bw_status bw_vdb_read_volume(const char *path, bw_model *model, bw_error *error) {
    return guarded(error, [=] {
        FloatGrid::Ptr grid = choose_grid(path);
        fill(*grid, lay_out(*grid, model), model);
    });
}
