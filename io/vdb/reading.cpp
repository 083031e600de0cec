/* Reads the files of a cache. */
#include "io/vdb/guard.h"

#include <openvdb/io/File.h>

using openvdb::Coord;
using openvdb::FloatGrid;
using openvdb::Vec3d;
using openvdb::Vec3s;
using openvdb::Vec3SGrid;

bw_status bw_vdb_describe_frame(const char *path, bw_vdb_frame *f, bw_error *error) {
    return guarded(error, [=] {
        openvdb::io::File file(path);
        file.open(false);
        const openvdb::MetaMap::Ptr map = file.getMetadata();
        if (!(*map)["billow_format"] || map->metaValue<int>("billow_format") != 1)
            throw std::domain_error("it was not written by Billow, or by a later version");
        *f = {};
        map->metaValue<openvdb::Vec3i>("billow_cells").toV(f->grid.cells);
        map->metaValue<Vec3d>("billow_origin").toV(f->grid.origin);
        f->grid.cell_size = map->metaValue<double>("billow_cell_size");
        f->frame = map->metaValue<int>("frame");
        f->time = map->metaValue<double>("time");
        f->run = static_cast<uint64_t>(map->metaValue<int64_t>("billow_run"));
        f->options.z_up = map->metaValue<std::string>("up_axis") == "Z";
    });
}

/* `put(index, value)` gets each active voxel in the planes. */
template <typename Grid, typename Put>
static void read_grid(const openvdb::GridPtrVec &grids, const char *name, const bw_vdb_frame &f, int first, int end,
                      Put put) {
    const auto grid = openvdb::gridPtrCast<Grid>(openvdb::findGridByName(grids, name));
    if (!grid)
        return;
    const int *n = f.grid.cells;
    const openvdb::CoordBBox own(Coord(0, 0, first), Coord(n[0] - 1, n[1] - 1, end - 1));
    grid->tree().voxelizeActiveTiles();
    for (auto leaf = grid->tree().cbeginLeaf(); leaf; ++leaf)
        for (auto voxel = leaf->cbeginValueOn(); voxel; ++voxel)
            if (const Coord c = cell_of(f, voxel.getCoord()); own.isInside(c))
                put((static_cast<size_t>(c.z() - first) * n[1] + c.y()) * n[0] + c.x(), *voxel);
}

bw_status bw_vdb_read_frame(const char *path, const bw_vdb_frame *f, int first, int end, const bw_vdb_fields *fields,
                            bw_error *error) {
    return guarded(error, [=] {
        const openvdb::GridPtrVecPtr grids = read_grids(path);
        float *const *of = fields->of;
        for (auto [values, name] : {std::pair(of[BW_FIELD_DENSITY], "density"), std::pair(of[BW_FIELD_FLAME], "flame"),
                                    std::pair(of[BW_FIELD_TEMPERATURE], "temperature")})
            if (float *to = values)
                read_grid<FloatGrid>(*grids, name, *f, first, end, [=](size_t i, float value) { to[i] = value; });
        for (bw_field field : {BW_FIELD_U, BW_FIELD_RED})
            if (of[field])
                read_grid<Vec3SGrid>(*grids, field == BW_FIELD_U ? "vel" : "color", *f, first, end,
                                     [=](size_t i, Vec3s v) {
                                         v = field == BW_FIELD_U && f->options.z_up ? Vec3s(v[0], v[2], -v[1]) : v;
                                         for (int k = 0; k < 3; k++)
                                             of[field + k][i] = v[k];
                                     });
    });
}
