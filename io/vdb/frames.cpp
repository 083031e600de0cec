/* The files of a cache. */
#include "io/vdb/guard.h"
#include "sim/hash.h"

#include <openvdb/io/File.h>
#include <tbb/parallel_for.h>

#include <cerrno>
#include <cinttypes>
#include <cmath>
#include <memory>
#include <vector>

namespace {

using openvdb::Coord;
using openvdb::FloatGrid;
using openvdb::Vec3d;
using openvdb::Vec3s;
using openvdb::Vec3SGrid;

template <typename Vector> Vector turned(const bw_vdb_frame &f, Vector v) {
    return f.options.z_up ? Vector(v[0], -v[2], v[1]) : v;
}

Coord cell_of(const bw_vdb_frame &f, Coord voxel) {
    return f.options.z_up ? Coord(voxel.x(), voxel.z(), f.grid.cells[2] - 1 - voxel.y()) : voxel;
}

Coord voxels_of(const bw_vdb_frame &f) {
    const int *n = f.grid.cells;
    return f.options.z_up ? Coord(n[0], n[2], n[1]) : Coord(n[0], n[1], n[2]);
}

openvdb::math::Transform::Ptr transform_of(const bw_vdb_frame &f) {
    auto transform = openvdb::math::Transform::createLinearTransform(f.grid.cell_size);
    transform->postTranslate(
        turned(f, Vec3d(f.grid.origin) + (cell_of(f, Coord(0)).asVec3d() + 0.5) * f.grid.cell_size));
    return transform;
}

/* `sample(x, y, z, value)` says whether the cell is active. Each task makes one layer of leaves. */
template <typename Grid, typename Sample>
typename Grid::Ptr make_grid(const bw_vdb_frame &f, const char *name, typename Grid::ValueType background,
                             Sample sample) {
    using Leaf = typename Grid::TreeType::LeafNodeType;
    const int side = Leaf::DIM;
    const Coord size = voxels_of(f);
    std::vector<std::vector<std::unique_ptr<Leaf>>> layers((size.z() + side - 1) / side);
    tbb::parallel_for(0, static_cast<int>(layers.size()), [&](int layer) {
        for (Coord low(0, 0, layer * side); low.y() < size.y(); low.y() += side)
            for (low.x() = 0; low.x() < size.x(); low.x() += side) {
                std::unique_ptr<Leaf> leaf;
                const Coord end = Coord::minComponent(low.offsetBy(side), size);
                for (int z = low.z(); z < end.z(); z++)
                    for (int y = low.y(); y < end.y(); y++)
                        for (int x = low.x(); x < end.x(); x++) {
                            typename Grid::ValueType value;
                            const Coord voxel(x, y, z), cell = cell_of(f, voxel);
                            if (!sample(cell.x(), cell.y(), cell.z(), value))
                                continue;
                            if (!leaf)
                                leaf = std::make_unique<Leaf>(low, background, false);
                            leaf->setValueOn(voxel, value);
                        }
                if (leaf)
                    layers[layer].push_back(std::move(leaf));
            }
    });
    typename Grid::Ptr grid = Grid::create(background);
    for (auto &layer : layers)
        for (auto &leaf : layer)
            grid->tree().addLeaf(leaf.release());
    grid->setName(name);
    grid->setTransform(transform_of(f));
    grid->setSaveFloatAsHalf(f.options.half);
    return grid;
}

openvdb::GridCPtrVec make_grids(const bw_vdb_frame &f, const bw_vdb_fields &fields, const openvdb::MetaMap &metadata) {
    const size_t nx = f.grid.cells[0], ny = f.grid.cells[1];
    const float least = static_cast<float>(f.options.threshold);
    auto index = [=](int x, int y, int z) { return (z * ny + y) * nx + x; };
    openvdb::GridPtrVec grids;
    for (auto [field, name] : {std::pair(BW_FIELD_DENSITY, "density"), std::pair(BW_FIELD_TEMPERATURE, "temperature"),
                               std::pair(BW_FIELD_FLAME, "flame")}) {
        const float *values = fields.of[field];
        grids.push_back(make_grid<FloatGrid>(f, name, 0, [=](int x, int y, int z, float &value) {
            return values && std::abs(value = values[index(x, y, z)]) > least;
        }));
        grids.back()->setGridClass(openvdb::GRID_FOG_VOLUME);
    }
    grids.push_back(make_grid<Vec3SGrid>(f, "vel", Vec3s(0), [&](int x, int y, int z, Vec3s &value) {
        const size_t i = index(x, y, z);
        const float *u = fields.of[BW_FIELD_U] + i + z * ny + y, *v = fields.of[BW_FIELD_V] + i + z * nx;
        const float *w = fields.of[BW_FIELD_W] + i;
        value = turned(f, Vec3s(u[0] + u[1], v[0] + v[nx], w[0] + w[nx * ny]) * 0.5f);
        return std::max({std::abs(value[0]), std::abs(value[1]), std::abs(value[2])}) > least;
    }));
    grids.back()->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
    grids.back()->setIsInWorldSpace(true);
    if (fields.of[BW_FIELD_RED])
        grids.push_back(make_grid<Vec3SGrid>(f, "color", Vec3s(1), [&](int x, int y, int z, Vec3s &value) {
            const size_t i = index(x, y, z);
            value = Vec3s(fields.of[BW_FIELD_RED][i], fields.of[BW_FIELD_GREEN][i], fields.of[BW_FIELD_BLUE][i]);
            return fields.of[BW_FIELD_DENSITY][i] > least;
        }));
    for (auto &grid : grids)
        grid->insertMeta(metadata);
    return {grids.begin(), grids.end()};
}

openvdb::MetaMap metadata_of(const bw_vdb_frame &f) {
    openvdb::MetaMap map;
    map.insertMeta("creator", openvdb::StringMetadata("Billow"));
    map.insertMeta("frame", openvdb::Int32Metadata(f.frame));
    map.insertMeta("time", openvdb::DoubleMetadata(f.time));
    map.insertMeta("fps", openvdb::DoubleMetadata(f.fps));
    map.insertMeta("units", openvdb::StringMetadata("m"));
    map.insertMeta("up_axis", openvdb::StringMetadata(f.options.z_up ? "Z" : "Y"));
    map.insertMeta("billow_format", openvdb::Int32Metadata(1));
    map.insertMeta("billow_run", openvdb::Int64Metadata(static_cast<int64_t>(f.run)));
    map.insertMeta("billow_cells", openvdb::Vec3IMetadata(openvdb::Vec3i(f.grid.cells)));
    map.insertMeta("billow_cell_size", openvdb::DoubleMetadata(f.grid.cell_size));
    map.insertMeta("billow_origin", openvdb::Vec3DMetadata(Vec3d(f.grid.origin)));
    return map;
}

/* File ignores a failed write, and Stream leaves out the offsets by which readers skip grids. */
struct Writer : openvdb::io::Archive {
    using Archive::write;
};

int write_frame(const char *path, const bw_vdb_frame *f, const bw_vdb_fields *fields, void (*release)(void *),
                void *user) {
    try {
        openvdb::initialize();
        const openvdb::MetaMap metadata = metadata_of(*f);
        const openvdb::GridCPtrVec grids = make_grids(*f, *fields, metadata);
        release(user);
        std::ofstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        errno = 0;
        file.open(path, std::ios::binary);
        Writer().write(file, grids, true, metadata);
        /* The header's UUID is random, and would make two runs of one scene differ. */
        const uint64_t low = bw_hash(f->run, f->frame), high = bw_hash(low, 0), uuid_offset = 21;
        char uuid[40];
        std::snprintf(uuid, sizeof uuid, "%08" PRIx64 "-%04" PRIx64 "-8000-8000-%012" PRIx64, high >> 32, high & 0xffff,
                      low >> 16);
        file.seekp(uuid_offset) << uuid;
        file.close();
        return 0;
    } catch (const std::bad_alloc &) {
        return ENOMEM;
    } catch (const std::exception &) {
        return errno ? errno : EIO;
    }
}

bw_status describe_frame(const char *path, bw_vdb_frame *f, bw_error *error) {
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
void read_grid(const openvdb::GridPtrVec &grids, const char *name, const bw_vdb_frame &f, int first, int end, Put put) {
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

bw_status read_frame(const char *path, const bw_vdb_frame *f, int first, int end, const bw_vdb_fields *fields,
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

} // namespace

const bw_vdb_module bw_vdb = {bw_vdb_read_volume, write_frame, describe_frame, read_frame};
